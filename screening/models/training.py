from django.conf import settings
from django.db import models

from rules.models import StoredRuleSet
from screening.models.jobs import Job


def default_min_specificity() -> float:
    from rules.training import DEFAULT_MIN_SPECIFICITY  # NumPy stays out of web start-up.

    return DEFAULT_MIN_SPECIFICITY


class TrainingSettings(models.Model):
    """One row for the whole installation."""

    class Schedule(models.IntegerChoices):
        NEVER = 0, "Only when an admin asks"
        WEEKLY = 7, "Every week"
        MONTHLY = 30, "Every 30 days"
        TERMLY = 120, "Every 120 days, about once a term"

    min_specificity = models.FloatField(default=default_min_specificity)
    every_days = models.PositiveSmallIntegerField(choices=Schedule, default=Schedule.NEVER)

    @classmethod
    def current(cls) -> "TrainingSettings":
        return cls.objects.get_or_create(pk=1)[0]


class TrainingRun(Job):
    performed_by = "screening.training.runs.perform"

    # None for a command or the scheduler.
    started_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    scheduled = models.BooleanField(default=False)
    min_specificity = models.FloatField()
    rule_set = models.OneToOneField(StoredRuleSet, models.PROTECT, null=True, related_name="training_run")
