from django.db import migrations

from screening.casework.progress.reading import update_verdicts


def read_again(apps, schema_editor):
    """Stored verdicts follow the progress rule, whose bar now rises with the weeks rated."""
    for plan in apps.get_model("screening", "SupportPlan").objects.exclude(last_rated_on=None):
        update_verdicts(plan)


class Migration(migrations.Migration):
    dependencies = [("screening", "0041_restored_copy")]
    operations = [migrations.RunPython(read_again, migrations.RunPython.noop)]
