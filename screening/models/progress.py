"""Teachers' ratings of a plan's goals, and the holidays on which none is expected."""

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from screening.models.goals import BEST_RATING, Goal
from screening.models.schools import School

# A rating that was cleared keeps its row, so that its version never goes back. It says nothing.
RATED_OR_ABSENT = Q(value__isnull=False) | Q(absent=True)


class ProgressRating(models.Model):
    """One teacher's word on one goal for one day or week. Write it through casework.progress.saving."""

    class Span(models.IntegerChoices):
        DAY = 1, "A day"
        WEEK = 7, "A week"

    goal = models.ForeignKey(Goal, models.CASCADE, related_name="ratings", db_index=False)
    teacher = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+", db_index=False)
    # The day, or the week's Monday.
    period = models.DateField("period began on")
    span = models.PositiveSmallIntegerField("period", choices=Span, default=Span.WEEK)
    # Null when the student was absent, and when the rating was cleared or is still to be given.
    value = models.PositiveSmallIntegerField("rating, from 0 to 10", null=True)
    absent = models.BooleanField(default=False)
    # Null when the teacher has not said.
    plan_used = models.BooleanField(null=True)
    version = models.PositiveIntegerField(default=1)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["teacher", "period"], name="ratings_by_teacher")]
        constraints = [
            models.UniqueConstraint(fields=["goal", "period", "span", "teacher"], name="rated_once"),
            models.CheckConstraint(
                condition=Q(value=None) | Q(value__lte=BEST_RATING, absent=False), name="rated_or_absent"
            ),
        ]


class EarlierRating(models.Model):
    """What a rating said before it was corrected or cleared. Rows are added and never changed."""

    rating = models.ForeignKey(ProgressRating, models.CASCADE, related_name="earlier")
    value = models.PositiveSmallIntegerField("rating, from 0 to 10", null=True)
    absent = models.BooleanField()
    plan_used = models.BooleanField(null=True)
    version = models.PositiveIntegerField()
    saved_at = models.DateTimeField()


class Holiday(models.Model):
    """Days without school. Nothing is due for them, and nobody is reminded."""

    school = models.ForeignKey(School, models.CASCADE, related_name="holidays")
    first_day = models.DateField()
    last_day = models.DateField()
    added_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["first_day", "pk"]
        constraints = [
            models.CheckConstraint(condition=Q(last_day__gte=F("first_day")), name="holiday_dates_in_order"),
            models.UniqueConstraint(fields=["school", "first_day", "last_day"], name="one_holiday"),
        ]


class RatingReminders(models.Model):
    """Whether a teacher wants emails about ratings, and how the latest ones went."""

    teacher = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    wanted = models.BooleanField(default=True)
    sent_at = models.DateTimeField(null=True)
    # Emails since the teacher last rated anything.
    unanswered = models.PositiveSmallIntegerField(default=0)
