"""A leaving date starts the retention period, so a slip in one could erase a child."""

import datetime as dt

from screening.imports.rosters.planning.plan import Kind, Plan
from screening.imports.rosters.reading.roster import count_of
from spreadsheets import Question

TODAY, AS_GIVEN = "today", "as-given"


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
