from dataclasses import dataclass
from datetime import datetime

from django.db.models import Case, Count, F, Max, Value, When
from django.db.models.fields import CharField

from screening.mail.server import current_server
from screening.mail.status import is_stuck, seen_by_admins, state_of
from screening.models.mail import TO_STAFF, MailState, Topic
from screening.models.mail_faults import Fault

LINES_SHOWN = 50


@dataclass(frozen=True)
class Line:
    """Messages that are alike. Only staff are named, and only where no case can be the reason."""

    about: str
    to: str
    count: int
    why: str
    reply: str
    at: datetime


def outbox_lines(failed: bool) -> list[Line]:
    """The latest first, with one more than is shown if there are more."""
    mails = seen_by_admins().filter(failed_at__isnull=not failed)
    # A waiting message has a reason of its own only if the server put that one off.
    reason = F("fault") if failed else Case(When(fault=Fault.DEFERRED, then="fault"), default=Value(""))
    named = Case(When(topic__in=TO_STAFF, then="to"), default=Value(""), output_field=CharField())
    groups = mails.values("topic", named=named, reason=reason).annotate(
        count=Count("pk"), said=Max("reply"), at=Max("failed_at" if failed else "queued_at")
    )
    return [
        Line(
            Topic(each["topic"]).label,
            each["named"],
            each["count"],
            Fault(each["reason"]).label if each["reason"] else "",
            each["said"] if each["reason"] else "",
            each["at"],
        )
        for each in groups.order_by(Case(When(named="", then=0), default=1), "-at")[: LINES_SHOWN + 1]
    ]


def stuck_mail() -> MailState | None:
    """For the admin's home page."""
    server = current_server()
    return state if server and is_stuck(state := state_of(server)) else None
