"""Who teaches which class."""

from collections.abc import Iterable

from django.db import transaction

from screening.accounts import notices
from screening.accounts.changes import Change, log_changes
from screening.accounts.standing import lock_current
from screening.models.accounts import User
from screening.models.log_kinds import Kind
from screening.models.schools import SchoolClass, Teaching
from screening.refusal import Refused
from screening.schools.locks import lock_roster


@transaction.atomic
def assign(by: User, person: User, classes: Iterable[SchoolClass], kind: str) -> None:
    """Give a person classes, or change how they teach ones that they have."""
    lock_roster()
    person = lock_current(person)
    for school_class in classes:
        if not SchoolClass.objects.filter(pk=school_class.pk, is_active=True).exists():
            raise Refused("This class is closed.")
        # An admin's word replaces the days that a roster gave.
        person.planned_teachings.filter(school_class=school_class).delete()
        details = {"kind": kind, "ends_on": None}
        _, is_new = person.teachings.update_or_create(school_class=school_class, defaults=details)
        if is_new and person == by:
            tell_of_own_classes(by, [school_class])
        log_changes(by, [(person.pk, person.email, given(kind, school_class.name, school_class.school.name))])


def tell_of_own_classes(admin: User, classes: Iterable[SchoolClass]) -> None:
    """Counsellors hear of it when an admin gives themselves a way to children's checklists."""
    for school_class in classes:
        deed = f"made PERSON a teacher of {school_class.name}, {school_class.school.name}"
        notices.tell(notices.counsellors_at([school_class.school]), admin, admin, deed)


@transaction.atomic
def unassign(by: User, person: User, school_class: SchoolClass) -> None:
    lock_roster()
    planned = person.planned_teachings.filter(school_class=school_class).delete()[0]
    if person.teachings.filter(school_class=school_class).delete()[0] or planned:
        log_changes(by, [(person.pk, person.email, taken_away(school_class.name, school_class.school.name))])


def given(kind: str, class_name: str, school_name: str) -> Change:
    """The log's entry, which a roster import uses too."""
    return Kind[Teaching.Kind(kind).name], {"class_name": class_name, "school": school_name}


def taken_away(class_name: str, school_name: str) -> Change:
    return Kind.NOT_TEACHER, {"class_name": class_name, "school": school_name}
