from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0042_verdicts_read_again"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="checklist",
            index=models.Index(fields=["student", "window", "saved_at"], name="checklists_by_window"),
        ),
        migrations.AddIndex(
            model_name="checklist",
            index=models.Index(
                condition=models.Q(("level", "")), fields=["student"], name="checklists_unscored"
            ),
        ),
        migrations.AddIndex(
            model_name="checklist",
            index=models.Index(
                condition=models.Q(("source", "class"), _negated=True),
                fields=["student"],
                name="checklists_not_of_a_class",
            ),
        ),
    ]
