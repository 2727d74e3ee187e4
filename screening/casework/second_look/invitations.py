"""Which invitations are still waiting, and ending them."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format

from screening.access import scope
from screening.casework import changes
from screening.casework.second_look.parent_links import live_links
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.checklists import FINISHED, Checklist
from screening.models.consent import may_screen_q
from screening.models.event_kinds import Event
from screening.models.full_form import FullForm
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


def re_rates_in_full(case: Case, teacher_id: int) -> bool:
    """A re-rating repeats the teacher's fullest earlier answers, so that the two can be compared."""
    forms = FullForm.objects.filter(
        reply__invitation__case=case, reply__invitation__teacher=teacher_id, reply__set_aside=None
    )
    checklists = Checklist.objects.filter(FINISHED, student=case.student_id, rater=teacher_id, set_aside=None)
    return forms.exists() or not checklists.exists()


def match_re_rating(case: Case) -> None:
    """After answers arrive or are set aside. One that has opened may be on screen, and stays as it is."""
    booked = booked_re_rating(case)
    if booked and booked.teacher_id and booked.opens_on > case.student.school.today():
        booked.asks_full_form = re_rates_in_full(case, booked.teacher_id)
        booked.save(update_fields=["asks_full_form"])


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
    invitation.drafts.all().delete()
    what = if_request
    if invitation.kind == RaterInvitation.Kind.RE_RATING:
        what, parameters["day"] = if_re_rating, str(invitation.opens_on)
    changes.add_event(invitation.case, by, what, rater=invitation.asked_of, **parameters)
