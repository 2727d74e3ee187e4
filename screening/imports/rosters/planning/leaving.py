"""Questions about leavers. Leaving starts the retention period, so a slip could erase a child."""

import datetime as dt

from screening.imports.rosters.planning.known import Known, KnownStudent
from screening.imports.rosters.planning.plan import Kind, Plan
from screening.imports.rosters.reading.roster import Roster, count_of
from spreadsheets import Question

TODAY, AS_GIVEN = "today", "as-given"
LEFT, STAYING = "left", "staying"


def unplaced_who_left(roster: Roster, known: Known, unplaced: list[KnownStudent]) -> set[KnownStudent]:
    """They are taken to stay, unless a new year has left most of their school waiting for a roster."""
    if not unplaced:
        return set()
    question = Question(
        "in-no-class",
        f"In no class and not in the file: {count_of(len(unplaced), 'student')}. Have they left?",
        {LEFT: "Yes, they have left the school", STAYING: "No, they stay, with no class yet"},
        remembered=False,
    )
    schools = known.started_a_year & {each.school for each in unplaced}
    waiting = [not each.classes for each in known.students if each.is_active and each.school in schools]
    assumed = None if sum(waiting) > len(waiting) / 2 else STAYING
    return set(unplaced) if roster.account.ask(question, assumed) == LEFT else set()


def review_leaving_dates(plan: Plan, erased_if_left_before: dt.date) -> None:
    """Asks about dates that retention would act on, and drops them unless they are confirmed."""
    early = {
        position: day
        for position, change in enumerate(plan.students)
        if change.kind is Kind.GONE
        and isinstance(day := change.values.get("left_on"), dt.date)
        and day < erased_if_left_before
    }
    if not early:
        return
    question = Question(
        "old-leaving-dates",
        f"The file has {count_of(len(early), 'current student')} leaving so long ago that the retention "
        "period is over, or nearly. Which leaving date should be kept?",
        {
            TODAY: "Today's, so that their records are kept for the whole period",
            AS_GIVEN: "The file's. Records past the period are erased for good within the hour",
        },
        [str(day) for day in sorted(set(early.values()))[:5]],
        remembered=False,
    )
    if plan.roster.account.ask(question) != AS_GIVEN:
        for position in early:
            del plan.students[position].values["left_on"]
