from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import migrations


def keep_first_versions(apps, schema_editor):
    """A plan was overwritten until now, so what it says is its version 1."""
    PlanVersion = apps.get_model("screening", "PlanVersion")
    plans = apps.get_model("screening", "SupportPlan").objects.select_related("case__student__school")
    PlanVersion.objects.bulk_create(
        PlanVersion(
            plan=plan,
            number=1,
            text=plan.text,
            aims=plan.aims,
            began_on=plan.saved_at.astimezone(
                ZoneInfo(plan.case.student.school.time_zone or settings.TIME_ZONE)
            ).date(),
            saved_by_id=plan.saved_by_id,
            saved_at=plan.saved_at,
        )
        for plan in plans
    )


class Migration(migrations.Migration):
    dependencies = [("screening", "0025_goals")]
    operations = [migrations.RunPython(keep_first_versions, migrations.RunPython.noop)]
