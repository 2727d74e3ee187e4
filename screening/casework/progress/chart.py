"""A plan's charts, sentences and tables, as plain data: pages show it, and a disclosure keeps a copy."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

from rules.progress import FEWEST_WEEKS, Reading, Verdict, monday_of
from screening.casework.progress.drawing import Weeks, drawing_of, style_of
from screening.casework.progress.reading import Said, latest_goals, ratings_of, reading_of
from screening.languages import from_library, written_date
from screening.models.accounts import User
from screening.models.goals import Goal
from screening.models.support import SupportPlan
from screening.models.verdicts import VERDICT_LABELS

_SINCE_THE_START = {
    Verdict.IMPROVING: _("Improving: the latest ratings average %(recent)s, up from %(start)s at the start."),
    Verdict.NO_CLEAR_CHANGE: _(
        "No clear change: the latest ratings average %(recent)s, against %(start)s at first."
    ),
    Verdict.WORSE: _("Worse: the latest ratings average %(recent)s, down from %(start)s at the start."),
    Verdict.TOO_FEW: _(
        "Too few ratings to tell: it takes at least %(weeks)s rated weeks with the plan in use."
    ),
    Verdict.NOT_USED: _(
        "The plan was not used in most of the latest ratings, so they cannot show whether it helps."
    ),
}
_SINCE_FIRST_RATINGS = {
    Verdict.IMPROVING: _(
        "Improving: the latest ratings average %(recent)s, up from %(start)s in the first weeks."
    ),
    Verdict.NO_CLEAR_CHANGE: _(
        "No clear change: the latest ratings average %(recent)s, against %(start)s at first."
    ),
    Verdict.WORSE: _("Worse: the latest ratings average %(recent)s, down from %(start)s in the first weeks."),
}
# A gap of so many points catches the eye, so the sentence says why it is not called a change.
_EYE_CATCHING = 2
_NOT_YET_CLEAR = _(
    "No clear change yet: ratings went from %(start)s to about %(recent)s, which could be chance."
)
_TOO_FEW_OF_THEIR_OWN = _("Too few ratings to tell: a teacher who began later needs %(weeks)s rated weeks.")


def charts_of(
    plan: SupportPlan, teacher: User | None = None, earlier_goals: bool = False
) -> dict[str, Any] | None:
    """A `teacher` is not told which colleague gave which rating. Stored copies have these keys for good."""
    if not (latest := latest_goals(plan)):
        return None
    rated_earlier = plan.goals.exclude(last_rated_on=None) if earlier_goals else ()
    goals = latest + [goal for goal in rated_earlier if goal not in latest]
    ratings = ratings_of(goals)
    return _charts(plan, latest, goals, ratings, teacher or _raters_of(ratings))


def charts_of_plans(plans: Sequence[SupportPlan]) -> dict[int, dict[str, Any]]:
    """For counsellors, by plan, in as many queries for sixty as for one. A plan without goals is left out."""
    prefetch_related_objects(plans, "goals", "versions")
    latest = {plan: goals for plan in plans if (goals := latest_goals(plan))}
    ratings = ratings_of([goal for goals in latest.values() for goal in goals])
    raters = _raters_of(ratings)
    return {plan.pk: _charts(plan, goals, goals, ratings, raters) for plan, goals in latest.items()}


def _raters_of(ratings: dict[int, list[Said]]) -> dict[int, User]:
    return User.objects.in_bulk({each.teacher for said in ratings.values() for each in said})


def _charts(
    plan: SupportPlan,
    latest: list[Goal],
    goals: list[Goal],
    ratings: dict[int, list[Said]],
    viewer_or_raters: User | dict[int, User],
) -> dict[str, Any]:
    every_rating = sorted((each for goal in goals for each in ratings[goal.pk]), key=lambda each: each.period)
    names = _names(list(dict.fromkeys(each.teacher for each in every_rating)), viewer_or_raters)
    versions = {each.number: each.began_on for each in plan.versions.all()}
    charts = [_chart(goal, ratings[goal.pk], names, versions, len(latest)) for goal in goals]
    return {
        "verdict": plan.verdict,
        "verdict_in_words": gettext(VERDICT_LABELS[plan.verdict]),
        "goals": charts[: len(latest)],
        "earlier_goals": charts[len(latest) :],
        "teachers": [{"name": name, **style_of(at)} for at, name in enumerate(names.values())],
        "has_new_teacher": any(chart["new_teacher"] for chart in charts),
        "has_days": any(chart["days"] for chart in charts),
        "has_changes": any(chart["changes"] for chart in charts),
        "has_unused": any(each.plan_used is False for each in every_rating),
        "latest": _latest(every_rating[-1]) if every_rating else "",
    }


def sentence_for(reading: Reading) -> str:
    if reading.verdict == Verdict.TOO_FEW and reading.from_first_ratings:
        return gettext(_TOO_FEW_OF_THEIR_OWN) % {"weeks": 2 * FEWEST_WEEKS}
    sentences = _SINCE_FIRST_RATINGS if reading.from_first_ratings else _SINCE_THE_START
    start, recent = (f"{round(each or 0, 1):g}" for each in (reading.start, reading.recent))
    sentence, gap = sentences[reading.verdict], abs((reading.recent or 0) - (reading.start or 0))
    if reading.verdict == Verdict.NO_CLEAR_CHANGE and gap >= _EYE_CATCHING:
        sentence = _NOT_YET_CLEAR
    return gettext(sentence) % {"start": start, "recent": recent, "weeks": FEWEST_WEEKS}


def _names(teachers: list[int], viewer_or_raters: User | dict[int, User]) -> dict[int, str]:
    if isinstance(viewer_or_raters, dict):
        return {each: viewer_or_raters[each].name for each in teachers}
    others = [each for each in teachers if each != viewer_or_raters.pk]
    colleagues = {each: gettext("Colleague %(number)s") % {"number": at} for at, each in enumerate(others, 1)}
    return {each: colleagues.get(each, gettext("You")) for each in teachers}


def _latest(rating: Said) -> str:
    day = {"date": written_date(rating.period, "j F Y")}
    if rating.span == 1:
        return gettext("Last rated for %(date)s.") % day
    return gettext("Last rated for the week of %(date)s.") % day


def _chart(
    goal: Goal, ratings: Sequence[Said], names: dict[int, str], versions: dict[int, date], goals_in_plan: int
) -> dict[str, Any]:
    weeks: Weeks = defaultdict(lambda: defaultdict(list))
    for each in ratings:
        weeks[each.teacher][monday_of(each.period)].append(each)
    # A correction on the day that the goal was set is no change of plan.
    changes = {
        number: day for number, day in versions.items() if goal.began_on < day <= (goal.ended_on or day)
    }
    reading = reading_of(goal, ratings, goals_in_plan)
    return {
        "wording": from_library(goal.wording),
        "baseline": goal.baseline,
        "target": goal.target,
        "verdict": reading.verdict.value,
        "sentence": sentence_for(reading),
        "on_target": reading.reaches(goal.target),
        "new_teacher": reading.new_teacher,
        "is_rated": bool(ratings),
        "columns": [names[each] for each in weeks],
        "rows": list(_rows(weeks, changes)),
        **drawing_of(goal, weeks, list(names), changes),
    }


def _rows(weeks: Weeks, changes: dict[int, date]) -> Iterator[tuple[str, list[str], str]]:
    """For each week: its Monday, each teacher's ratings in the order of the days, and any change of plan."""
    changed = {
        monday_of(day): gettext("Version %(number)s of the plan began on %(date)s.")
        % {"number": number, "date": written_date(day)}
        for number, day in changes.items()
    }
    not_rated = gettext("Not rated")
    for monday in sorted({*changed, *(monday for rated in weeks.values() for monday in rated)}):
        cells = [", ".join(map(_in_words, rated.get(monday, ()))) or not_rated for rated in weeks.values()]
        yield written_date(monday), cells, changed.get(monday, "")


def _in_words(rating: Said) -> str:
    if rating.value is None:
        return gettext("Absent")
    if rating.plan_used is False:
        return gettext("%(rating)s (plan not used)") % {"rating": rating.value}
    return str(rating.value)
