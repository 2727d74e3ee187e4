"""Keeping parents' email addresses. The caller has checked that the user is an admin."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from screening.audit import log
from screening.jobs import held
from screening.mail.families import take_back
from screening.models.accounts import User
from screening.models.consent import ConsentLetter
from screening.models.families import ParentAddress, ParentEmail
from screening.models.schools import School, Student
from screening.models.second_look import ParentLink
from screening.refusal import Refused
from screening.schools.locks import lock_roster

State = ParentAddress.State
MOST_FOR_A_STUDENT = 8


def in_use() -> QuerySet[ParentAddress]:
    return ParentAddress.objects.exclude(state=State.STOPPED)


@transaction.atomic
def set_storing(by: User, school: School, stores: bool) -> None:
    lock_roster()
    if not School.objects.filter(pk=school.pk, stores_addresses=not stores).update(stores_addresses=stores):
        return
    if not stores:
        delete_where_not_stored()
        # A file that is waiting to be imported may hold some.
        held.discard_all()
    what = log.Kind.ADDRESSES_ON if stores else log.Kind.ADDRESSES_OFF
    log.record(by, log.Action.CHANGED, what, school=school.name)


def delete_where_not_stored(student_ids: Collection[int] | None = None) -> None:
    """Also for students who have moved to such a school. The record of each email holds its address too."""
    whose: dict[str, object] = {"student__school__stores_addresses": False}
    if student_ids is not None:
        whose["student__in"] = student_ids
    emails = ParentEmail.objects.filter(**whose)
    take_back(emails)
    emails.delete()
    ParentAddress.objects.filter(**whose).delete()


def take_back_from_former_addresses() -> None:
    """Their links end too: the address may have been a slip, or someone's who should no longer answer."""
    current = in_use().filter(student=OuterRef("student"), address=OuterRef("to"))
    former, now = ParentEmail.objects.filter(~Exists(current)), timezone.now()
    take_back(former)
    ConsentLetter.objects.filter(email__in=former, cancelled_at=None).update(cancelled_at=now)
    ParentLink.objects.filter(invitation__email__in=former, expires_at__gt=now).update(expires_at=now)


@transaction.atomic
def add_address(by: User, student: Student, address: str) -> None:
    """One that a roster gave, or that was stopped, becomes the office's own."""
    lock_roster()
    if not Student.objects.filter(pk=student.pk, school__stores_addresses=True).exists():
        raise Refused("This student's school does not store parents' email addresses.")
    address = address.lower()
    if in_use().filter(student=student).exclude(address=address).count() >= MOST_FOR_A_STUDENT:
        raise Refused(f"A student can have {MOST_FOR_A_STUDENT} addresses. Stop using one first.")
    student.parent_addresses.update_or_create(address=address, defaults={"state": State.TYPED})
    log.record(by, log.Action.CHANGED, log.Kind.PARENT_ADDRESSES, [student.pk])


@transaction.atomic
def stop_using(by: User, stored: ParentAddress, delete: bool = False) -> None:
    """A deleted address comes back if a roster gives it, and a stopped one does not."""
    lock_roster()
    row = ParentAddress.objects.filter(pk=stored.pk)
    if row.delete()[0] if delete else row.update(state=State.STOPPED):
        take_back_from_former_addresses()
        log.record(by, log.Action.CHANGED, log.Kind.PARENT_ADDRESSES, [stored.student_id])


def join_addresses(kept: Student, other: Student) -> None:
    """Before a merge. What the office decided about an address that both have outranks a roster."""
    own = {each.address: each for each in kept.parent_addresses.all()}
    for twin in other.parent_addresses.filter(address__in=own):
        min(twin, own[twin.address], key=lambda each: State.values.index(each.state)).delete()
