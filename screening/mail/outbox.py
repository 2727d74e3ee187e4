"""Queueing email. A message is part of the caller's transaction, and is sent only if that commits."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import timedelta

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from screening.access.ciphers import cipher_for
from screening.jobs.sending import send_on_commit
from screening.mail.server import mail_is_set_up
from screening.models.mail import Delivery, Emailed, QueuedMail, Topic

KEPT_FOR = timedelta(days=3)
_PURPOSE = "queued mail"
# To, subject and body. A message never names a child.
Message = tuple[str, str, str]


def queue_mail(to: str, subject: str, body: str) -> bool:
    """False, with nothing queued, when no mail server is set."""
    return queue_mails([(to, subject, body)])


def queue_mails(
    messages: Iterable[Message],
    followed_by: Sequence[Emailed] = (),
    useful_for: timedelta = KEPT_FOR,
    is_secret: bool = False,
    topic: Topic = Topic.PRIVATE,
) -> bool:
    """`followed_by` has a record for each message, which the caller then saves."""
    if not mail_is_set_up():
        return False
    expires_at = timezone.now() + min(useful_for, KEPT_FOR)
    cipher = cipher_for(_PURPOSE)
    queued = QueuedMail.objects.bulk_create(
        QueuedMail(
            to=to,
            subject=" ".join(subject.split()),
            body=cipher.encrypt(body.encode()).decode() if is_secret else body,
            is_secret=is_secret,
            expires_at=expires_at,
            topic=topic,
        )
        for to, subject, body in messages
    )
    for record, mail in zip(followed_by, queued, strict=False):
        record.mail, record.delivery = mail, Delivery.WAITING
    send_on_commit("screening.mail.tasks.deliver_mail")
    return True


def body_of(mail: QueuedMail) -> str:
    """Raises InvalidToken if the secret key has been replaced since."""
    return cipher_for(_PURPOSE).decrypt(mail.body).decode() if mail.is_secret else mail.body


def re_encrypt_waiting_mail(*old_keys: str) -> None:
    cipher = cipher_for(_PURPOSE, *old_keys)
    waiting = list(QueuedMail.objects.filter(is_secret=True).select_for_update())
    for mail in waiting:
        with suppress(InvalidToken):
            mail.body = cipher.rotate(mail.body).decode()
    QueuedMail.objects.bulk_update(waiting, ["body"], batch_size=500)


def note_delivery(mails: QuerySet[QueuedMail], delivery: Delivery) -> None:
    for model in apps.get_models():
        if issubclass(model, Emailed):
            model._default_manager.filter(mail__in=mails).exclude(delivery=Delivery.UNSURE).update(
                delivery=delivery
            )


@transaction.atomic
def remove(mails: QuerySet[QueuedMail], delivery: Delivery = Delivery.DROPPED) -> int:
    """Takes messages out of the outbox, and gives how many."""
    note_delivery(mails, delivery)
    return mails.delete()[0]


def withdraw(records: QuerySet) -> None:
    """Sends no more of the emails that these `Emailed` records are waiting on."""
    remove(QueuedMail.objects.filter(pk__in=records.values("mail")))
