"""Loading what an import is compared with."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Q, QuerySet

from screening.access.scope import known_to_admins
from screening.imports.rosters.planning.known import Held, Known, KnownClass, KnownStudent
from screening.imports.rosters.reading.roster import Links, Roster, Stay
from screening.languages import is_english
from screening.models.accounts import User
from screening.models.bulk import checksum
from screening.models.families import ParentAddress
from screening.models.privacy import SparedLeaver
from screening.models.rosters import RosterTeacher
from screening.models.schools import (
    Enrolment,
    PlannedEnrolment,
    PlannedTeaching,
    School,
    SchoolClass,
    Student,
    Teaching,
    Term,
)
from screening.models.windows import YearStart
from screening.privacy.retention import soon_erased_if_left_before
from screening.schools.names import place_key

# Past this many IDs, reading every student is cheaper than naming them in a query.
_MOST_IDS_IN_A_QUERY = 5000
STUDENT_DETAILS = (
    "roster_id",
    "given_name",
    "family_name",
    "birth_date",
    "sex",
    "year_group",
    "is_active",
    "student_number",
)
_STAY = ("starts_on", "ends_on", "roster_id")


def latest_day(schools: Iterable[School]) -> dt.date:
    """Any later date is in the future at every one of them."""
    return max((school.today() for school in schools), default=School().today())


def school_ids() -> dict[str, int]:
    """By the `place_key` of the name."""
    return {place_key(name): pk for pk, name in School.objects.order_by("-pk").values_list("pk", "name")}


def load_links() -> Links:
    schools, classes = defaultdict(list), defaultdict(list)
    for roster_id, name in School.objects.values_list("roster_id", "name"):
        schools[roster_id].append(name)
    linked = SchoolClass.objects.unclosed().exclude(roster_id="")
    for roster_id, school, name, term_ids in linked.values_list(
        "roster_id", "school__name", "name", "term_ids"
    ):
        classes[roster_id].append((school, name, term_ids))
    return Links(
        school_names=tuple(name for names in schools.values() for name in names),
        schools={roster_id: names for roster_id, names in schools.items() if roster_id},
        classes=dict(classes),
        teachers=_unambiguous(RosterTeacher.objects.values_list("roster_id", "user__email")),
        terms={row[2]: Stay(*row) for row in Term.objects.values_list(*_STAY)},
        students_at=_students_at,
        stores_addresses=School.objects.filter(stores_addresses=True).exists(),
    )


def _students_at(school: str) -> dict[str, str]:
    students = known_to_admins().filter(school__name=school).exclude(roster_id="")
    return {
        row[0]: "".join(row[1:]) for row in students.values_list("roster_id", "given_name", "family_name")
    }


def basis() -> int:
    """Changes with anything that a plan rests on. Consent is left out: its workflow checks for itself."""
    place = ("school_class", *_STAY[1:])
    sums = (
        checksum(School.objects.all(), "name", "roster_id", "stores_addresses"),
        checksum(ParentAddress.objects.all(), "student", "state"),
        checksum(SchoolClass.objects.unclosed(), "school", "name", *_STAY, "term_ids"),
        checksum(User.objects.all(), "email", "is_active"),
        checksum(Teaching.objects.all(), "teacher", "from_roster", *place),
        checksum(PlannedTeaching.objects.all(), "teacher", "starts_on", *place),
        checksum(Student.objects.all(), "school", "left_on", *STUDENT_DETAILS),
        checksum(SparedLeaver.objects.all()),
        checksum(Enrolment.objects.unended(), "student", *place),
        checksum(PlannedEnrolment.objects.all(), "student", "starts_on", *place),
    )
    return hash(sums)


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    found = defaultdict(list)
    for roster_id, value in pairs:
        found[roster_id].append(value)
    return {roster_id: values[0] for roster_id, values in found.items() if roster_id and len(values) == 1}


def load_known(roster: Roster) -> Known:
    """The students of the file's schools, and any elsewhere who have one of its IDs.

    A leaver whom retention has spared is left out, like one whom it has erased.
    """
    schools = dict(School.objects.values_list("pk", "name"))
    named = {place_key(each.school) for each in roster.entries} | {
        place_key(each.school) for each in roster.classes
    }
    ids = {entry.roster_id for entry in roster.entries} - {""}
    students = known_to_admins()
    if len(ids) <= _MOST_IDS_IN_A_QUERY and (named or not roster.restated):
        own = [pk for pk, name in schools.items() if place_key(name) in named]
        students = students.filter(Q(school__in=own) | Q(roster_id__in=ids))

    classes = load_classes(schools)
    teachings = Teaching.objects.filter(school_class__in=SchoolClass.objects.unclosed()).order_by("pk")
    for class_id, email, from_roster, *held in teachings.values_list(
        "school_class", "teacher__email", "from_roster", "pk", *_STAY[1:]
    ):
        if class_id in classes:
            classes[class_id].teachers[email.lower()] = from_roster
            classes[class_id].held[email.lower()] = Held(*held)
    planned = PlannedTeaching.objects.order_by("pk").values_list("school_class", "teacher__email", *_STAY)
    for class_id, email, *stay in planned:
        if class_id in classes:
            classes[class_id].planned.append((email.lower(), Stay(*stay)))
    staff = list(User.objects.values_list("email", "is_active", "name"))
    known = Known(
        list(schools.values()),
        list(classes.values()),
        load_students(students, schools, classes),
        {email.lower(): active for email, active, _ in staff},
        {email.lower(): name for email, _, name in staff},
        started_a_year=set(YearStart.objects.values_list("school__name", flat=True)),
        erased_if_left_before=soon_erased_if_left_before(),
    )
    if any(entry.language or entry.addresses is not None for entry in roster.entries):
        _load_families(known, students)
    return known


def _load_families(known: Known, students: QuerySet[Student]) -> None:
    for school in School.objects.all():
        if school.stores_addresses:
            known.storing.add(place_key(school.name))
        if not is_english(school.language):
            known.english_at[place_key(school.name)] = next(filter(is_english, school.languages), "")
    stored = ParentAddress.objects.filter(student__in=students.values("pk"))
    for student, address, state in stored.values_list("student", "address", "state").iterator():
        known.addresses.setdefault(student, {})[address] = state
    known.roster_languages = dict(students.exclude(roster_language="").values_list("pk", "roster_language"))


def load_classes(schools: dict[int, str]) -> dict[int, KnownClass]:
    rows = SchoolClass.objects.unclosed().filter(school__in=schools).order_by("pk")
    return {
        pk: KnownClass(pk, schools[school], name, roster_id, term=Stay(starts_on, ends_on, term_ids))
        for pk, school, name, roster_id, starts_on, ends_on, term_ids in rows.values_list(
            "pk", "school", "name", "roster_id", "starts_on", "ends_on", "term_ids"
        )
    }


def load_students(
    students: QuerySet[Student], schools: dict[int, str], classes: dict[int, KnownClass]
) -> list[KnownStudent]:
    rows = students.filter(school__in=schools).order_by("pk")
    known = {
        pk: KnownStudent(pk, schools[school], *details)
        for pk, school, *details in rows.values_list(
            "pk", "school", *STUDENT_DETAILS, "screening_consent", "left_on"
        ).iterator()
    }
    theirs = Q(student__in=students.values("pk"))
    unended = Enrolment.objects.unended().filter(theirs).order_by("pk")
    for pk, class_id, *held in unended.values_list("student", "school_class", "pk", *_STAY[1:]).iterator():
        if pk in known and class_id in classes:
            known[pk].classes.append(classes[class_id])
            known[pk].held[classes[class_id]] = Held(*held)
    planned = PlannedEnrolment.objects.filter(theirs).order_by("pk")
    for pk, class_id, *stay in planned.values_list("student", "school_class", *_STAY).iterator():
        if pk in known and class_id in classes:
            known[pk].planned += ((classes[class_id], Stay(*stay)),)
    return list(known.values())
