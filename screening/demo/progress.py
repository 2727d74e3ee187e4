"""Simulated ratings for the fictional plans: some children improve, some do not, and one plan is not used."""

from datetime import timedelta
from itertools import cycle
from random import Random
from typing import NamedTuple

from django.db.models import F
from django.utils import timezone

from rules.progress import Verdict, monday_of
from screening.casework.progress.periods import SPANS
from screening.casework.progress.reading import update_verdicts
from screening.casework.progress.setbacks import bring_back_cases
from screening.casework.support import documents
from screening.models.accounts import User
from screening.models.goals import BEST_RATING, Goal
from screening.models.progress import ProgressRating
from screening.models.support import SupportPlan


class _Story(NamedTuple):
    change: float
    share_used: float = 1
    # How many weeks ago the teacher stopped rating.
    silent_for: int = 0


_HELPED, _UNMOVED = _Story(5.5), _Story(0.5)
_STORIES = (
    *(_UNMOVED, _HELPED, _Story(0, share_used=0.15), _HELPED, _Story(-4), _HELPED),
    *(_Story(1, silent_for=6), _UNMOVED, _HELPED, _HELPED),
)
_WEEKS_TO_CHANGE = 6
_REFERRAL = "Support in class has been used for over two months, and the teacher's ratings have not moved."


def rate_plans(counsellor: User) -> None:
    """Up to last week, which leaves the demo's teacher something to rate."""
    random = Random(8)
    plans = SupportPlan.objects.filter(saved_at__lt=timezone.now() - timedelta(weeks=1)).order_by("pk")
    for plan, story in zip(plans, cycle(_STORIES)):
        teacher = User.objects.filter(teachings__school_class__in=plan.classes.all()).earliest("pk")
        if story.change < 0:
            # Room to fall.
            plan.goals.update(baseline=5, target=8)
            plan.versions.update(goals=list(plan.goals.values("id", "wording", "baseline", "target")))
        _rate(plan, teacher, story, random)
        update_verdicts(plan)
    unmoved = plans.filter(verdict=Verdict.NO_CLEAR_CHANGE).earliest(
        F("case__student__outcomes__confirmed").asc(nulls_first=True), "pk"
    )
    documents.save_referral(counsellor, unmoved.case, _REFERRAL)
    bring_back_cases()


def rate_ended_plan(plan: SupportPlan, teacher: User, random: Random) -> None:
    assert plan.ended_on
    weeks_ago = (plan.case.student.school.today() - plan.ended_on).days // 7
    _rate(plan, teacher, random.choice([_HELPED, _UNMOVED])._replace(silent_for=weeks_ago), random)
    update_verdicts(plan)


def _rate(plan: SupportPlan, teacher: User, story: _Story, random: Random) -> None:
    goals: list[Goal] = list(plan.goals.all())
    first, span = monday_of(goals[0].began_on), SPANS[plan.rhythm]
    weeks = (monday_of(plan.case.student.school.today()) - first).days // 7 - story.silent_for
    ratings = []
    for day in range(0, 7 * weeks, span):
        if day % 7 >= 5:
            continue
        absent, used = day // 7 == 3 or random.random() < 0.03, random.random() < story.share_used
        gain = story.change * min((day + 4) / (7 * _WEEKS_TO_CHANGE), 1)
        for goal in goals:
            value = min(max(round(random.gauss(goal.baseline + gain, 0.8)), 0), BEST_RATING)
            said = {"absent": True} if absent else {"value": value, "plan_used": used}
            when = {"period": first + timedelta(day), "saved_at": timezone.now() - timedelta(7 * weeks - day)}
            ratings.append(ProgressRating(goal=goal, teacher=teacher, span=span, **when, **said))
    ProgressRating.objects.bulk_create(ratings)
