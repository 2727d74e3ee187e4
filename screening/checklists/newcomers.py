"""A teacher adds a student to their own class."""

from datetime import date

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext

from screening.access import scope
from screening.checklists.rateable import lock_student_in
from screening.consent.recording import record_consent
from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.consent import may_screen_q
from screening.models.log_kinds import Kind
from screening.models.schools import SchoolClass, Student
from screening.refusal import Refused
from screening.schools.locks import lock_roster
from screening.schools.names import person_key
from screening.schools.students import add_student


class NameInUse(Refused):
    """A second record of one child would escape their parent's refusal, and split their history."""


@transaction.atomic
def add_newcomer(
    teacher: User,
    school_class: SchoolClass,
    student: Student,
    joined_on: date | None = None,
    parent_agreed: bool = False,
    different_child: bool = False,
) -> None:
    lock_roster()
    if not different_child:
        _require_new_name(student, school_class)
    student.year_group = _year_group_of(school_class)
    add_student(teacher, student, school_class, joined_on)
    if parent_agreed:
        record_parents_yes(teacher, school_class, student.pk)


def awaiting_consent(teacher: User, school_class: SchoolClass) -> QuerySet[Student]:
    """Those whom this teacher added, and whose parent has not answered. The rest are for an admin."""
    # Adding a student is the only change that a teacher can make to the roster.
    added = LogEntry.objects.filter(
        student=OuterRef("pk"), by=teacher, action=Action.CHANGED, what=Kind.ROSTER_ENTRY
    )
    return (
        scope.students_in(school_class).filter(Exists(added), screening_consent=None).exclude(may_screen_q())
    )


@transaction.atomic
def record_parents_yes(teacher: User, school_class: SchoolClass, student_id: int) -> None:
    if lock_student_in(school_class, student_id).screening_consent is not None:
        raise Refused(
            gettext("The school already has a parent's answer for this student. Ask your admin to change it.")
        )
    record_consent(teacher, [student_id], screening=True, training=False, training_asked=False)


def _require_new_name(student: Student, school_class: SchoolClass) -> None:
    name = person_key(student.given_name, student.family_name)
    at_school = school_class.school.students.values_list("pk", "given_name", "family_name")
    namesakes = [pk for pk, *names in at_school if person_key(*names) == name]
    if scope.students_in(school_class).filter(pk__in=namesakes).exists():
        raise NameInUse(gettext("This class already has a student of this name."))
    if namesakes:
        raise NameInUse(
            gettext("The school has a student of this name. Ask your admin to add them to your class.")
        )


def _year_group_of(school_class: SchoolClass) -> str:
    """Empty for a class of mixed years."""
    years = set(scope.students_in(school_class).exclude(year_group="").values_list("year_group", flat=True))
    return years.pop() if len(years) == 1 else ""
