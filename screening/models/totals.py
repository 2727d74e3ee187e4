from django.db import models

from screening.models.windows import Window


class FixedTotals(models.Model):
    """A window's figures as leaders see them. They never change, and hold no true count."""

    window = models.ForeignKey(Window, models.CASCADE, related_name="fixed_totals", db_index=False)
    # 1 when the window closed, and one more each time that the figures are fixed again.
    number = models.PositiveSmallIntegerField()
    fixed_on = models.DateField()
    # Blurred counts, by group: {"all": {"flagged": 81}, "girls": {…}, "year:3": {…}}.
    counts = models.JSONField()
    # Teachers may have answered since, so the screening is counted afresh once the window closes again.
    reopened = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["window", "number"], name="totals_fixed_once")]
