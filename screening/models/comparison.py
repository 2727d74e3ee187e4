from datetime import timedelta

from django.db import models

from screening.models.jobs import UNFINISHED, Job


class ComparisonRun(Job):
    performed_by = "screening.training.comparison.perform"
    # Nothing is heard while a district's checklists are being counted.
    stale_after = timedelta(minutes=2)

    # Totals only: see rules.comparison.tallies.
    report = models.JSONField(null=True)
    # The same in every row, so that the database itself allows one unfinished run.
    slot = models.BooleanField(default=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["slot"], condition=UNFINISHED, name="one_comparison_at_a_time")
        ]
