"""Writing a plan's schools, staff, classes and teaching."""

import datetime as dt
from collections import defaultdict
from collections.abc import Callable

from django.contrib.auth.hashers import make_password

from screening.accounts.changes import log_changes
from screening.audit import log
from screening.imports.rosters.planning.plan import ClassChange, Plan
from screening.imports.rosters.progress import batches
from screening.imports.rosters.reading.roster import Stay
from screening.imports.rosters.stored import school_ids
from screening.models.accounts import User
from screening.models.bulk import insert_numbered, insert_rows, update_rows
from screening.models.rosters import RosterTeacher
from screening.models.schools import PlannedTeaching, School, SchoolClass, Teaching, Term
from screening.schools.names import place_key
from screening.staff.teaching import given, taken_away, tell_of_own_classes

_CLASS_COLUMNS = ["name", "roster_id", "is_active", "starts_on", "ends_on", "term_ids"]


class ClassIds(dict[ClassChange, int]):
    """The keys of new classes. Any other has its stored one."""

    def __missing__(self, change: ClassChange) -> int:
        if change.known is None:
            raise KeyError(change)
        self[change] = change.known.pk
        return change.known.pk


def save_schools(plan: Plan) -> dict[str, int]:
    School.objects.bulk_create(School(name=name) for name in plan.new_schools)
    schools = school_ids()
    linked = [
        (roster_id, schools.get(place_key(name), 0)) for name, roster_id in plan.roster.school_ids.items()
    ]
    update_rows(School, ["roster_id"], linked)
    Term.objects.bulk_create(
        (Term(**term._asdict()) for term in plan.roster.terms.values()),
        update_conflicts=True,
        unique_fields=["roster_id"],
        update_fields=["starts_on", "ends_on"],
    )
    return schools


def save_classes(
    plan: Plan, schools: dict[str, int], by: User | None, today_at: Callable[[str], dt.date]
) -> ClassIds:
    changes = plan.classes + plan.relinked_classes
    closing, altered, new = defaultdict(list), [], {}
    for change in changes:
        row = (change.name, change.roster_id, not change.term.starts_on, *change.term)
        if change.known is None:
            new[change] = (*row, schools[place_key(change.school)])
        elif change.closed:
            closing[today_at(change.school)].append(change.known.pk)
        else:
            altered.append((*row, change.known.pk))
    for day, pks in closing.items():
        for _, some in batches(pks, ""):
            SchoolClass.objects.filter(pk__in=some).close(day)
    update_rows(SchoolClass, _CLASS_COLUMNS, altered)
    keys = insert_numbered(SchoolClass, [*_CLASS_COLUMNS, "school_id"], new.values())
    class_ids = ClassIds(zip(new, keys, strict=True))
    _save_teachings(changes, class_ids, _save_staff(plan, by), by)
    if by:
        own = by.email.lower()
        gained = [class_ids[each] for each in plan.classes if _gives_more_access(each, own)]
        tell_of_own_classes(by, SchoolClass.objects.filter(pk__in=gained).select_related("school"))
    return class_ids


def _gives_more_access(change: ClassChange, email: str) -> bool:
    before = dict(change.known.planned) if change.known else {}
    return email in change.teachers_joining or (email in dict(change.planned or ()) and email not in before)


def _save_staff(plan: Plan, by: User | None) -> dict[str, int]:
    """New staff have no password until they are invited, and no role but what teaching a class gives."""
    teachers = plan.roster.teachers
    new = [(email, teachers[email].name or email.split("@")[0]) for email in plan.new_staff]
    insert_rows(User, ["email", "name"], new, password=make_password(None))
    staff = {email.lower(): pk for pk, email in User.objects.values_list("pk", "email")}
    log_changes(by, ((staff[email], email, log.Kind.ADDED) for email in plan.new_staff))
    linked = set(RosterTeacher.objects.values_list("user", "roster_id"))
    links = [
        RosterTeacher(user_id=staff[email], roster_id=teacher.roster_id)
        for email, teacher in teachers.items()
        if teacher.roster_id and email in staff and (staff[email], teacher.roster_id) not in linked
    ]
    RosterTeacher.objects.bulk_create(
        links, update_conflicts=True, unique_fields=["user"], update_fields=["roster_id"]
    )
    return staff


def _save_teachings(
    changes: list[ClassChange], class_ids: ClassIds, staff: dict[str, int], by: User | None
) -> None:
    ended, joined, restated, logged = [], [], [], []
    for change in changes:
        held = change.known.held if change.known else {}
        for email in change.teachers_leaving:
            ended.append(held[email].pk)
            logged.append((email, taken_away(change.name, change.school)))
        restated += [(*stay[1:], held[email].pk) for email, stay in change.stays.items() if email in held]
        for position, email in enumerate(change.teachers_joining, len(held) - len(change.teachers_leaving)):
            kind = Teaching.Kind.CO_TEACHER if position else Teaching.Kind.CLASS_TEACHER
            joined.append((class_ids[change], staff[email], kind.value, *change.stays.get(email, Stay())[1:]))
            logged.append((email, given(kind, change.name, change.school)))
    for _, some in batches(ended, ""):
        Teaching.objects.filter(pk__in=some).delete()
    update_rows(Teaching, ["ends_on", "roster_id"], restated)
    columns = ["school_class_id", "teacher_id", "kind", "ends_on", "roster_id"]
    insert_rows(Teaching, columns, joined, from_roster=True)
    log_changes(by, ((staff[email], email, what) for email, what in logged))

    replanned = {class_ids[change]: change.planned for change in changes if change.planned is not None}
    for _, some in batches(list(replanned), ""):
        PlannedTeaching.objects.filter(school_class__in=some).delete()
    planned = [(pk, staff[email], *stay) for pk, stays in replanned.items() for email, stay in stays]
    insert_rows(PlannedTeaching, ["school_class_id", "teacher_id", *Stay._fields], planned)
