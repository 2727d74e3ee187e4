from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("screening", "0029_verdicts"),
    ]

    operations = [
        migrations.AddField(
            model_name="supportplan",
            name="kept_from",
            field=models.ManyToManyField(related_name="+", to="screening.schoolclass"),
        ),
        migrations.AlterField(
            model_name="case",
            name="origin",
            field=models.CharField(
                choices=[
                    ("flag", "Flagged by the rules"),
                    ("concern", "Concern raised"),
                    ("sample", "Random sample"),
                    ("plan", "Support plan started"),
                ],
                default="flag",
                max_length=10,
            ),
        ),
    ]
