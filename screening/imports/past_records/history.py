"""Which of one student's rows add something to what is stored. The order of the rows never matters."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from screening.imports.past_records.reading import Finding, Record
from screening.imports.rosters.progress import batches
from screening.models.cases import OtherFinding, Outcome
from screening.models.checklists import FINISHED, Checklist


class Rating(NamedTuple):
    rated_on: dt.date | None
    pattern: int
    by_parent: bool


@dataclass
class History:
    ratings: Counter[Rating] = field(default_factory=Counter)
    findings: set[Finding] = field(default_factory=set)
    # For the findings that have them recorded.
    other_findings: dict[Finding, list[str]] = field(default_factory=dict)

    def contradicted(self, records: list[Record]) -> list[Record]:
        """Rows whose outcome is new, and the opposite of another on the same day: neither is the later."""
        stored = {(each.dated, each.confirmed) for each in self.findings}
        said = {each.index: (each.finding.dated, each.finding.confirmed) for each in records if each.finding}
        every = stored.union(said.values())
        opposed = {(day, confirmed) for day, confirmed in every - stored if (day, not confirmed) in every}
        return [each for each in records if said.get(each.index) in opposed]

    def new_checklists(self, records: list[Record]) -> set[int]:
        """Row indexes. Equal answers on one day are one checklist for each rater whom the file names."""
        raters: dict[Rating, dict[str, int]] = defaultdict(dict)
        for each in records:
            if each.pattern is not None:
                raters[Rating(each.rated_on, each.pattern, each.by_parent)].setdefault(each.rater, each.index)
        new: set[int] = set()
        for rating, rows in raters.items():
            named = [index for rater, index in rows.items() if rater] or list(rows.values())
            new.update(named[self.ratings[rating] :])
        return new

    def new_outcomes(self, records: list[Record]) -> set[int]:
        """Row indexes. An outcome with a date of its own is always kept.

        One without is repeated beside each checklist, so it counts once, on its last row, until the
        opposite is found.
        """
        rows = {each.finding: each.index for each in reversed(records) if each.finding}
        dated = self.findings | {each.finding for each in records if each.finding and each.dates_its_outcome}
        new = dated - self.findings
        for _, alike in groupby(sorted(self.findings.union(rows)), lambda finding: finding.confirmed):
            run = list(alike)
            sources = {each.source for each in run if each in dated}
            new.update({each.source: each for each in run if each.source not in sources}.values())
        return {rows[finding] for finding in new}

    def other_findings_given(
        self, records: list[Record], new: set[int]
    ) -> dict[int, tuple[Finding, list[str]]]:
        """By row index: a stored or `new` outcome, and all that its rows say was also found."""
        kept = sorted(
            self.findings | {each.finding for each in records if each.finding and each.index in new}
        )
        rows: dict[Finding, list[Record]] = defaultdict(list)
        for each in records:
            if each.finding and each.other_findings is not None:
                rows[_standing_for(each.finding, kept)].append(each)
        given = {}
        for finding, its_rows in rows.items():
            found = OtherFinding.in_order([name for each in its_rows for name in each.other_findings or ()])
            adding = (each for each in records if each.index in new and each.finding == finding)
            given[next(adding, its_rows[0]).index] = (finding, found or [])
        return given


def _standing_for(repeated: Finding, kept: list[Finding]) -> Finding:
    """An outcome that is repeated beside checklists was kept once, before the opposite was found."""
    opposite = [each for each in kept if each.confirmed != repeated.confirmed]
    return min(
        (each for each in kept if (each.confirmed, each.source) == (repeated.confirmed, repeated.source)),
        key=lambda each: (
            any(min(each, repeated) < other < max(each, repeated) for other in opposite),
            abs(each.dated - repeated.dated),
        ),
    )


def load_histories(student_ids: Iterable[int]) -> dict[int, History]:
    histories = {student_id: History() for student_id in student_ids}
    for _, some in batches(list(histories), ""):
        checklists = Checklist.objects.filter(FINISHED, student__in=some)
        for student, rated_on, yes, source in checklists.values_list("student", "rated_on", "yes", "source"):
            histories[student].ratings[Rating(rated_on, yes, source == Checklist.Source.PARENT)] += 1
        for student, others, *finding in Outcome.objects.filter(student__in=some).values_list(
            "student", "other_findings", *Finding._fields
        ):
            histories[student].findings.add(Finding(*finding))
            if others is not None:
                histories[student].other_findings[Finding(*finding)] = others
    return histories
