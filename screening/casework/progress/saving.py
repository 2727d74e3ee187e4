"""Saving a teacher's ratings of one student's goals, for one day or week."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import zip_longest

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext, gettext_noop

from screening.access import scope
from screening.audit import log
from screening.casework.progress.periods import SPANS, Period
from screening.casework.progress.reading import update_verdicts
from screening.casework.support.sharing import goals_to_rate
from screening.checklists.rateable import lock_student, require_rateable
from screening.models.accounts import User
from screening.models.goals import BEST_RATING, Goal
from screening.models.progress import EarlierRating, ProgressRating, RatingReminders
from screening.models.support import SupportPlan
from screening.refusal import Refused, Stale

CHANGED = gettext_noop("These ratings were changed in another tab or on another device.")


@dataclass(frozen=True)
class Mark:
    """What is said of one goal. With nothing given, it clears a rating."""

    value: int | None = None
    absent: bool = False
    plan_used: bool | None = None

    def __post_init__(self) -> None:
        if self.value is not None and not 0 <= self.value <= BEST_RATING:
            raise Refused(gettext("Give a rating from 0 to %(best)s.") % {"best": BEST_RATING})
        if self.absent and (self.value is not None or self.plan_used is not None):
            raise Refused(
                gettext("An absent student has no rating, and the plan was neither used nor left unused.")
            )

    @classmethod
    def of(cls, rating: ProgressRating | None) -> "Mark":
        return cls(rating.value, rating.absent, rating.plan_used) if rating else cls()

    def takes_back(self, earlier: "Mark") -> bool:
        """As opposed to only finishing it."""
        return (
            earlier.value not in (None, self.value)
            or earlier.plan_used not in (None, self.plan_used)
            or (earlier.absent and not self.absent)
        )


@transaction.atomic
def save_ratings(
    teacher: User,
    student_id: int,
    period: Period,
    marks: Mapping[int, Mark],
    version: int = 0,
) -> list[ProgressRating]:
    """`marks` is by goal. Gives all of the teacher's ratings of the plan for that period.

    `version` is the highest that the teacher was shown, 0 for none. Sending what is already saved changes
    nothing, and changing a rating that was saved after `version` raises `Stale`.
    """
    student = lock_student(scope.students_taught(teacher), student_id)
    require_rateable(student)
    goals = list(goals_to_rate(teacher).filter(plan__case__student=student_id).select_related("plan"))
    _require_due(goals, marks, period)
    if reason := period.why_closed(student.school.today()):
        raise Refused(reason)
    place = {"teacher": teacher, "period": period.first_day, "span": period.span}
    saved = {each.goal_id: each for each in ProgressRating.objects.filter(goal__plan=goals[0].plan, **place)}
    changed = {pk: mark for pk, mark in marks.items() if mark != Mark.of(saved.get(pk))}
    latest = max((each.version for each in saved.values()), default=0)
    if any(saved[pk].version > version for pk in changed if pk in saved):
        raise Stale(gettext(CHANGED), latest)
    for pk, mark in changed.items():
        rating = saved.setdefault(pk, ProgressRating(goal_id=pk, **place))
        if mark.takes_back(earlier := Mark.of(rating)):
            EarlierRating.objects.create(
                rating=rating, version=rating.version, saved_at=rating.saved_at, **asdict(earlier)
            )
        rating.value, rating.absent, rating.plan_used = mark.value, mark.absent, mark.plan_used
        rating.version, rating.saved_at = latest + 1, timezone.now()
        rating.save()
    if changed:
        update_verdicts(goals[0].plan)
        RatingReminders.objects.filter(teacher=teacher, unanswered__gt=0).update(unanswered=0)
        log.record(teacher, log.Action.CHANGED, log.Kind.PROGRESS_RATINGS, [student_id])
    return list(saved.values())


def _require_due(goals: list[Goal], marks: Mapping[int, Mark], period: Period) -> None:
    if not goals:
        raise Refused(gettext("This student's plan has ended, or is no longer shared with you."))
    began = {goal.pk: goal.began_on for goal in goals}
    if not marks.keys() <= began.keys():
        raise Refused(gettext("The goals of this plan have changed. Reload the page to see them."))
    if any(began[pk] > period.last_day for pk in marks):
        raise Refused(gettext("That goal had not been set by then."))
    if not _had_rhythm(goals[0].plan, period):
        raise Refused(gettext("That is not how often this plan is rated."))


def _had_rhythm(plan: SupportPlan, period: Period) -> bool:
    """A page may have been opened before the plan went from weekly to daily, or back."""
    if SPANS[plan.rhythm] == period.span:
        return True
    versions = list(plan.versions.filter(began_on__lte=period.last_day))
    return any(
        SPANS[version.rhythm] == period.span and (later is None or later.began_on >= period.first_day)
        for version, later in zip_longest(versions, versions[1:])
    )
