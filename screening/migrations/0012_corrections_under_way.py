from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rules", "0001_initial"),
        ("screening", "0011_invitations_links_and_replies"),
    ]

    operations = [
        migrations.AddField(
            model_name="checklist",
            name="corrected_from",
            field=models.PositiveIntegerField(null=True, verbose_name="being corrected from version"),
        ),
        migrations.AddIndex(
            model_name="checklist",
            index=models.Index(
                condition=models.Q(("corrected_from__isnull", False)),
                fields=["saved_at"],
                name="checklists_being_corrected",
            ),
        ),
    ]
