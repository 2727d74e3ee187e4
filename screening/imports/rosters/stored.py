"""Loading what an import is compared with."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from screening.imports.rosters.planning.known import Known, KnownClass, KnownStudent
from screening.imports.rosters.reading.roster import Links, Roster
from screening.models.accounts import User
from screening.models.rosters import RosterTeacher
from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
from screening.schools.names import place_key

# Past this many IDs, reading every student is cheaper than naming them in a query.
_MOST_IDS_IN_A_QUERY = 5000
STUDENT_DETAILS = ("roster_id", "given_name", "family_name", "birth_date", "sex", "year_group", "is_active")


def latest_day(schools: Iterable[School]) -> dt.date:
    """Any later date is in the future at every one of them."""
    return max((school.today() for school in schools), default=School().today())


def load_links() -> Links:
    schools = list(School.objects.values_list("roster_id", "name"))
    classes = defaultdict(list)
    linked = SchoolClass.objects.filter(is_active=True).exclude(roster_id="")
    for roster_id, school, name in linked.values_list("roster_id", "school__name", "name"):
        classes[roster_id].append((school, name))
    return Links(
        school_names=tuple(name for _, name in schools),
        schools=_unambiguous(schools),
        classes=dict(classes),
        teachers=_unambiguous(RosterTeacher.objects.values_list("roster_id", "user__email")),
    )


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    found = defaultdict(list)
    for roster_id, value in pairs:
        found[roster_id].append(value)
    return {roster_id: values[0] for roster_id, values in found.items() if roster_id and len(values) == 1}


def load_known(roster: Roster) -> Known:
    """The students of the file's schools, and any elsewhere who have one of its IDs."""
    schools = dict(School.objects.values_list("pk", "name"))
    named = {place_key(each.school) for each in roster.entries} | {
        place_key(each.school) for each in roster.classes
    }
    ids = {entry.roster_id for entry in roster.entries} - {""}
    students = Student.objects.all()
    if len(ids) <= _MOST_IDS_IN_A_QUERY:
        own = [pk for pk, name in schools.items() if place_key(name) in named]
        students = students.filter(Q(school__in=own) | Q(roster_id__in=ids))

    classes = load_classes(schools)
    teachings = Teaching.objects.filter(school_class__is_active=True).order_by("pk")
    for class_id, email, from_roster in teachings.values_list(
        "school_class", "teacher__email", "from_roster"
    ):
        if class_id in classes:
            classes[class_id].teachers[email.lower()] = from_roster
    staff = list(User.objects.values_list("email", "is_active", "name"))
    return Known(
        list(schools.values()),
        list(classes.values()),
        load_students(students, schools, classes),
        {email.lower(): active for email, active, _ in staff},
        {email.lower(): name for email, _, name in staff},
    )


def load_classes(schools: dict[int, str]) -> dict[int, KnownClass]:
    rows = SchoolClass.objects.filter(is_active=True, school__in=schools).order_by("pk")
    return {
        pk: KnownClass(pk, schools[school], name, roster_id)
        for pk, school, name, roster_id in rows.values_list("pk", "school", "name", "roster_id")
    }


def load_students(
    students: QuerySet[Student], schools: dict[int, str], classes: dict[int, KnownClass]
) -> list[KnownStudent]:
    rows = students.filter(school__in=schools).order_by("pk").values_list("pk", "school", *STUDENT_DETAILS)
    known = {pk: KnownStudent(pk, schools[school], *details) for pk, school, *details in rows.iterator()}
    current = Enrolment.objects.current().filter(student__in=students.values("pk")).order_by("pk")
    for student_id, class_id in current.values_list("student", "school_class").iterator():
        if student_id in known and class_id in classes:
            known[student_id].classes.append(classes[class_id])
    return list(known.values())
