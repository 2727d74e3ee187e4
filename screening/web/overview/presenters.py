"""The overview and the report, as their pages show them."""

from calendar import monthrange
from collections import Counter, defaultdict
from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef
from django.http import Http404
from django.urls import reverse
from django.utils.formats import date_format

from rules.ruleset import Level
from screening.access import scope
from screening.models.accounts import User
from screening.models.cases import Outcome
from screening.models.schools import School
from screening.models.totals import FixedTotals
from screening.models.windows import Window
from screening.schools.letterhead import shared_letterhead
from screening.totals import choosing, counting, fixing
from screening.totals.counts import AGES, ALL, SEXES, YEAR, Counts, added, from_stored
from screening.totals.figures import figures_of, margin_of
from screening.totals.findings import outcome_findings
from screening.totals.summary import Summary
from screening.training.tally import latest_outcome, paired_checklists
from screening.web.overview.drawing import Line, drawn, line

WINDOWS_SHOWN = 4
# More schools than these are printed in two narrow columns, and then in three.
_MOST_IN_A_WIDE_TABLE, _MOST_IN_TWO_COLUMNS = 36, 90


class Report:
    """Of one school, or of all of the reader's. It reads only fixed totals, and no table about a student."""

    def __init__(self, schools: list[School], school: School | None, period: str) -> None:
        self.schools, self.school, self.period = schools, school, period
        windows = choosing.fixed_windows([school] if school else schools)
        choices: dict[str, Any] = self._copies_of(school) if school else self._months_of(windows)
        self.periods = [(key, label) for key, (label, _) in choices.items()]
        if period and period not in choices:
            raise Http404
        chosen = choices[period][1] if period else date.max
        self.copies = choosing.current_copies(windows, chosen) if isinstance(chosen, date) else [chosen]
        self.query_after_issue = {"school": str(school.pk)} if school else {"period": period or None}
        if self.copies:
            latest = {each.pk for each in windows}
            self._describe([copy for copy in self.copies if copy.pk in latest])

    def _copies_of(self, school: School) -> dict[str, tuple[str, FixedTotals]]:
        copies = FixedTotals.objects.filter(window__school=school).select_related("window__school")
        return {
            str(each.pk): (f"{each.window.name}, as of {date_format(each.fixed_on)}", each)
            for each in copies.order_by("-window__closes_on", "window", "-number")
        }

    def _months_of(self, windows: list[Any]) -> dict[str, tuple[str, date]]:
        months = {(each.window__closes_on.year, each.window__closes_on.month) for each in windows}
        ends = [date(*month, monthrange(*month)[1]) for month in sorted(months, reverse=True)[1:]]
        return {f"{end:%Y-%m}": (f"Windows closed by {date_format(end)}", end) for end in ends}

    def _describe(self, latest: list[FixedTotals]) -> None:
        parts = [from_stored(copy.counts) for copy in self.copies]
        self.parts = drawn(Summary(parts))
        totals = defaultdict(list)
        for copy, counts in zip(self.copies, parts, strict=True):
            totals[copy.window.school].append({ALL: counts[ALL]})
        address = reverse("overview:report")
        self.by_school = [
            line(school.name, figures_of(added(own)[ALL]), f"{address}?school={school.pk}")
            for school, own in totals.items()
        ]
        self.letterhead = shared_letterhead(totals)
        self.margin = margin_of(added({ALL: each[ALL]} for each in parts)[ALL])
        self.density = "dense" if len(totals) > _MOST_IN_A_WIDE_TABLE else ""
        if len(totals) > _MOST_IN_TWO_COLUMNS:
            self.density += " in-three"
        self.schools_missing = 0 if self.school else len(self.schools) - len(totals)
        windows = [copy.window for copy in self.copies]
        self.closed = _span([each.closes_on for each in windows])
        self.fixed = _span([copy.fixed_on for copy in self.copies])
        self.is_superseded = not latest
        self.was_reopened = any(copy.reopened for copy in latest)
        self.has_concern_only = any(each.mode == Window.Mode.CONCERN_ONLY for each in windows)
        self.lacks_years = not all(any(group.startswith(YEAR) for group in each) for each in parts)
        self.may_issue = any(map(fixing.may_issue_after, latest))
        self.next_on = min((fixing.next_copy_on(each) for each in latest if not each.reopened), default=None)


def school_overview(user: User, windows: list[Window], chosen: Window) -> dict[str, Any]:
    """True counts, as of now. `windows` are all of one school's that have opened, latest first."""
    recent = windows[windows.index(chosen) :][:WINDOWS_SHOWN]
    screening, follow_up = counting.count_screening(recent), counting.count_follow_up(recent)
    counts = {each: added([screening[each.pk], follow_up[each.pk]]) for each in recent}
    summary, outcomes = Summary([counts[chosen]]), _outcomes(user, chosen)
    by_window: list[Line] = [line(window.name, figures_of(each[ALL])) for window, each in counts.items()]
    groups = {ALL: "All students"} | SEXES | AGES
    return {
        "parts": drawn(summary) | {"findings": summary.findings + outcome_findings(outcomes)},
        "has_moved_up": bool(fixing.of_earlier_years([chosen])),
        "by_window": by_window,
        "outcomes": [(label, outcomes.get(key, Counter())) for key, label in groups.items()]
        if outcomes[ALL]
        else [],
    }


def _outcomes(user: User, window: Window) -> Counts:
    """The school's latest outcomes from all windows, paired with checklists as in training."""
    has_outcome = Exists(Outcome.objects.filter(student=OuterRef("pk")))
    assessed = scope.students_counselled(user).filter(has_outcome, school=window.school)
    groups = counting.groups_of(assessed, [window])[window.school_id]
    rows = paired_checklists(assessed).values_list("student", "level", latest_outcome())
    return counting.tallied(
        (groups[student], stage)
        for student, level, confirmed in rows
        if student in groups
        for stage in (("flagged", "confirmed") if level == Level.REVIEW else ("unflagged", "missed"))[
            : 1 + confirmed
        ]
    )


def _span(days: list[date]) -> str:
    first, last = date_format(min(days)), date_format(max(days))
    return first if first == last else f"{first} to {last}"
