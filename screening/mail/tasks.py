"""Delivering the outbox. A worker that dies between sending and deleting sends that message twice."""

import logging
import smtplib
import time
from datetime import timedelta

from celery import shared_task
from cryptography.fernet import InvalidToken
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone

from screening.mail.outbox import body_of, note_delivery, remove
from screening.models.mail import Delivery, QueuedMail

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=2)
# The embedded worker runs one task at a time, so a long outbox must not hold it.
_SECONDS_A_TURN = 20


@shared_task
def deliver_mail() -> None:
    expired = QueuedMail.objects.filter(expires_at__lte=timezone.now())
    if expired.exists():
        logger.error("%d emails expired before the mail server took them.", remove(expired))
    message = _claim_next()
    if message is None:
        return
    stop_at = time.monotonic() + _SECONDS_A_TURN
    try:
        with get_connection() as connection:
            while message:
                _deliver(message, connection)
                message = _claim_next() if time.monotonic() < stop_at else None
    except OSError as error:
        logger.warning("Email will be tried again: %s", error)
        if isinstance(error, smtplib.SMTPResponseException):
            # It turned down the password or the sender's address, and so every message.
            note_delivery(QueuedMail.objects.all(), Delivery.REFUSED)
        # Each attempt on a silent server costs a time-out, so the rest wait too.
        now = timezone.now()
        QueuedMail.objects.filter(due_at__lte=now).update(due_at=now + RETRY_AFTER)


def _claim_next() -> QueuedMail | None:
    """Putting a message off is both this worker's claim on it and its retry."""
    now = timezone.now()
    due = QueuedMail.objects.filter(due_at__lte=now)
    while message := due.order_by("due_at", "pk").first():
        if due.filter(pk=message.pk).update(due_at=now + RETRY_AFTER):
            return message
    return None


def _deliver(message: QueuedMail, connection: BaseEmailBackend) -> None:
    """One bad message holds up no other. The server's reply may quote an address, so it is not logged."""
    stored = QueuedMail.objects.filter(pk=message.pk)
    try:
        EmailMessage(message.subject, body_of(message), to=[message.to], connection=connection).send()
    except InvalidToken:
        logger.error("Email %d was not sent, because the secret key has changed.", message.pk)
        remove(stored)
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
        logger.warning(
            "Email %d was refused (%s), and will be tried again.", message.pk, type(error).__name__
        )
        note_delivery(stored, Delivery.REFUSED)
    else:
        remove(stored, Delivery.SENT)
