"""Emailing the consent link, and a reminder of it. The caller has checked that the user is an admin."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from screening.audit import log
from screening.consent.letters import make_letters
from screening.mail.families import queue_links
from screening.models.accounts import User
from screening.models.families import ParentAddress, ParentEmail
from screening.models.mail import UNDELIVERED
from screening.models.schools import Student
from screening.schools.locks import lock_roster
from screening.schools.parent_addresses import in_use

Kind = ParentEmail.Kind
# How long after an email the same address is left alone: by the link to everyone, by a reminder, and by
# the link for one student.
A_HALF_YEAR, A_DAY, A_MOMENT = timedelta(days=183), timedelta(hours=20), timedelta(minutes=10)


def consent_emails() -> QuerySet[ParentEmail]:
    """All that an admin may know of."""
    return ParentEmail.objects.filter(kind__in=[Kind.CONSENT, Kind.REMINDER])


def due_the_link(students: QuerySet[Student], since: timedelta = A_HALF_YEAR) -> QuerySet[ParentAddress]:
    """An email that failed is due again."""
    lately = consent_emails().filter(
        student=OuterRef("student"),
        to=OuterRef("address"),
        queued_at__gt=timezone.now() - since,
        letter__cancelled_at=None,
        letter__school=OuterRef("student__school"),
    )
    reachable = in_use().filter(student__in=students.filter(is_active=True, school__stores_addresses=True))
    return reachable.exclude(Exists(lately.exclude(UNDELIVERED)))


def due_a_reminder(students: QuerySet[Student]) -> QuerySet[ParentAddress]:
    return due_the_link(students.filter(screening_consent=None), A_DAY)


@transaction.atomic
def email_links(by: User, due: QuerySet[ParentAddress], kind: str) -> int:
    """Gives how many were queued. `due` is read under the lock, so two clicks or two admins send once."""
    lock_roster()
    addresses = list(due.select_related("student__school"))
    if not addresses:
        return 0
    # Each has a link of its own, so that one can be cancelled, and one parent cannot undo another's "no".
    letters = make_letters(by, [(each.student, None) for each in addresses])
    queue_links(
        [
            (ParentEmail(student=each.student, kind=kind, to=each.address, letter=new.row, by=by), new.link)
            for each, new in zip(addresses, letters, strict=True)
        ]
    )
    log.record(by, log.Action.CHANGED, log.Kind.CONSENT_EMAIL, {each.student_id for each in addresses})
    return len(addresses)
