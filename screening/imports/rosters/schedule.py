"""Starting and ending classes, enrolments and teaching on the days that a roster gave them."""

import time
from datetime import date

from django.db import connection, transaction
from django.db.models import F

from screening.accounts.changes import log_changes
from screening.audit import log
from screening.models.schools import (
    Enrolment,
    PlannedEnrolment,
    PlannedTeaching,
    School,
    SchoolClass,
    Teaching,
    today_at,
)
from screening.schools.classes import close_classes
from screening.schools.locks import lock_roster
from screening.staff.teaching import given, taken_away


def make_due_changes() -> None:
    """A school at a time, so that teachers' saves are not kept waiting."""
    here, there = today_at("school"), today_at("school_class__school")
    due = {
        *SchoolClass.objects.filter(starts_on__lte=here).values_list("school", flat=True),
        *SchoolClass.objects.filter(ends_on__lte=here).values_list("school", flat=True),
    }
    for rows in (
        Enrolment.objects.filter(ends_on__lte=there),
        Teaching.objects.filter(ends_on__lte=there),
        PlannedEnrolment.objects.filter(starts_on__lte=there),
        PlannedTeaching.objects.filter(starts_on__lte=there),
    ):
        due.update(rows.values_list("school_class__school", flat=True).distinct())
    for position, school in enumerate(School.objects.filter(pk__in=due)):
        if position and connection.vendor == "sqlite":
            # Its waiting writers poll for the lock, and would never find it free.
            time.sleep(0.1)
        _catch_up(school, school.today())


@transaction.atomic
def _catch_up(school: School, today: date) -> None:
    lock_roster()
    starting = school.classes.filter(starts_on__lte=today)
    students = set(
        Enrolment.objects.unended().filter(school_class__in=starting).values_list("student", flat=True)
    )
    starting.update(is_active=True, starts_on=None)
    closing = school.classes.filter(ends_on__lte=today)
    students.update(
        Enrolment.objects.unended().filter(school_class__in=closing).values_list("student", flat=True)
    )
    for day in set(closing.values_list("ends_on", flat=True)):
        close_classes(None, closing.filter(ends_on=day), day)
    students |= _enrol(school, today)
    _change_teachers(school, today)
    log.record(None, log.Action.CHANGED, log.Kind.ROSTER_ENTRY, students)


def _enrol(school: School, today: date) -> set[int]:
    """Returns the students concerned."""
    unended = Enrolment.objects.unended().filter(school_class__school=school)
    due = PlannedEnrolment.objects.filter(school_class__school=school, starts_on__lte=today)
    places = {
        (each.student_id, each.school_class_id): each
        for each in unended.filter(student__in=due.values("student"))
    }
    students = set()
    for planned in due.order_by("starts_on", "pk"):
        place = {"student_id": planned.student_id, "school_class_id": planned.school_class_id}
        new = Enrolment(**place, started_on=planned.starts_on, ends_on=planned.starts_on)
        _carry_on(places.setdefault((planned.student_id, planned.school_class_id), new), planned)
        students.add(planned.student_id)
    Enrolment.objects.bulk_update(
        [each for each in places.values() if each.pk], ["ends_on", "roster_id"], 500
    )
    Enrolment.objects.bulk_create(each for each in places.values() if not each.pk)
    due.delete()
    over = unended.filter(ends_on__lte=today)
    students.update(over.values_list("student", flat=True))
    over.update(ended_on=F("ends_on"), ends_on=None)
    return students


def _change_teachers(school: School, today: date) -> None:
    teachings = Teaching.objects.filter(school_class__school=school)
    due = PlannedTeaching.objects.filter(school_class__school=school, starts_on__lte=today)
    logged = []
    for planned in due.filter(teacher__is_active=True).order_by("starts_on", "pk"):
        place = {"teacher": planned.teacher, "school_class": planned.school_class}
        teaching = teachings.filter(**place).first()
        if teaching is None:
            staying = teachings.filter(school_class=planned.school_class).exclude(ends_on__lte=today)
            has_one = staying.filter(kind=Teaching.Kind.CLASS_TEACHER).exists()
            kind = Teaching.Kind.CO_TEACHER if has_one else Teaching.Kind.CLASS_TEACHER
            teaching = Teaching(**place, kind=kind, from_roster=True, ends_on=planned.starts_on)
            logged.append((planned.teacher, given(kind, planned.school_class.name, school.name)))
        _carry_on(teaching, planned)
        teaching.save()
    due.delete()
    over = teachings.filter(ends_on__lte=today)
    for teaching in over.select_related("teacher", "school_class"):
        logged.append((teaching.teacher, taken_away(teaching.school_class.name, school.name)))
    over.delete()
    log_changes(None, ((teacher.pk, teacher.email, what) for teacher, what in logged))


def _carry_on(place: Enrolment | Teaching, planned: PlannedEnrolment | PlannedTeaching) -> None:
    """Someone who is in the class already stays until the later of the two ends."""
    if (place.ends_on or date.max) <= (planned.ends_on or date.max):
        place.ends_on, place.roster_id = planned.ends_on, planned.roster_id
