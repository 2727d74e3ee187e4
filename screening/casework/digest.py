"""The counsellors' weekday email. It holds counts and a link, and names no child."""

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from screening.access.address import site_address
from screening.casework.meetings.actions import overdue_for
from screening.casework.queue import queue_counts
from screening.casework.support.handover import waiting_by_school
from screening.mail.links import can_email_links
from screening.mail.outbox import queue_mail
from screening.models.accounts import User
from screening.models.cases import Digest

FROM_HOUR = 7
_SATURDAY = 5
_LINES = {
    "new": "New",
    "known": "Known already, by a diagnosis or a support plan",
    "overdue": "Overdue",
    "news": "Updated with answers, a flag, a concern or a plan's progress",
    "mine": "Yours",
    "overdue_actions": "Actions that are overdue",
    "to_hand_over": "Support plans to hand over to new teachers",
}


def wants_digest(counsellor: User) -> bool:
    return not Digest.objects.filter(counsellor=counsellor, wanted=False).exists()


def choose_digest(counsellor: User, wanted: bool) -> None:
    Digest.objects.update_or_create(counsellor=counsellor, defaults={"wanted": wanted})


def send_digests() -> None:
    """At most one a day for each counsellor, by their first school's clock, when something needs them."""
    if not can_email_links():
        return
    counsellors = User.objects.invited().filter(counselled_schools__isnull=False).distinct()
    Digest.objects.bulk_create((Digest(counsellor=each) for each in counsellors), ignore_conflicts=True)
    wanted = Digest.objects.filter(counsellor__in=counsellors, wanted=True)
    for digest in wanted.prefetch_related("counsellor__counselled_schools"):
        schools = digest.counsellor.counselled_schools.all()
        now = timezone.localtime(timezone=schools[0].zone if schools else None)
        if now.weekday() >= _SATURDAY or now.hour < FROM_HOUR or digest.sent_on == now.date():
            continue
        counts = queue_counts(digest.counsellor)
        counts["to_hand_over"] = sum(waiting_by_school(digest.counsellor).values())
        counts["overdue_actions"] = overdue_for(digest.counsellor).count()
        if not any(counts[key] for key in _LINES if key != "mine"):
            continue
        with transaction.atomic():
            if wanted.filter(pk=digest.pk).exclude(sent_on=now.date()).update(sent_on=now.date()):
                queue_mail(digest.counsellor.email, "Class Checklist: cases that need a look", _body(counts))


def _body(counts: dict[str, int]) -> str:
    lines = "".join(f"{label}: {counts[key]}\n" for key, label in _LINES.items() if counts.get(key))
    return (
        f"Open cases in your schools: {counts['open']}\n\n{lines}\n"
        f"{site_address()}{reverse('home')}\n\n"
        "You can stop this email at the foot of the Cases page.\n"
    )
