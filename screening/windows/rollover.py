"""Starting a new school year.

Every class closes and new ones take their place. A checklist belongs to its class, so each student
keeps their history, and no teacher of the new year can reach it.
"""

from collections.abc import Collection, Mapping
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Max
from django.utils.formats import date_format

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
from screening.models.windows import Window, YearStart
from screening.refusal import Refused
from screening.schools.classes import close_classes
from screening.schools.locks import lock_roster
from screening.schools.names import place_key
from screening.windows.year_plan import Fate, YearPlan, one_year_on

# Longer than any summer holiday, and short enough for a school that started its last year late.
SHORTEST_YEAR = timedelta(days=120)
# Under a half, since the youngest class is new and has moved from nowhere.
_MANY_MOVED = 1 / 3


def why_too_soon(school: School) -> str:
    """Empty unless starting a year now would repeat the last start."""
    last = YearStart.objects.filter(school=school, day__gt=school.today() - SHORTEST_YEAR).first()
    if last is None:
        return ""
    return (
        f"{last.by.name} already started the new year on {date_format(last.day)}. So that nobody moves up "
        f"twice, the next can start from {date_format(last.day + SHORTEST_YEAR)}."
    )


def sign_of_moving_up(school: School) -> str:
    """Empty unless many students have changed class lately, as they do when next year's roster comes first.

    The admin has the last word, since a new term's timetable looks the same.
    """
    placed = Enrolment.objects.attended().filter(school_class__school=school).values("student")
    lately = Enrolment.objects.filter(
        school_class__school=school, student__in=placed, ended_on__gt=school.today() - SHORTEST_YEAR
    ).aggregate(students=Count("student", distinct=True), day=Max("ended_on"))
    if lately["students"] <= _MANY_MOVED * placed.distinct().count():
        return ""
    return (
        f"{lately['students']:,} of this school's students have changed class lately, the last on "
        f"{date_format(lately['day'])}. If that was the new year's roster, there is nothing to do here: "
        "going on would move them up a second time."
    )


def check_may_start(school: School) -> None:
    if reason := why_too_soon(school):
        raise Refused(reason)
    if window := Window.objects.open().filter(school=school).first():
        raise Refused(f"“{window.name}” is still open. Close it before you start a new year.")


@transaction.atomic
def start_new_year(
    by: User,
    school: School,
    plan: Mapping[int, str | Fate],
    keep_classes: bool,
    advance_year_groups: bool,
    staying: Collection[int] | None = None,
    previewed: str | None = None,
) -> None:
    """With `keep_classes`, each class starts again under its name with its teachers.

    `staying` says which of the plan's torn students stay, and `previewed` is the digest that was shown.
    """
    lock_roster()
    check_may_start(school)
    year = YearPlan(school, plan, keep_classes, advance_year_groups)
    if previewed not in (None, year.digest):
        raise Refused("Your choices or the class lists have changed since you saw them. Check them again.")
    leavers = year.in_leaving_class - (year.likely_to_stay if staying is None else year.torn & set(staying))
    old_classes = [step.school_class for step in year.steps.values()]

    close_classes(by, school.classes.all())
    successors = _start_again(old_classes) if keep_classes else {}
    named = {place_key(each.name): each for each in successors.values()}
    for step in year.steps.values():
        if step.next_class and place_key(step.next_class) not in named:
            named[place_key(step.next_class)] = school.classes.create(name=step.next_class)

    today = school.today()
    moves = {
        (student, named[place_key(step.next_class)])
        for student, steps in year.steps_of.items()
        for step in steps
        if step.next_class and student not in leavers
    }
    Enrolment.objects.bulk_create(
        Enrolment(student_id=student, school_class=new, started_on=today) for student, new in moves
    )
    everyone = list(school.students.filter(is_active=True).values_list("pk", flat=True))
    Student.objects.filter(pk__in=leavers).leave(today)
    if advance_year_groups:
        _advance_year_groups(school)
    namesakes = {old.pk: named[key] for old in old_classes if (key := place_key(old.name)) in named}
    _carry_windows_over(school, old_classes, namesakes | successors)
    YearStart.objects.create(school=school, by=by, day=today)
    log.record(by, log.Action.CHANGED, log.Kind.ROSTER_ENTRY, everyone)
    log.record(by, log.Action.CHANGED, log.Kind.NEW_YEAR, school=school.name)


def _start_again(old_classes: list[SchoolClass]) -> dict[int, SchoolClass]:
    successors = {
        old.pk: SchoolClass(school_id=old.school_id, name=old.name, roster_id=old.roster_id)
        for old in old_classes
    }
    SchoolClass.objects.bulk_create(successors.values())
    # Even a teacher who was added by hand is only last year's guess, which the next roster may overrule.
    Teaching.objects.bulk_create(
        Teaching(
            teacher_id=old.teacher_id,
            school_class=successors[old.school_class_id],
            kind=old.kind,
            from_roster=True,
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
