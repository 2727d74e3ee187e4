"""The lock on a student, and whether they may be rated."""

from django.db.models import QuerySet

from screening.models.consent import with_consent
from screening.models.schools import Student
from screening.refusal import Refused
from screening.schools.locks import locked


class OffTheList(Refused):
    def __init__(self) -> None:
        super().__init__("This student is no longer on the list.")


def lock_student(among: QuerySet[Student], student_id: int) -> Student:
    """Waits its turn behind anything else that is changing this student's checklists or case."""
    student = locked(with_consent(among)).filter(pk=student_id).first()
    if student is None:
        raise OffTheList
    return student


def why_not_rateable(student: Student) -> str:
    """Empty when the student, read through `with_consent`, may be rated."""
    if not student.is_active:
        return "This student has left the school."
    return "" if student.may_screen else "There is no consent to screen this student."  # type: ignore[attr-defined]


def require_rateable(student: Student) -> None:
    if reason := why_not_rateable(student):
        raise Refused(reason)
