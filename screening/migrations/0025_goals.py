import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0024_referral_comments"),
    ]

    operations = [
        migrations.AddField(
            model_name="supportplan",
            name="ended_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="supportplan",
            name="rhythm",
            field=models.CharField(
                choices=[("weekly", "Once a week"), ("daily", "Every school day")],
                default="weekly",
                max_length=6,
                verbose_name="goals rated",
            ),
        ),
        migrations.CreateModel(
            name="Goal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("wording", models.CharField(max_length=150)),
                (
                    "library_key",
                    models.CharField(blank=True, max_length=20, verbose_name="item of the library"),
                ),
                ("baseline", models.PositiveSmallIntegerField()),
                ("target", models.PositiveSmallIntegerField()),
                ("began_on", models.DateField()),
                ("ended_on", models.DateField(null=True)),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="goals",
                        to="screening.supportplan",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("baseline__lt", models.F("target")), ("target__lte", 10)),
                        name="target_above_baseline",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="PlanVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(verbose_name="version")),
                ("text", models.TextField()),
                ("aims", models.TextField(blank=True)),
                (
                    "rhythm",
                    models.CharField(
                        choices=[("weekly", "Once a week"), ("daily", "Every school day")],
                        default="weekly",
                        max_length=6,
                        verbose_name="goals rated",
                    ),
                ),
                ("goals", models.JSONField(default=list)),
                ("began_on", models.DateField()),
                ("saved_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "plan",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="screening.supportplan",
                    ),
                ),
                (
                    "saved_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["number"],
                "constraints": [models.UniqueConstraint(fields=("plan", "number"), name="one_plan_version")],
            },
        ),
    ]
