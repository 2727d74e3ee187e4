"""A "no" that lost to a yes dated the day of its entry takes effect. No consent record changes."""

from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db import migrations
from django.utils import timezone


def apply_withdrawals(apps: Any, editor: Any) -> None:
    students = apps.get_model("screening", "Student").objects
    records = apps.get_model("screening", "ConsentRecord").objects
    once_refused = records.filter(training=False, student__screening_consent=True).values("student")
    entered = records.filter(student__in=once_refused).order_by("student_id", "pk")
    for student_id, (held, *later) in groupby(entered, attrgetter("student_id")):
        for new in later:
            takes_away = (new.screening, new.training) < (held.screening, held.training)
            if new.dated >= held.dated or (takes_away and held.dated == timezone.localdate(held.recorded_at)):
                held = new
        if not held.training:
            students.filter(pk=student_id).update(screening_consent=held.screening, training_consent=False)


class Migration(migrations.Migration):
    dependencies = [("screening", "0009_log_follows_a_merge")]
    operations = [migrations.RunPython(apply_withdrawals, migrations.RunPython.noop)]
