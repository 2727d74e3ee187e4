from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.translation import gettext_noop

from screening.models.mail_faults import PAUSING, Faulted


class Topic(models.TextChoices):
    """What an admin is told that a message is about."""

    # Any message that may follow from a case.
    PRIVATE = "", "Other email"
    CONSENT = "consent", "Consent email to a family"
    SIGN_IN = "sign_in", "Invitation or password reset"
    REMINDER = "reminder", "Reminder to finish a checklist"
    ACCESS = "access", "Notice of a change of access"
    TEST = "test", "Test"


# Admins see whom these are for.
TO_STAFF = (Topic.SIGN_IN, Topic.REMINDER, Topic.ACCESS, Topic.TEST)


class Outbox(models.QuerySet["QueuedMail"]):
    def waiting(self) -> "Outbox":
        return self.filter(failed_at=None)

    def release(self) -> None:
        self.waiting().filter(is_held=True).update(is_held=False, due_at=timezone.now())


class QueuedMail(Faulted):
    """Deleted once it is sent, and emptied once it has failed, because its body may hold a one-time link."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    # The body is then encrypted, under the secret key.
    is_secret = models.BooleanField(default=False, db_default=False)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    expires_at = models.DateTimeField()
    topic = models.CharField(max_length=10, choices=Topic, blank=True, default="", db_default="")
    queued_at = models.DateTimeField(default=timezone.now, db_default=Now())
    # Put off because of the server, and not because a worker has it in hand.
    is_held = models.BooleanField(default=False, db_default=False)
    failed_at = models.DateTimeField(null=True)

    objects = Outbox.as_manager()


class Delivery(models.TextChoices):
    WAITING = "waiting", gettext_noop("Waiting for the mail server")
    REFUSED = "refused", gettext_noop("Refused by the mail server")
    SENT = "sent", gettext_noop("Sent")
    # It expired, or was withdrawn, before the server took it.
    DROPPED = "dropped", gettext_noop("Not sent")
    # The server had all of it and then fell silent, so it is not sent again.
    UNSURE = "unsure", gettext_noop("May not have been sent")


UNDELIVERED = Q(delivery__in=[Delivery.REFUSED, Delivery.DROPPED, Delivery.UNSURE])


class Emailed(models.Model):
    """A record that knows what became of its email. `delivery` is empty if none was followed."""

    mail = models.ForeignKey(QueuedMail, models.SET_NULL, null=True, related_name="+", editable=False)
    delivery = models.CharField(max_length=10, choices=Delivery, blank=True, editable=False)

    class Meta:
        abstract = True


class Provider(models.TextChoices):
    GOOGLE = "google", "Google Workspace"
    MICROSOFT = "microsoft", "Microsoft 365"
    OTHER = "other", "Another mail server"


class Security(models.TextChoices):
    STARTTLS = "starttls", "STARTTLS, usually on port 587"
    TLS = "tls", "TLS, usually on port 465"
    NONE = "none", "None, for a relay inside your own network"


class MailSettings(models.Model):
    """One row, if an admin has set mail up. Read it through screening.mail.server."""

    provider = models.CharField(max_length=10, choices=Provider)
    sender = models.EmailField()
    sender_name = models.CharField(max_length=60, blank=True)
    host = models.CharField(max_length=253)
    port = models.PositiveIntegerField(default=587)
    security = models.CharField(max_length=10, choices=Security, default=Security.STARTTLS)
    username = models.CharField(max_length=254, blank=True)
    tenant_id = models.CharField(max_length=36, blank=True)
    client_id = models.CharField(max_length=36, blank=True)
    encrypted_secret = models.TextField()
    version = models.PositiveIntegerField(default=0)


class MailState(Faulted):
    """One row: how the last attempt went, under the settings that have this digest."""

    digest = models.CharField(max_length=64)
    failing_since = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)

    @property
    def is_paused(self) -> bool:
        return self.fault in PAUSING


class MailTest(Emailed):
    """One row: the latest test, of the settings that have this digest."""

    digest = models.CharField(max_length=64)
    to = models.EmailField()
    at = models.DateTimeField(default=timezone.now)
