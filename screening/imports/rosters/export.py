"""The roster as a table that imports back unchanged, and the blank template."""

from collections import defaultdict
from collections.abc import Iterator

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import BY_FAMILY_NAME, Enrolment, Student

HEADER = ("student_id", "given_name", "family_name", "birth_date", "sex", "school", "class")
# The second row is one that the importer knows to skip.
TEMPLATE = {
    "Student ID": "Optional, but the surest way to recognise a student later",
    "First name": "Required",
    "Last name": "Optional",
    "Date of birth": "Optional, like 2018-04-23",
    "Sex": "Optional: F, M or X",
    "Year group": "Optional",
    "School": "Optional",
    "Class": "Optional",
    "Teacher": "Optional",
    "Teacher email": "Optional",
}


def roster_rows(by: User | None) -> Iterator[tuple[object, ...]]:
    """A row for each current enrolment, and one with no class for a student who has none."""
    classes = defaultdict(list)
    current = Enrolment.objects.current().filter(school_class__is_active=True)
    for student_id, name in current.values_list("student", "school_class__name").iterator():
        classes[student_id].append(name)
    students = Student.objects.filter(is_active=True).order_by("school__name", *BY_FAMILY_NAME)
    rows = list(
        students.values_list(
            "pk", "roster_id", "given_name", "family_name", "birth_date", "sex", "school__name"
        )
    )
    log.record(by, log.Action.EXPORTED, log.Kind.ROSTER_ENTRY, [row[0] for row in rows])
    return ((*row[1:], name) for row in rows for name in sorted(classes.get(row[0], [""])))
