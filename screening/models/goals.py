from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from screening.models.support import Rhythm, SupportPlan, steps_in
from screening.models.verdicts import Judged

BEST_RATING = 10
MOST_GOALS = 3
LONGEST_GOAL = 150


class Goal(Judged):
    """Worded as the wanted behaviour, so 10 is always best. It is ended, and never deleted or reused."""

    plan = models.ForeignKey(SupportPlan, models.CASCADE, related_name="goals")
    wording = models.CharField(max_length=LONGEST_GOAL)
    # The item whose goal in `rules.goals` this is. Empty if it was written freely.
    library_key = models.CharField("item of the library", max_length=20, blank=True)
    baseline = models.PositiveSmallIntegerField()
    target = models.PositiveSmallIntegerField()
    began_on = models.DateField()
    ended_on = models.DateField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(baseline__lt=F("target"), target__lte=BEST_RATING), name="target_above_baseline"
            )
        ]


class PlanVersion(models.Model):
    """What a plan said from one day on. Rows are added and never changed."""

    plan = models.ForeignKey(SupportPlan, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField("version")
    text = models.TextField()
    aims = models.TextField(blank=True)
    rhythm = models.CharField("goals rated", max_length=6, choices=Rhythm, default=Rhythm.WEEKLY)
    # As they stood: [{"id": 7, "wording": "…", "baseline": 3, "target": 7}].
    goals = models.JSONField(default=list)
    # The school's date.
    began_on = models.DateField()
    saved_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["plan", "number"], name="one_plan_version")]

    @property
    def steps(self) -> list[str]:
        return steps_in(self.text)
