from typing import Any

from django.db import migrations, models
from django.db.models import Q

HIGH, LOW = 1, 3


def mark_chosen(apps: Any, editor: Any) -> None:
    """Only a random sample starts as anything but Normal, so its history says whether Low was chosen."""
    said_low = Q(what="low") | Q(what__in=["assigned", "unassigned"], parameters__also__0="low")
    lowered = apps.get_model("screening", "CaseEvent").objects.filter(said_low).values("case")
    chosen = Q(priority=HIGH) | Q(~Q(origin="sample") | Q(pk__in=lowered), priority=LOW)
    apps.get_model("screening", "Case").objects.filter(chosen).update(priority_set=True)


class Migration(migrations.Migration):
    dependencies = [("screening", "0022_letterhead")]

    operations = [
        migrations.AddField(
            model_name="case",
            name="priority_set",
            field=models.BooleanField(default=False, verbose_name="priority set by a counsellor"),
        ),
        migrations.RunPython(mark_chosen, migrations.RunPython.noop),
    ]
