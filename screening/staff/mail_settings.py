"""An admin sets mail up. Whoever controls the mail server receives every link, so counsellors are told."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from screening.access.loopback import is_loopback
from screening.accounts import notices
from screening.audit import log
from screening.mail import outbox, server
from screening.models.accounts import User
from screening.models.mail import MailSettings, MailTest, Provider, QueuedMail, Security, Topic
from screening.models.schools import School
from screening.refusal import Refused, Stale

HOSTS = {Provider.GOOGLE: ("smtp.gmail.com", 587), Provider.MICROSOFT: ("smtp.office365.com", 587)}
# Where the secret is sent, and whose it is.
_GUARDED = ("provider", "host", "port", "security", "username", "tenant_id", "client_id")
_TEST_WAITS = timedelta(minutes=10)


def why_not_editable() -> str:
    if settings.DEMO:
        return "The demo sends no email, so you can look at these settings but not fill them in."
    if server.is_set_by_environment():
        return "Email is set on the server itself, in EMAIL_URL. Ask whoever runs the server to change it."
    return ""


@transaction.atomic
def save(by: User, version: int, provider: Provider, secret: str, **values: Any) -> None:
    """A blank `secret` keeps the stored one. A test message then goes to the admin."""
    stored, is_new = _locked()
    if not is_new and stored.version != version:
        raise Stale(
            "A colleague has just changed these settings. Save again to replace theirs.", stored.version
        )
    values = {"provider": provider, "tenant_id": "", "client_id": ""} | values
    if provider in HOSTS:
        host, port = HOSTS[provider]
        values |= {"host": host, "port": port, "security": Security.STARTTLS, "username": values["sender"]}
    changed = {name for name, value in values.items() if getattr(stored, name) != value}
    kept = None if changed.intersection(_GUARDED) else server.secret_of(stored)
    secret = _secret_for(values, secret or kept or "", is_new)
    if changed or secret != kept:
        MailSettings(
            pk=1, version=stored.version + 1, encrypted_secret=server.encrypt(secret), **values
        ).save()
        named = {"sender": values["sender"], "host": values["host"]}
        log.record(by, log.Action.CHANGED, log.Kind.MAIL_SET_UP if is_new else log.Kind.MAIL_CHANGED, **named)
        _tell_counsellors(
            by,
            f"set this site to send email as {values['sender']}, through {values['host']}. Whoever controls "
            "that mailbox or server can read the sign-in links and parents' links that are emailed",
        )
        QueuedMail.objects.release()
    send_test(by)


@transaction.atomic
def turn_off(by: User) -> None:
    stored, is_new = _locked()
    if is_new:
        raise Refused("Email is already off.")
    stored.delete()
    outbox.remove(QueuedMail.objects.waiting())
    MailTest.objects.all().delete()
    log.record(by, log.Action.CHANGED, log.Kind.MAIL_OFF, sender=stored.sender, host=stored.host)
    _tell_counsellors(by, "turned this site's email off, so changes of access are now shown only here")


@transaction.atomic
def send_test(by: User) -> None:
    """It goes the way of every other message, and if it gets through, a pause ends."""
    if not (current := server.current_server()):
        raise Refused("Email is not set up.")
    test, _ = MailTest.objects.select_for_update().get_or_create(pk=1)
    outbox.withdraw(MailTest.objects.all())
    test.to, test.digest, test.at = by.email, current.digest, timezone.now()
    body = "You asked Class Checklist for this test. It has arrived, so the site can send email.\n"
    outbox.queue_mails([(by.email, "Class Checklist: a test", body)], [test], _TEST_WAITS, topic=Topic.TEST)
    test.save()


def _locked() -> tuple[MailSettings, bool]:
    if reason := why_not_editable():
        raise Refused(reason)
    return MailSettings.objects.select_for_update().get_or_create(pk=1)


def _secret_for(values: dict[str, Any], secret: str, is_new: bool) -> str:
    if not values["username"]:
        return ""
    if not secret:
        name = "client secret" if values["tenant_id"] else "password"
        why = "" if is_new else " The stored one goes only to the server and account that it was typed for."
        raise Refused(f"Type the {name}.{why}")
    if values["security"] == Security.NONE and not is_loopback(values["host"]):
        raise Refused("A password is sent only with encryption. Choose STARTTLS or TLS.")
    return secret


def _tell_counsellors(by: User, deed: str) -> None:
    notices.tell(notices.counsellors_at(School.objects.all()), by, by, deed)
