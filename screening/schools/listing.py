"""Lists of classes and students as admins see them, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import Enrolment, SchoolClass, Student, Teaching
from screening.schools.names import person_key


def teachers_by_class(classes: Iterable[SchoolClass]) -> dict[int, list[User]]:
    teachings = Teaching.objects.filter(school_class__in=classes, teacher__is_active=True)
    teachers = defaultdict(list)
    for teaching in teachings.select_related("teacher").order_by("kind", "teacher__name"):
        teachers[teaching.school_class_id].append(teaching.teacher)
    return teachers


def marking_namesakes(students: Iterable[Student]) -> list[Student]:
    """Gives each `has_namesake`, so that the list can tell them apart by date of birth."""
    students = list(students)
    names = Counter(person_key(each.name) for each in students)
    for each in students:
        each.has_namesake = names[person_key(each.name)] > 1  # type: ignore[attr-defined]
    return students


def roster_rows(viewer: User, students: Iterable[Student]) -> list[tuple[Student, list[str]]]:
    """Each student with the names of their classes. Logs the view."""
    students = marking_namesakes(students)
    enrolments = Enrolment.objects.current().filter(student__in=students).order_by("school_class__name")
    classes = defaultdict(list)
    for student_id, name in enrolments.values_list("student", "school_class__name"):
        classes[student_id].append(name)
    log.record(viewer, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [each.pk for each in students])
    return [(student, classes[student.pk]) for student in students]
