"""What the overview counts. Each measure is one value for each student, read in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from django.db.models import Exists, F, OuterRef, QuerySet

from rules.ruleset import Level
from screening.models.cases import Case, Outcome
from screening.models.checklists import ANSWERED, Checklist
from screening.models.schools import Enrolment, Student
from screening.models.windows import Window
from screening.training.tally import latest_outcome, paired_checklists

Values = Mapping[int, float]  # by student


@dataclass
class AcrossWindows:
    """Each student's one value, and the window that it comes from."""

    values: dict[int, float] = field(default_factory=dict)
    windows: dict[int, int | None] = field(default_factory=dict)

    def add(self, student: int, window: int | None, value: float) -> None:
        self.values[student], self.windows[student] = value, window


def screening_results(
    students: QuerySet[Student], windows: Sequence[Window], today: date
) -> tuple[Mapping[int, Values], Mapping[int, Values]]:
    """For each window: whether each student who was due a checklist has one, and whether it flagged them."""
    answered: dict[int, set[int]] = defaultdict(set)
    started: dict[int, set[int]] = defaultdict(set)
    flagged: dict[int, dict[int, bool]] = {window.pk: {} for window in windows}
    rows = Checklist.objects.filter(ANSWERED, window__in=windows, student__in=students)
    for window, school_class, student, level in rows.values_list(
        "window", "school_class", "student", "level"
    ):
        started[window].add(school_class)
        answered[window].add(student)
        # A student in two classes is flagged if either teacher's checklist flags them.
        if level and not flagged[window].get(student):
            flagged[window][student] = level == Level.REVIEW
    completed = {
        window: dict.fromkeys(due, False) | dict.fromkeys(answered[window], True)
        for window, due in _students_due(students, windows, started, today).items()
    }
    return completed, flagged


def _students_due(
    students: QuerySet[Student], windows: Sequence[Window], started: dict[int, set[int]], today: date
) -> dict[int, set[int]]:
    """Those who were in a covered class when a whole-class window closed, or are in one now."""
    enrolments = list(
        Enrolment.objects.filter(student__in=students).values_list(
            "student",
            "school_class",
            "started_on",
            "ended_on",
            "student__is_active",
            "student__left_on",
            "school_class__is_active",
        )
    )
    chosen: dict[int, set[int]] = defaultdict(set)
    for window_id, school_class in Window.chosen_classes.through.objects.filter(
        window__in=windows
    ).values_list("window", "schoolclass"):
        chosen[window_id].add(school_class)
    current = {school_class for _, school_class, *_, is_active in enrolments if is_active}
    due = {}
    for window in (each for each in windows if each.mode == Window.Mode.WHOLE_CLASS):
        # A window that was closed by hand did not last that day out, and the year may have turned on it.
        last_whole_day = window.closes_on - timedelta(bool(window.was_to_close_on))
        day, classes = min(last_whole_day, today), chosen[window.pk]
        if window.every_class:
            # Classes carry no dates: a window is of this school year if it is open, or one of them took part.
            this_year = window.is_open or not current.isdisjoint(started[window.pk])
            classes = started[window.pk] | (current if this_year else set())
        due[window.pk] = {
            student
            for student, school_class, started_on, ended_on, is_active, left_on, _ in enrolments
            if school_class in classes
            and (started_on is None or started_on <= day)
            and (ended_on is None or ended_on > day)
            and (is_active or (left_on and left_on > day))
        }
    return due


def days_to_decision(students: QuerySet[Student]) -> AcrossWindows:
    """From each student's latest decided case."""
    cases = Case.objects.filter(student__in=students, decided_at__isnull=False).order_by("opened_at", "pk")
    days = AcrossWindows()
    for student, sampled_in, window, waited in cases.values_list(
        "student", "sampled_in", "checklist__window", F("decided_at") - F("opened_at")
    ):
        days.add(student, sampled_in or window, waited / timedelta(days=1))
    return days


def outcomes(students: QuerySet[Student]) -> tuple[AcrossWindows, AcrossWindows]:
    """Latest outcomes of the flagged, and of the unflagged, paired with checklists as in training."""
    assessed = students.filter(Exists(Outcome.objects.filter(student=OuterRef("pk"))))
    checklists = paired_checklists(assessed)
    flagged, unflagged = AcrossWindows(), AcrossWindows()
    for student, window, level, confirmed in checklists.values_list(
        "student", "window", "level", latest_outcome()
    ):
        (flagged if level == Level.REVIEW else unflagged).add(student, window, confirmed)
    return flagged, unflagged
