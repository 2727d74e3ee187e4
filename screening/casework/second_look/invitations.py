"""Which invitations are still waiting, and ending them."""

from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format

from screening.access import scope
from screening.casework.second_look.parent_links import live_links
from screening.mail.families import take_back
from screening.models.accounts import User
from screening.models.cases import Case, CaseEvent
from screening.models.checklists import FINISHED, Checklist
from screening.models.consent import may_screen_q
from screening.models.event_kinds import Event
from screening.models.families import ParentEmail
from screening.models.full_form import FullForm
from screening.models.schools import today_at
from screening.models.second_look import UNANSWERED, ParentLink, RaterInvitation


def answerable() -> QuerySet[RaterInvitation]:
    """Checked at each use, so that withdrawn consent or a leaver stops a link that is already out."""
    return still_at_school().filter(
        UNANSWERED,
        Q(link=None) | Q(link__in=live_links()),
        may_screen_q("case__student__"),
        case__closed_at=None,
    )


def still_at_school() -> QuerySet[RaterInvitation]:
    """Those whose day has come, about a student of the school that asked."""
    return RaterInvitation.objects.filter(
        opens_on__lte=today_at("school"), case__student__is_active=True, case__student__school=F("school")
    )


def addressed_to(teacher: User) -> Q:
    return Q(teacher=teacher, school__in=scope.classes_taught(teacher).values("school"))


def unanswered(*cases: Case) -> QuerySet[RaterInvitation]:
    return RaterInvitation.objects.filter(UNANSWERED, case__in=cases).select_related("teacher").order_by("pk")


def booked_re_ratings(*cases: Case) -> dict[int, RaterInvitation]:
    """By case."""
    booked = unanswered(*cases).filter(kind=RaterInvitation.Kind.RE_RATING, school=F("case__student__school"))
    return {each.case_id: each for each in booked}


def booked_re_rating(case: Case) -> RaterInvitation | None:
    return booked_re_ratings(case).get(case.pk)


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
    now = timezone.now()
    if invitation.link_id:
        invitation.drafts.all().delete()
        ParentLink.objects.filter(pk=invitation.link_id).update(revoked_at=now)
    end_all([invitation], now, by, if_request, if_re_rating, **parameters)


def end_all(
    ending: list[RaterInvitation],
    at: datetime,
    by: User | None,
    if_request: Event,
    if_re_rating: Event,
    **parameters: str,
) -> None:
    """Their drafts stay, since whoever has begun may still finish."""
    RaterInvitation.objects.filter(pk__in=[each.pk for each in ending]).update(revoked_at=at)
    take_back(ParentEmail.objects.filter(invitation__in=ending))
    events = []
    for each in ending:
        each.revoked_at = at
        what, words = if_request, {"rater": each.asked_of, **parameters}
        if each.kind == RaterInvitation.Kind.RE_RATING:
            what, words["day"] = if_re_rating, str(each.opens_on)
        events.append(CaseEvent.of(what, words, case_id=each.case_id, by=by))
    CaseEvent.objects.bulk_create(events)


def restore(counsellor: User, closed_at: dict[int, datetime | None]) -> list[CaseEvent]:
    """Those that each case's closing ended, unless whoever held them has left. Returns unsaved history."""
    still_here = Q(teacher__is_active=True) | Q(teacher=None, asked_by__is_active=True, link__revoked_at=None)
    revoked = RaterInvitation.objects.filter(still_here, case__in=closed_at, revoked_at__isnull=False)
    restored = [
        each for each in revoked.select_related("teacher") if each.revoked_at == closed_at[each.case_id]
    ]
    RaterInvitation.objects.filter(pk__in=[each.pk for each in restored]).update(revoked_at=None)
    return [
        CaseEvent.of(Event.RESTORED, {"rater": each.asked_of}, case_id=each.case_id, by=counsellor)
        for each in restored
    ]
