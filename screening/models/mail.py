from django.db import models
from django.db.models import Q
from django.utils import timezone


class QueuedMail(models.Model):
    """Deleted once it is sent or has expired, because its body may hold a one-time link."""

    to = models.EmailField()
    subject = models.TextField()
    body = models.TextField()
    # The body is then encrypted, under the secret key, which no backup holds.
    is_secret = models.BooleanField(default=False, db_default=False)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    expires_at = models.DateTimeField()


class Delivery(models.TextChoices):
    WAITING = "waiting", "Waiting for the mail server"
    REFUSED = "refused", "Refused by the mail server"
    SENT = "sent", "Sent"
    # It expired, or was withdrawn, before the server took it.
    DROPPED = "dropped", "Not sent"


UNDELIVERED = Q(delivery__in=[Delivery.REFUSED, Delivery.DROPPED])


class Emailed(models.Model):
    """A record that knows what became of its email. `delivery` is empty if none was followed."""

    mail = models.ForeignKey(QueuedMail, models.SET_NULL, null=True, related_name="+", editable=False)
    delivery = models.CharField(max_length=10, choices=Delivery, blank=True, editable=False)

    class Meta:
        abstract = True
