"""The lock on a student, and whether they may be rated."""

from django.db.models import QuerySet
from django.utils.translation import gettext

from screening.access import scope
from screening.models.consent import with_consent
from screening.models.prepared import Prepared, Slot
from screening.models.schools import SchoolClass, Student
from screening.refusal import Refused
from screening.schools.locks import locked


class OffTheList(Refused):
    def __init__(self) -> None:
        super().__init__(gettext("This student is no longer on the list."))


def lock_student(among: QuerySet[Student], student_id: int) -> Student:
    """Waits its turn behind anything else that is changing this student's checklists or case."""
    return _on_the_list(_locking(among, student_id).first())


def lock_student_in(school_class: SchoolClass, student_id: int) -> Student:
    student = _on_the_list(_locking_in_class.first(school_class.pk, school_class.school.today(), student_id))
    if student.school_id == school_class.school_id:
        student.school = school_class.school
    return student


def _locking(among: QuerySet[Student], student_id: int | Slot) -> QuerySet[Student]:
    return locked(with_consent(among)).filter(pk=student_id)  # type: ignore[misc]


@Prepared
def _locking_in_class(class_id: Slot, today: Slot, student_id: Slot) -> QuerySet[Student]:
    return _locking(scope.students_in_on(class_id, today), student_id)


def _on_the_list(student: Student | None) -> Student:
    if student is None:
        raise OffTheList
    return student


def why_not_rateable(student: Student) -> str:
    """Empty when the student, read through `with_consent`, may be rated."""
    if not student.is_active:
        return gettext("This student has left the school.")
    return "" if student.may_screen else gettext("There is no consent to screen this student.")  # type: ignore[attr-defined]


def require_rateable(student: Student) -> None:
    if reason := why_not_rateable(student):
        raise Refused(reason)
