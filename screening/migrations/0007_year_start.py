import django.db.models.deletion
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models


def read_past_starts_from_the_log(apps: Apps, schema_editor: object) -> None:
    entries, starts = (apps.get_model("screening", name).objects for name in ("LogEntry", "YearStart"))
    schools = {
        f"new school year: {each.name}"[:200]: each
        for each in apps.get_model("screening", "School").objects.all()
    }
    for entry in entries.filter(action="changed", what__in=schools, by__isnull=False):
        starts.create(school=schools[entry.what], by_id=entry.by_id, day=entry.at.date())


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0006_mail_delivery_and_notices"),
    ]

    operations = [
        migrations.CreateModel(
            name="YearStart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "school",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="screening.school"
                    ),
                ),
            ],
            options={
                "ordering": ["-day"],
            },
        ),
        migrations.RunPython(read_past_starts_from_the_log, migrations.RunPython.noop),
    ]
