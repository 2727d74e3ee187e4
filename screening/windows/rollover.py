"""Starting a new school year.

Every class closes and new ones take their place. A checklist belongs to its class, so each student
keeps their history, and no teacher of the new year can reach it.
"""

import re
from collections.abc import Mapping
from enum import Enum

from django.db import transaction

from screening.accounts.models import User
from screening.audit import kinds, log
from screening.refusal import Refused
from screening.schools.classes import close_classes
from screening.schools.listing import current_enrolments
from screening.schools.locks import lock_roster
from screening.schools.models import Enrolment, School, SchoolClass, Student, Teaching
from screening.windows.models import open_windows


class Fate(Enum):
    LEAVE = "leave"
    UNPLACED = "unplaced"


_YEAR_NUMBER = re.compile(r"(?<!\d)\d{1,2}(?!\d)")
_BEFORE_YEAR_ONE = {"k", "kg", "kindergarten", "r", "reception"}


def one_year_on(name: str) -> str | None:
    """ "3A" gives "4A" and "Grade 09" gives "Grade 10". None unless the name holds just one such number."""
    if name.casefold() in _BEFORE_YEAR_ONE:
        return "1"
    if len(_YEAR_NUMBER.findall(name)) != 1:
        return None
    return _YEAR_NUMBER.sub(lambda number: str(int(number[0]) + 1).zfill(len(number[0])), name)


@transaction.atomic
def start_new_year(
    by: User, school: School, plan: Mapping[int, str | Fate], keep_classes: bool, advance_year_groups: bool
) -> None:
    """`plan` gives, for the id of each current class, the name of its students' next class or their fate.

    With `keep_classes`, each class starts again under its name with its teachers. A student who is in
    several classes leaves only if none of them moves up.
    """
    lock_roster()
    old_classes = list(school.classes.filter(is_active=True))
    if not old_classes or {each.pk for each in old_classes} != set(plan):
        raise Refused("The school's classes have changed since this page was opened. Check them again.")
    if window := open_windows().filter(school=school).first():
        raise Refused(f"“{window.name}” is still open. Close it before you start a new year.")

    places = list(
        current_enrolments().filter(school_class__in=old_classes).values_list("student", "school_class")
    )
    close_classes(by, school.classes.all())
    successors = _start_again(old_classes) if keep_classes else {}
    named = {each.name.casefold(): each for each in successors.values()}
    for name in plan.values():
        if isinstance(name, str) and name.casefold() not in named:
            named[name.casefold()] = SchoolClass.objects.create(school=school, name=name)

    today = school.today()
    moves = {(student, named[to.casefold()]) for student, old in places if isinstance(to := plan[old], str)}
    Enrolment.objects.bulk_create(
        Enrolment(student_id=student, school_class=new, started_on=today) for student, new in moves
    )
    leavers = {student for student, old in places if plan[old] is Fate.LEAVE} - {
        student for student, _ in moves
    }
    everyone = list(school.students.filter(is_active=True).values_list("pk", flat=True))
    Student.objects.filter(pk__in=leavers).update(is_active=False, left_on=today)
    if advance_year_groups:
        _advance_year_groups(school)
    _carry_windows_over(school, old_classes, successors)
    log.record(by, log.Action.CHANGED, kinds.ROSTER_ENTRY, everyone)
    log.record(by, log.Action.CHANGED, f"new school year: {school.name}")


def _start_again(old_classes: list[SchoolClass]) -> dict[int, SchoolClass]:
    successors = {
        old.pk: SchoolClass(school_id=old.school_id, name=old.name, roster_id=old.roster_id)
        for old in old_classes
    }
    SchoolClass.objects.bulk_create(successors.values())
    Teaching.objects.bulk_create(
        Teaching(
            teacher_id=old.teacher_id,
            school_class=successors[old.school_class_id],
            kind=old.kind,
            from_roster=old.from_roster,
        )
        for old in Teaching.objects.filter(school_class__in=old_classes, teacher__is_active=True)
    )
    return successors


def _advance_year_groups(school: School) -> None:
    staying = school.students.filter(is_active=True)
    members: dict[str, list[int]] = {}
    for student, year_group in staying.values_list("pk", "year_group"):
        members.setdefault(year_group, []).append(student)
    for year_group, students in members.items():
        if following := one_year_on(year_group):
            staying.filter(pk__in=students).update(year_group=following[:30])


def _carry_windows_over(
    school: School, old_classes: list[SchoolClass], successors: dict[int, SchoolClass]
) -> None:
    """Past windows stay with the old classes, and those still to come pass to the new."""
    for window in school.windows.all():
        if window.is_upcoming:
            chosen = window.chosen_classes.all()
            window.chosen_classes.set([successors[each.pk] for each in chosen if each.pk in successors])
        elif window.every_class:
            window.every_class = False
            window.save(update_fields=["every_class"])
            window.chosen_classes.add(*old_classes)
