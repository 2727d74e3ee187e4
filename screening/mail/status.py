"""What an admin may know of the outbox."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from screening.mail.server import Server
from screening.models.mail import MailState, QueuedMail, Topic
from screening.models.mail_faults import OF_ONE_MESSAGE

STUCK_AFTER = timedelta(minutes=15)


def state_of(server: Server) -> MailState:
    """What was learnt under other settings no longer counts."""
    return MailState.objects.filter(digest=server.digest).first() or MailState()


def seen_by_admins() -> QuerySet[QueuedMail]:
    """A private message that met a bad address is not even counted. An admin who knows which family's
    address is bad would otherwise learn that their child has a case."""
    hidden = {"topic": Topic.PRIVATE, "fault__in": OF_ONE_MESSAGE}
    return QueuedMail.objects.exclude(**hidden).exclude(topic=Topic.TEST)


def is_stuck(state: MailState) -> bool:
    """A long outbox that is moving is not stuck."""
    if state.is_paused:
        return True
    lately = timezone.now() - STUCK_AFTER
    if state.sent_at and state.sent_at > lately:
        return False
    return seen_by_admins().filter(failed_at=None, queued_at__lte=lately).exists()
