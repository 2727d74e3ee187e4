"""Delivering the outbox. A worker that dies between sending and deleting sends that message twice."""

import logging
import time
from datetime import datetime, timedelta

from celery import shared_task
from cryptography.fernet import InvalidToken
from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.utils import timezone

from screening.access.address import is_guessed
from screening.mail import smtp
from screening.mail.failure import Failure
from screening.mail.outbox import body_of, note_delivery, remove
from screening.mail.server import Server, current_server
from screening.mail.status import state_of
from screening.models.backups import BackupPlan
from screening.models.mail import TO_STAFF, Delivery, MailState, QueuedMail, Topic
from screening.models.mail_faults import OF_ONE_MESSAGE, Fault

logger = logging.getLogger(__name__)

FAILURES_KEPT_FOR = timedelta(days=14)
_SHORTEST_WAIT, _LONGEST_WAIT = timedelta(minutes=2), timedelta(minutes=30)
# Longer than the slowest conversation, so that no other worker sends the same message meanwhile.
_CLAIMED_FOR = timedelta(minutes=10)
# The embedded worker runs one task at a time, so a long outbox must not hold it.
_SECONDS_A_TURN = 20


@shared_task
def deliver_mail() -> None:
    _clear_out()
    server = current_server()
    if not server or BackupPlan.may_be_practice_copy() or not (message := _claim_next(server)):
        return
    stop_at = time.monotonic() + _SECONDS_A_TURN
    try:
        if is_guessed():
            raise Failure(Fault.NO_SITE_ADDRESS)
        with smtp.connected(server) as conversation:
            while message:
                _deliver(message, conversation, server)
                message = _claim_next(server) if time.monotonic() < stop_at else None
    except Failure as failure:
        assert message
        _hold_everything(message, failure, server)


def _clear_out() -> None:
    now = timezone.now()
    expired = QueuedMail.objects.waiting().filter(expires_at__lte=now)
    if expired.exists():
        with transaction.atomic():
            expired.exclude(fault=Fault.DEFERRED).update(fault=Fault.EXPIRED, reply="")
            count = _give_up(expired, Delivery.DROPPED)
        logger.error("%d emails expired before the mail server took them.", count)
    old = QueuedMail.objects.filter(failed_at__lte=now - FAILURES_KEPT_FOR)
    if old.exists():
        old.delete()


def _claim_next(server: Server) -> QueuedMail | None:
    """A test goes first, and is the only message that goes while sending is paused."""
    now = timezone.now()
    due = QueuedMail.objects.waiting().filter(due_at__lte=now)
    if state_of(server).is_paused:
        due = due.filter(topic=Topic.TEST)
    while message := due.order_by(Case(When(topic=Topic.TEST, then=0), default=1), "due_at", "pk").first():
        # Asked after the message is found, so that a test of new settings never goes by the old.
        if current_server() != server:
            return None
        if due.filter(pk=message.pk).update(due_at=now + _CLAIMED_FOR, is_held=False):
            return message
    return None


def _deliver(message: QueuedMail, conversation: smtp.Conversation, server: Server) -> None:
    """One bad message holds up no other."""
    try:
        conversation.send(message.to, message.subject, body_of(message))
    except InvalidToken:
        _settle(message, Failure(Fault.KEY_CHANGED))
    except Failure as failure:
        if failure.fault not in OF_ONE_MESSAGE:
            raise
        _settle(message, failure)
        _note_state(server)
    else:
        remove(QueuedMail.objects.filter(pk=message.pk), Delivery.SENT)
        _note_state(server, sent_at=timezone.now())


@transaction.atomic
def _settle(message: QueuedMail, failure: Failure) -> None:
    """What becomes of the message that met a failure. A test is tried only once."""
    stored, fault = QueuedMail.objects.waiting().filter(pk=message.pk), failure.fault
    logger.warning("Email %d did not go: %s", message.pk, fault.label)
    stored.update(fault=fault, reply=failure.reply)
    if fault == Fault.UNCONFIRMED:
        _give_up(stored, Delivery.UNSURE)
    elif fault in (Fault.NO_MAILBOX, Fault.REJECTED):
        _give_up(stored, Delivery.REFUSED)
    elif fault == Fault.KEY_CHANGED or message.topic == Topic.TEST:
        _give_up(stored, Delivery.DROPPED)
    else:
        stored.update(due_at=_next_try(message.queued_at), is_held=fault != Fault.DEFERRED)


@transaction.atomic
def _hold_everything(message: QueuedMail, failure: Failure, server: Server) -> None:
    """Each attempt on a silent server costs a time-out, so the rest wait too."""
    _settle(message, failure)
    if current_server() != server:
        QueuedMail.objects.release()
        return
    now = timezone.now()
    since = state_of(server).failing_since or now
    _note_state(server, fault=failure.fault, reply=failure.reply, failing_since=since)
    rest = QueuedMail.objects.waiting().filter(due_at__lte=now).exclude(topic=Topic.TEST)
    rest.update(due_at=_next_try(since), is_held=True)


def _note_state(server: Server, **news: object) -> None:
    """Without a fault, the server works, and what was held for it may go."""
    before = state_of(server)
    fields = {"digest": server.digest, "sent_at": before.sent_at, "fault": "", "reply": ""}
    MailState.objects.update_or_create(pk=1, defaults=fields | {"failing_since": None} | news)
    if before.fault and "fault" not in news:
        QueuedMail.objects.release()


def _give_up(mails: QuerySet[QueuedMail], delivery: Delivery) -> int:
    """Only the reason stays, and the address of a member of staff."""
    note_delivery(mails, delivery)
    mails.exclude(topic__in=TO_STAFF).update(to="")
    return mails.update(failed_at=timezone.now(), subject="", body="", is_secret=False)


def _next_try(failing_since: datetime) -> datetime:
    """As long again as the trouble has lasted, within limits."""
    now = timezone.now()
    return now + min(max(now - failing_since, _SHORTEST_WAIT), _LONGEST_WAIT)
