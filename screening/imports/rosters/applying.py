"""Writing a plan. The caller holds the transaction."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Sequence

from django.contrib.auth.hashers import make_password

from screening.accounts.changes import log_changes
from screening.audit import kinds, log
from screening.imports.rosters.planning.plan import ClassChange, Plan, StudentChange
from screening.imports.rosters.progress import Step, Work, batches
from screening.imports.rosters.stored import STUDENT_DETAILS
from screening.models.accounts import User
from screening.models.rosters import RosterTeacher
from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
from screening.privacy.refusals import restore_refusals
from screening.schools.locks import locked
from screening.schools.names import place_key
from screening.staff.teaching import given, taken_away

# The date now at the school of that name.
TodayAt = Callable[[str], dt.date]


def apply_plan(plan: Plan, by: User | None, today_at: TodayAt) -> Work[None]:
    yield Step("Saving classes and teachers")
    schools = _save_schools(plan)
    staff = _save_staff(plan, by)
    new_classes = _save_classes(plan.classes, schools, today_at)
    _save_teachings(plan.classes, new_classes, staff, by)
    for step, changes in batches(plan.students, "Saving students"):
        yield step
        saved, added = _save_students(changes, schools, today_at)
        plan.refusals_restored += restore_refusals(added)
        _save_enrolments(saved, new_classes, today_at)
        log.record(by, log.Action.CHANGED, kinds.ROSTER_ENTRY, saved)
    if plan.changes_anything:
        log.record(by, log.Action.CHANGED, "roster import")


def _save_schools(plan: Plan) -> dict[str, int]:
    School.objects.bulk_create(School(name=name) for name in plan.new_schools)
    schools = {place_key(name): pk for pk, name in School.objects.order_by("-pk").values_list("pk", "name")}
    for name, roster_id in plan.roster.school_ids.items():
        School.objects.filter(pk=schools.get(place_key(name), 0)).update(roster_id=roster_id)
    return schools


def _save_staff(plan: Plan, by: User | None) -> dict[str, int]:
    """New staff have no password until they are invited, and no role but what teaching a class gives."""
    teachers = plan.roster.teachers
    User.objects.bulk_create(
        User(email=email, name=teachers[email].name or email.split("@")[0], password=make_password(None))
        for email in plan.new_staff
    )
    staff = {email.lower(): pk for pk, email in User.objects.values_list("pk", "email")}
    log_changes(by, ((staff[email], email, "added") for email in plan.new_staff))
    links = [
        RosterTeacher(user_id=staff[email], roster_id=teacher.roster_id)
        for email, teacher in teachers.items()
        if teacher.roster_id and email in staff
    ]
    RosterTeacher.objects.bulk_create(
        links, update_conflicts=True, unique_fields=["user"], update_fields=["roster_id"]
    )
    return staff


def _save_classes(
    changes: list[ClassChange], schools: dict[str, int], today_at: TodayAt
) -> dict[ClassChange, int]:
    new = {}
    for change in changes:
        details = {"name": change.name, "roster_id": change.roster_id, "is_active": not change.closed}
        closed_on = today_at(change.school) if change.closed else None
        if change.known is None:
            new[change] = SchoolClass(school_id=schools[place_key(change.school)], **details)
        elif change.closed or change.is_renamed or change.roster_id != change.known.roster_id:
            SchoolClass.objects.filter(pk=change.known.pk).update(closed_on=closed_on, **details)
            if change.closed:
                Enrolment.objects.filter(school_class=change.known.pk).end(closed_on)
    SchoolClass.objects.bulk_create(new.values())
    return {change: school_class.pk for change, school_class in new.items()}


def _class_id(change: ClassChange, new_classes: dict[ClassChange, int]) -> int:
    return change.known.pk if change.known else new_classes[change]


def _save_teachings(
    changes: list[ClassChange], new_classes: dict[ClassChange, int], staff: dict[str, int], by: User | None
) -> None:
    teachings, logged = [], []
    for change in changes:
        class_id = _class_id(change, new_classes)
        if leaving := [staff[email] for email in change.teachers_leaving]:
            Teaching.objects.filter(school_class=class_id, teacher__in=leaving).delete()
            logged += [(email, taken_away(change.name, change.school)) for email in change.teachers_leaving]
        staying = len(change.known.teachers) - len(leaving) if change.known else 0
        for position, email in enumerate(change.teachers_joining, staying):
            kind = Teaching.Kind.CO_TEACHER if position else Teaching.Kind.CLASS_TEACHER
            teachings.append(
                Teaching(school_class_id=class_id, teacher_id=staff[email], kind=kind, from_roster=True)
            )
            logged.append((email, given(kind, change.name, change.school)))
    Teaching.objects.bulk_create(teachings)
    log_changes(by, ((staff[email], email, what) for email, what in logged))


def _save_students(
    changes: Sequence[StudentChange], schools: dict[str, int], today_at: TodayAt
) -> tuple[dict[int, StudentChange], list[Student]]:
    """The changes that were saved, by student, and the students who are new."""
    # Locked, so that the write below cannot bring back someone who was erased since the plan was made.
    stored = Student.objects.filter(pk__in=[change.known.pk for change in changes if change.known])
    present = set(locked(stored).values_list("pk", flat=True))
    new, altered, saved, leaving = [], [], {}, defaultdict(list)
    for change in changes:
        school_id = schools[place_key(change.school)]
        if change.known is None:
            new.append((Student(school_id=school_id, **change.values), change))
        elif change.known.pk in present:
            saved[change.known.pk] = change
            if change.values or change.changes_school:
                details = {name: getattr(change.known, name) for name in STUDENT_DETAILS} | change.values
                if not details.pop("is_active"):
                    leaving[today_at(change.school)].append(change.known.pk)
                altered.append(Student(pk=change.known.pk, school_id=school_id, **details))
    # An upsert, because bulk_update builds a CASE for each field and row.
    fields = ["school", "left_on", *STUDENT_DETAILS]
    Student.objects.bulk_create(altered, update_conflicts=True, unique_fields=["id"], update_fields=fields)
    for day, pks in leaving.items():
        Student.objects.filter(pk__in=pks).leave(day)
    added = Student.objects.bulk_create(student for student, _ in new)
    return saved | {student.pk: change for student, change in new}, added


def _save_enrolments(
    saved: dict[int, StudentChange], new_classes: dict[ClassChange, int], today_at: TodayAt
) -> None:
    ending = {(pk, each.pk): today_at(each.school) for pk, change in saved.items() for each in change.leaves}
    current = Enrolment.objects.current().filter(student__in={pk for pk, _ in ending})
    ended = defaultdict(list)
    for pk, student, school_class in current.values_list("pk", "student", "school_class"):
        if day := ending.get((student, school_class)):
            ended[day].append(pk)
    for day, pks in ended.items():
        for _, some in batches(pks, ""):
            Enrolment.objects.filter(pk__in=some).end(day)
    Enrolment.objects.bulk_create(
        Enrolment(student_id=pk, school_class_id=_class_id(each, new_classes))
        for pk, change in saved.items()
        for each in change.joins
    )
