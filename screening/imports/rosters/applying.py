"""Writing a plan. The caller holds the roster's lock, and has seen that the plan's basis is unchanged.

On SQLite teachers' saves wait for all of this, so rows are written in bulk. On PostgreSQL they wait only
for their own student's row, so those are changed last.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache

from django.db import connection

from screening.access.scope import spared_leavers
from screening.audit import log
from screening.consent.recording import MOST_STUDENTS, record_consent
from screening.imports.rosters.applying_classes import ClassIds, save_classes, save_schools
from screening.imports.rosters.applying_families import save_families
from screening.imports.rosters.planning.plan import Kind, Plan, StudentChange
from screening.imports.rosters.progress import Step, Work, batches
from screening.imports.rosters.reading.roster import Stay
from screening.imports.rosters.stored import STUDENT_DETAILS, school_ids
from screening.models.accounts import User
from screening.models.bulk import insert_numbered, insert_rows, update_rows
from screening.models.schools import Enrolment, PlannedEnrolment, Student
from screening.schools.names import place_key
from screening.schools.returning import remembered_for, restore_refusals
from screening.schools.students import free_roster_id

# The date now at the school of that name.
TodayAt = Callable[[str], dt.date]
# Changes by the student's key.
Saved = dict[int, StudentChange]
_BLANK = dict.fromkeys(STUDENT_DETAILS, "") | {"birth_date": None, "is_active": True}


def find_refusals(plan: Plan) -> None:
    """Hashing every new student's details is slow, so it is done before the lock is taken."""
    schools = school_ids()
    new = (
        Student(pk=position, school_id=schools.get(place_key(change.school), 0), **change.values)
        for position, change in enumerate(plan.students)
        if change.known is None
    )
    plan.refused_before = {student.pk for student in remembered_for(new)}


def apply_plan(plan: Plan, by: User | None, today_at: TodayAt) -> Work[None]:
    today_at = cache(today_at)
    yield Step("Saving classes and teachers")
    schools = save_schools(plan)
    class_ids = save_classes(plan, schools, by, today_at)
    yield Step("Saving students")
    _free_ids(plan.students, schools)
    stored = {change.known.pk: change for change in plan.students if change.known}
    added = _add_students(plan, schools)
    relinked = {change.known.pk: change for change in plan.relinked_students if change.known}
    yield Step("Saving their classes")
    _save_enrolments(stored | added | relinked, class_ids, today_at)
    log.record(by, log.Action.CHANGED, log.Kind.ROSTER_ENTRY, [*stored, *added])
    if plan.changes_anything:
        log.record(by, log.Action.CHANGED, log.Kind.ROSTER_IMPORT)
    _record_consent(added, plan.consent_to_training, by)
    if connection.vendor == "postgresql":
        # Otherwise every new row's links are checked at the commit, with the students' rows held.
        connection.check_constraints()
    _update_students(stored, schools)
    save_families(stored | added)
    _mark_leavers(stored, today_at)
    _record_consent(stored, plan.consent_to_training, by)


def _free_ids(changes: list[StudentChange], schools: dict[str, int]) -> None:
    """Those that pass to another student, from one who takes a new ID or whom retention has spared."""
    moving = [each for each in changes if "roster_id" in each.values or each.changes_school]
    wanted = {(schools[place_key(each.school)], _value(each, "roster_id")) for each in moving}
    for school_id, roster_id in spared_leavers().exclude(roster_id="").values_list("school", "roster_id"):
        if (school_id, roster_id) in wanted:
            free_roster_id(Student(school_id=school_id, roster_id=roster_id))
    holders = (each.known for each in moving if each.known and each.known.roster_id)
    freed = [("", each.pk) for each in holders if (schools[place_key(each.school)], each.roster_id) in wanted]
    update_rows(Student, ["roster_id"], freed)


def _value(change: StudentChange, name: str) -> object:
    return change.values[name] if name in change.values else getattr(change.known, name, _BLANK[name])


