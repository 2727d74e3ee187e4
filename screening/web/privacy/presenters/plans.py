"""Support plans, with their ratings as a line for each teacher's week."""

from calendar import FRIDAY
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Any

from django.utils.translation import gettext as _

from screening.languages import from_library
from screening.models.accounts import User
from screening.models.goals import Goal, PlanVersion
from screening.models.progress import EarlierRating, ProgressRating
from screening.models.support import SupportPlan
from screening.privacy.record import Record
from screening.web.privacy.presenters.blocks import (
    Block,
    Entry,
    Fact,
    Grid,
    facts_of,
    field_in_words,
    in_words,
    joined,
    pagefuls,
)

_ABSENT, _NOT_RATED, _BETWEEN_DAYS = "\N{MULTIPLICATION SIGN}", "\N{EN DASH}", "\N{EN SPACE}"


def plans(record: Record) -> Iterator[Block]:
    for plan in record.rows(SupportPlan):
        goals = record.rows(Goal, plan_id=plan.pk)
        yield Entry(
            _("Support plan"),
            [
                (_("Written by"), joined(plan.saved_by, plan.saved_at)),
                *facts_of(plan, ended_on=_("End"), shared=_("Shared with teachers")),
                (_("Classes it was shared with"), _classes(record, SupportPlan.classes.through, plan)),
                (_("Classes it was kept from"), _classes(record, SupportPlan.kept_from.through, plan)),
                (_("What the ratings say"), _verdict(plan)),
                *_contents(plan),
            ],
        )
        yield Grid(
            _("Goals"),
            [_("What we want to see"), _("Baseline"), _("Target"), _("Start"), _("End"), _("Result")],
            [
                [
                    from_library(goal.wording),
                    *(in_words(each) for each in (goal.baseline, goal.target, goal.began_on, goal.ended_on)),
                    _verdict(goal),
                ]
                for goal in goals
            ],
        )
        for some in pagefuls(goals):
            yield _ratings(record, some)
        yield from _versions(record, plan, goals)


def _classes(record: Record, through: Any, plan: SupportPlan) -> str:
    return joined(*(each.schoolclass for each in record.rows(through, supportplan_id=plan.pk)))


def _verdict(row: Goal | SupportPlan) -> str:
    reached = _("The latest ratings reach the target.") if row.on_target else ""
    return joined(field_in_words(row, "verdict"), reached, by=". ")


def _contents(plan: SupportPlan | PlanVersion) -> list[Fact]:
    return [
        *facts_of(plan, rhythm=_("How often it is rated"), aims=_("What we are aiming for")),
        (_("What to do in class"), "\n".join(f"• {from_library(step)}" for step in plan.steps)),
    ]


def _goals(goals: list[dict[str, Any]]) -> Fact:
    sentence = _("%(wording)s (from %(baseline)s to %(target)s)")
    return _("Goals"), "\n".join(
        sentence % (each | {"wording": from_library(each["wording"])}) for each in goals
    )


def _versions(record: Record, plan: SupportPlan, goals: list[Goal]) -> Iterator[Entry]:
    """Newest first, each with only what it does not share with the one above it."""
    above = [*_contents(plan), _goals([vars(goal) for goal in goals if goal.ended_on == plan.ended_on])]
    for version in reversed(record.rows(PlanVersion, plan_id=plan.pk)):
        contents = [*_contents(version), _goals(version.goals)]
        yield Entry(
            _("Version %(number)s of the plan") % {"number": version.number},
            [
                *facts_of(version, began_on=_("Start"), saved_by=_("Written by")),
                *((label, text or _("None")) for label, text in contents if (label, text) not in above),
            ],
        )
        above = contents


def _ratings(record: Record, goals: Sequence[Goal]) -> Grid:
    earlier = defaultdict(list)
    for was in record.rows(EarlierRating):
        earlier[was.rating_id].append(_mark(was))
    # For each teacher's week and each goal, the marks by weekday, and under None that of the whole week.
    weeks: dict[tuple[date, User], dict[int, dict[int | None, str]]] = defaultdict(lambda: defaultdict(dict))
    for goal in goals:
        for rating in record.rows(ProgressRating, goal_id=goal.pk):
            day = rating.period.weekday() if rating.span == ProgressRating.Span.DAY else None
            before = f"[{', '.join(earlier[rating.pk])}]" if earlier[rating.pk] else ""
            monday = rating.period - timedelta(rating.period.weekday())
            weeks[monday, rating.teacher][goal.pk][day] = _mark(rating) + before
    rows = [
        [in_words(monday), teacher.name, *(_week(weeks[monday, teacher][goal.pk]) for goal in goals)]
        for monday, teacher in sorted(weeks, key=lambda week: (week[0], week[1].name))
    ]
    meanings = {
        _BETWEEN_DAYS: _("Five marks in a row are for Monday to Friday."),
        _ABSENT: f"{_ABSENT} " + _("Absent"),
        _NOT_RATED: f"{_NOT_RATED} " + _("Not rated"),
        "*": "* " + _("Plan not used"),
        "†": "† " + _("The teacher did not say if the plan was used"),
        "[": "[ ] " + _("Before a correction"),
    }
    marks = "".join(cell for row in rows for cell in row[2:])
    key = [words for symbol, words in meanings.items() if symbol in marks]
    return Grid(
        _("Ratings of goals"),
        [_("Week of"), _("Teacher"), *(from_library(goal.wording) for goal in goals)],
        rows,
        joined(_("Ratings go from 0 to 10, and 10 is best."), *key, by="\N{EM SPACE}"),
    )


def _week(marks: dict[int | None, str]) -> str:
    days = [day for day in marks if day is not None]
    daily = [marks.get(day, _NOT_RATED) for day in range(max([FRIDAY, *days]) + 1)] if days else []
    return joined(_BETWEEN_DAYS.join(daily), marks.get(None), by="\n")


def _mark(rating: ProgressRating | EarlierRating) -> str:
    if rating.value is None:
        return (_ABSENT if rating.absent else _NOT_RATED) + "*" * (rating.plan_used is False)
    return str(rating.value) + {True: "", False: "*", None: "†"}[rating.plan_used]
