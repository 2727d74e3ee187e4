"""Which invitations are still waiting, and ending them."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format

from screening.access import scope
from screening.casework import changes
from screening.casework.second_look.parent_links import live_links
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.consent import may_screen_q
from screening.models.event_kinds import Event
from screening.models.schools import today_at
from screening.models.second_look import UNANSWERED, ParentLink, RaterInvitation


def answerable() -> QuerySet[RaterInvitation]:
    """Checked at each use, so that withdrawn consent or a leaver stops a link that is already out."""
    return RaterInvitation.objects.filter(
        UNANSWERED,
        may_screen_q("case__student__"),
        Q(link=None) | Q(link__in=live_links()),
        opens_on__lte=today_at("school"),
        case__closed_at=None,
        case__student__is_active=True,
        case__student__school=F("school"),
    )


def addressed_to(teacher: User) -> Q:
    return Q(teacher=teacher, school__in=scope.classes_taught(teacher).values("school"))


def unanswered(case: Case) -> QuerySet[RaterInvitation]:
    return case.invitations.filter(UNANSWERED).select_related("teacher").order_by("pk")


def booked_re_rating(case: Case) -> RaterInvitation | None:
    return unanswered(case).filter(kind=RaterInvitation.Kind.RE_RATING, school=case.student.school_id).last()


def in_words(invitation: RaterInvitation) -> str:
    if invitation.kind == RaterInvitation.Kind.RE_RATING:
        return f"Re-rating by {invitation.asked_of} on {date_format(invitation.opens_on)}"
    return f"Request to {invitation.asked_of}"


def end(
    invitation: RaterInvitation,
    by: User | None,
    if_request: Event = Event.REVOKED,
    if_re_rating: Event = Event.CANCELLED,
    **parameters: str,
) -> None:
    """Revoke it and its link, with the student locked, and say so in the case's history."""
    invitation.revoked_at = timezone.now()
    invitation.save(update_fields=["revoked_at"])
    ParentLink.objects.filter(invitation=invitation).update(revoked_at=invitation.revoked_at)
    what = if_request
    if invitation.kind == RaterInvitation.Kind.RE_RATING:
        what, parameters["day"] = if_re_rating, str(invitation.opens_on)
    changes.add_event(invitation.case, by, what, rater=invitation.asked_of, **parameters)