def _add_students(plan: Plan, schools: dict[str, int]) -> Saved:
    new = {position: change for position, change in enumerate(plan.students) if change.known is None}
    if not new:
        return {}
    rows = [(schools[place_key(each.school)], *(_BLANK | each.values).values()) for each in new.values()]
    keys = dict(zip(new, insert_numbered(Student, ["school_id", *_BLANK], rows), strict=True))
    for _, some in batches([keys[position] for position in plan.refused_before], ""):
        plan.refusals_restored += restore_refusals(Student.objects.filter(pk__in=some))
    return {keys[position]: change for position, change in new.items()}


def _leaving_day(change: StudentChange, school: str, today_at: TodayAt) -> dt.date:
    day = change.values.get("left_on")
    return day if isinstance(day, dt.date) else today_at(school)


def _save_enrolments(saved: Saved, class_ids: ClassIds, today_at: TodayAt) -> None:
    ended: list[tuple[object, ...]] = []
    restated: list[tuple[object, ...]] = []
    joined: list[tuple[object, ...]] = []
    undated = Stay()
    for pk, change in saved.items():
        joined += [(pk, class_ids[each], *change.stays.get(each, undated)) for each in change.joins]
        if change.known:
            held, day = change.known.held, _leaving_day(change, change.known.school, today_at)
            ended += [(day, None, held[each].pk) for each in change.leaves]
            restated += [
                (*stay[1:], held[each.known].pk) for each, stay in change.stays.items() if each.known in held
            ]
    update_rows(Enrolment, ["ended_on", "ends_on"], ended)
    update_rows(Enrolment, ["ends_on", "roster_id"], restated)
    insert_rows(Enrolment, ["student_id", "school_class_id", "started_on", "ends_on", "roster_id"], joined)

    replanned = {pk: change for pk, change in saved.items() if change.planned is not None}
    for _, some in batches(
        [pk for pk, change in replanned.items() if change.known and change.known.planned], ""
    ):
        PlannedEnrolment.objects.filter(student__in=some).delete()
    planned = [
        (pk, class_ids[each], *stay)
        for pk, change in replanned.items()
        for each, stay in change.planned or ()
    ]
    insert_rows(PlannedEnrolment, ["student_id", "school_class_id", *Stay._fields], planned)


def _update_students(stored: Saved, schools: dict[str, int]) -> None:
    # Leavers and those with consent to record are among them, so that all rows are locked in one go.
    altered = {
        pk: change
        for pk, change in stored.items()
        if change.values or change.changes_school or change.kind is Kind.GONE or change.consent is not None
    }
    named = {name for change in altered.values() for name in change.values}
    if any(change.changes_school for change in altered.values()):
        named.add("roster_id")
    details = [name for name in STUDENT_DETAILS if name in named]

    def rows() -> Iterator[tuple[object, ...]]:
        for pk, change in altered.items():
            left_on = change.known.left_on if change.known and not _value(change, "is_active") else None
            yield schools[place_key(change.school)], left_on, *[_value(change, name) for name in details], pk

    update_rows(Student, ["school_id", "left_on", *details], list(rows()))


def _mark_leavers(stored: Saved, today_at: TodayAt) -> None:
    """Their enrolments are ended beforehand, as the plan shows them, so their rows are held only briefly."""
    by_day = defaultdict(list)
    for pk, change in stored.items():
        if change.kind is Kind.GONE:
            by_day[_leaving_day(change, change.school, today_at)].append(pk)
    for day, pks in by_day.items():
        for _, some in batches(pks, ""):
            Student.objects.filter(pk__in=some).leave(day)


def _record_consent(saved: Saved, to_training: bool, by: User | None) -> None:
    for answer in (False, True):
        students = [pk for pk, change in saved.items() if change.consent is answer]
        for start in range(0, len(students), MOST_STUDENTS):
            some = students[start : start + MOST_STUDENTS]
            asked = to_training or not answer
            record_consent(by, some, answer, answer and to_training, changed_minds=(), training_asked=asked)
