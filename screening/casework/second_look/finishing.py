"""Someone who has begun answering may finish for a few days after their request ends."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from screening.casework import changes
from screening.casework.second_look.invitations import still_at_school
from screening.models.cases import OPEN, Case, first_due_date
from screening.models.consent import may_screen_q
from screening.models.event_kinds import Event
from screening.models.second_look import RaterInvitation

TIME_TO_FINISH = timedelta(days=7)


def finishable() -> QuerySet[RaterInvitation]:
    """Those that are answerable, and those that lately ended. Withdrawn consent allows no time."""
    return finishable_given_consent().filter(may_screen_q("case__student__"))


def finishable_given_consent() -> QuerySet[RaterInvitation]:
    since = timezone.now() - TIME_TO_FINISH
    return still_at_school().filter(
        Q(revoked_at=None, case__closed_at=None) | Q(revoked_at__gt=since),
        Q(link=None) | _has_trusted_link(),
        reply__isnull=True,
    )


def lately_used_links() -> QuerySet[RaterInvitation]:
    """Answered by one parent. Another who had begun may take their draft to a link of their own."""
    return lately_used_links_given_consent().filter(may_screen_q("case__student__"))


def lately_used_links_given_consent() -> QuerySet[RaterInvitation]:
    return still_at_school().filter(_has_trusted_link(), reply__isnull=False)


def _has_trusted_link() -> Q:
    """A link that was itself revoked, or whose maker has left, may be in the wrong hands."""
    since = timezone.now() - TIME_TO_FINISH
    return Q(link__revoked_at=None, link__expires_at__gt=since, asked_by__is_active=True)


def proof_of_opening(invitation: RaterInvitation) -> str:
    """For the form to send back. An ended request thus shows nothing to someone who had not opened it."""
    return salted_hmac("opened the questions", str(invitation.pk), algorithm="sha256").hexdigest()[:24]


def take_up_again(invitation: RaterInvitation, needs_reading: bool) -> None:
    """For late answers, with the student locked. Nobody would read them on a closed case."""
    invitation.refresh_from_db()
    case, open_case = invitation.case, Case.objects.filter(OPEN, student=invitation.case.student_id).first()
    if open_case is None and needs_reading:
        case.state, case.closed_at = Case.State.GATHERING, None
        case.due_on = first_due_date(case.student.school)
        case.save()
        changes.add_event(case, None, Event.REOPENED_FOR_ANSWERS)
    invitation.case, invitation.revoked_at = open_case or case, None
    invitation.save(update_fields=["case", "revoked_at"])
