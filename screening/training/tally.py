"""Counting the records for training: one teacher's checklist for each child, with the latest outcome."""

from collections import Counter
from typing import TYPE_CHECKING

from django.db.models import Case, Count, Exists, OuterRef, QuerySet, Subquery, When
from django.db.models.functions import Coalesce

from screening.models.cases import Outcome
from screening.models.checklists import FINISHED, Checklist
from screening.models.consent import may_train_q
from screening.models.schools import Student
from screening.training.pacing import in_slices

if TYPE_CHECKING:
    from rules.training import Tally

Row = tuple[int, str, bool | None, int]


def current_tally() -> "Tally":
    from rules.training import Tally  # NumPy stays out of web start-up.

    return Tally.from_rows(tally_rows())


def tally_rows() -> list[Row]:
    """(pattern, level when rated, outcome or None, number of children), counted by the database."""
    tally: Counter[tuple[int, str, bool | None]] = Counter()
    for students in in_slices(Student.objects.filter(may_train_q())):
        checklists = paired_checklists(students).annotate(outcome=latest_outcome())
        kinds = checklists.values_list("yes", "level", "outcome").annotate(children=Count("*"))
        for pattern, level, outcome, children in kinds:
            tally[pattern, level, outcome] += children
    return [(*kind, children) for kind, children in tally.items()]


def screening_checklists() -> QuerySet[Checklist]:
    """A second teacher, like a parent, is only asked about a child who already has a case."""
    return Checklist.objects.filter(FINISHED, source__in=[Checklist.Source.CLASS, Checklist.Source.IMPORTED])


def checklists_latest_first() -> QuerySet[Checklist]:
    """In a query of students, each one's screening checklists."""
    return screening_checklists().filter(student=OuterRef("pk")).order_by("-rated_on", "-pk")


def latest_outcome() -> Subquery:
    """In a query of checklists, whether the student's latest outcome confirmed ADHD."""
    return Subquery(_outcomes_of(OuterRef("student_id")).values("confirmed")[:1])


def paired_checklists(students: QuerySet[Student]) -> QuerySet[Checklist]:
    """The one checklist that stands for each student: as a rule, the latest.

    Help given after an assessment changes what teachers see. So for a student with an outcome it is the one
    that led to the assessment, or else the last one before it, or else the first one after it.
    """
    latest_first = checklists_latest_first()
    outcome = _outcomes_of(OuterRef(OuterRef("pk")))
    candidates = (
        latest_first.filter(pk=Subquery(outcome.values("case__checklist")[:1])),
        latest_first.filter(rated_on__lte=Subquery(outcome.values("dated")[:1])),
        latest_first.reverse(),
    )
    paired = Coalesce(*(Subquery(each.values("pk")[:1]) for each in candidates))
    has_outcome = Exists(Outcome.objects.filter(student=OuterRef("pk")))
    chosen = Case(When(has_outcome, then=paired), default=Subquery(latest_first.values("pk")[:1]))
    # Without DISTINCT, PostgreSQL folds this into the join and chooses three times for each student.
    return Checklist.objects.filter(pk__in=students.values(checklist_id=chosen).distinct())


def _outcomes_of(student: OuterRef) -> QuerySet[Outcome]:
    return Outcome.objects.filter(student=student).order_by("-dated", "-pk")
