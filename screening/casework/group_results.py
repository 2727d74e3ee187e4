"""The results of a class, a year group or a school across windows, and who among them is worth a look."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet

from rules.ruleset import Level
from screening.casework.places import NOTABLE_ALLOWANCE
from screening.models.checklists import Checklist
from screening.models.consent import may_screen_q
from screening.models.schools import BY_FAMILY_NAME, School, Student
from screening.models.windows import Window

# Long enough for a school that screens once a year to have two windows in it.
LOOKS_BACK = timedelta(days=550)
RISE, RISEN_TO = 3, 4
# About as high as the starter rules' flags begin.
STANDS_OUT_FROM, FEWEST_TICKS = 85, 2
_MOST_TO_LIST = 1000
_UNPLACED = -1.0
_CONCERN: dict[str, int] = {Level.NO_CONCERN: 0, Level.WATCH: 1, Level.REVIEW: 2}


class Result(NamedTuple):
    """A student's in one window. Where several teachers rated them, it is the one of most concern."""

    level: str
    ticks: int
    percentile: float | None
    stands_out: bool


@dataclass(frozen=True)
class Shortlist:
    label: str
    about: str
    # Given the latest result and, if there is one, the one before.
    holds: Callable[[Result, Result | None], bool]


def _is_rising(latest: Result, before: Result | None) -> bool:
    if not before or latest.ticks < max(before.ticks + RISE, RISEN_TO):
        return False
    # A new teacher who ticks more for everyone is no change in the child.
    return latest.percentile is None or before.percentile is None or latest.percentile > before.percentile


SHORTLISTS = {
    "watch": Shortlist(
        "Watch",
        "Their latest checklist is one tick away from a flag.",
        lambda latest, _: latest.level == Level.WATCH,
    ),
    "watch_twice": Shortlist(
        "Watch twice",
        "One tick away from a flag in each of their last two windows.",
        lambda latest, before: before is not None and latest.level == before.level == Level.WATCH,
    ),
    "rising": Shortlist(
        "Rising",
        "At least three more ticks than in their window before, and not just because the teacher ticks more.",
        _is_rising,
    ),
    "stands_out": Shortlist(
        "Stands out",
        "Not flagged, but among the school's highest once we allow for a teacher who ticks less than others.",
        lambda latest, _: latest.stands_out and latest.level != Level.REVIEW,
    ),
}


def shortlisted(school: School, students: QuerySet[Student]) -> dict[str, list[int]]:
    """The students by name under "", and those on each shortlist, highest first."""
    by_name = students.order_by(*BY_FAMILY_NAME)
    everyone = dict(by_name.annotate(may_screen=may_screen_q()).values_list("pk", "may_screen"))
    results = _latest_results(school, students)
    recent = {pk: results[pk] for pk, may_screen in everyone.items() if may_screen and pk in results}
    highest = sorted(recent, key=lambda pk: (-(recent[pk][0].percentile or 0), -recent[pk][0].ticks))
    lists = {key: [pk for pk in highest if each.holds(*recent[pk])] for key, each in SHORTLISTS.items()}
    return {"": list(everyone), **lists}


def _latest_results(school: School, students: QuerySet[Student]) -> dict[int, tuple[Result, Result | None]]:
    """Each student's last two. Older windows are read only for those who still lack one."""
    found: dict[int, list[Result]] = defaultdict(list)
    wanted = set(students.values_list("pk", flat=True))
    for window in school.windows.filter(closes_on__gte=school.today() - LOOKS_BACK):
        rows = Checklist.objects.filter(window=window).exclude(level="")
        # For most of a school, reading the whole window is quicker than looking each student up.
        rated = _of_most_concern(rows if len(wanted) > _MOST_TO_LIST else rows.filter(student__in=wanted))
        for student in wanted & rated.keys():
            found[student].append(rated[student])
        wanted = {each for each in wanted if len(found.get(each, ())) < 2}
    return {student: (own[0], own[1] if own[1:] else None) for student, own in found.items()}


def _of_most_concern(rows: QuerySet[Checklist]) -> dict[int, Result]:
    """By student."""
    highest: dict[int, tuple[int, int, float, str]] = {}
    standing_out = set()
    fields = "student", "level", "yes", "place__ticks", "place__percentile", "place__allowance"
    for student, level, yes, placed_with, percentile, allowance in rows.values_list(*fields):
        if (ticks := yes.bit_count()) != placed_with:
            percentile = _UNPLACED
        elif percentile >= STANDS_OUT_FROM and ticks >= FEWEST_TICKS and allowance >= NOTABLE_ALLOWANCE:
            standing_out.add(student)
        if (rank := (_CONCERN[level], ticks, percentile, level)) > highest.get(student, ()):
            highest[student] = rank
    return {
        student: Result(
            level, ticks, None if percentile == _UNPLACED else percentile, student in standing_out
        )
        for student, (_, ticks, percentile, level) in highest.items()
    }


def results_by_window(
    school: School, student_ids: Collection[int]
) -> tuple[list[Window], dict[tuple[int, int], list[tuple[str, int, bool]]]]:
    """The windows that rated any of them, newest first; and by student and window, each checklist's
    level, ticks and whether the student was not known well enough.
    """
    rows = Checklist.objects.filter(student__in=student_ids, window__school=school).exclude(
        answered=0, not_known=False
    )
    cells = defaultdict(list)
    for student, window, level, yes, not_known in rows.order_by("pk").values_list(
        "student", "window", "level", "yes", "not_known"
    ):
        cells[student, window].append((level, yes.bit_count(), not_known))
    return list(school.windows.filter(pk__in={window for _, window in cells})), dict(cells)
