"""What a plan's ratings say, and why that can bring its case back up the queue."""

from django.db import models
from django.utils.translation import gettext_noop

from rules.progress import Verdict

VERDICT_LABELS: dict[str, str] = {
    Verdict.IMPROVING.value: gettext_noop("Improving"),
    Verdict.NO_CLEAR_CHANGE.value: gettext_noop("No clear change"),
    Verdict.WORSE.value: gettext_noop("Worse"),
    Verdict.TOO_FEW.value: gettext_noop("Too few ratings"),
    Verdict.NOT_USED.value: gettext_noop("Plan not used"),
}


class Judged(models.Model):
    """A goal or a plan. Written only by casework.progress.reading, whenever a rating or a goal changes."""

    verdict = models.CharField(
        "what the ratings say",
        max_length=16,
        choices=VERDICT_LABELS,
        default=Verdict.TOO_FEW.value,
        db_default=Verdict.TOO_FEW.value,
    )
    last_rated_on = models.DateField("latest period rated began on", null=True)
    on_target = models.BooleanField("recent ratings reach the target", default=False, db_default=False)

    class Meta:
        abstract = True


class Setback(models.TextChoices):
    WORSE = "worse", gettext_noop("Ratings are worse")
    NO_CHANGE = "no_change", gettext_noop("No clear change with the plan")
    NOT_USED = "not_used", gettext_noop("The plan is not being used")
    TOO_FEW = "too_few", gettext_noop("Still too few ratings")
    UNRATED = "unrated", gettext_noop("Nobody is rating the goals")
