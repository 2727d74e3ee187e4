"""What counsellors have sent a teacher, for their Home page."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.utils import timezone

from screening.audit import log
from screening.casework.meetings.actions import given_to
from screening.casework.progress.due import plans_to_rate
from screening.casework.second_look.invitations import addressed_to, answerable
from screening.casework.support.sharing import plans_shared_with
from screening.models.accounts import User
from screening.models.meetings import CaseAction
from screening.models.second_look import UNANSWERED, RaterInvitation
from screening.models.support import SupportPlan
from screening.web.casework.progress.rating_page import summary_of


@dataclass(frozen=True)
class Inbox:
    # Short requests that are answered on one page, and those that each have their own.
    together: list[RaterInvitation]
    invitations: list[RaterInvitation]
    actions: list[CaseAction]
    plans: list[SupportPlan]
    ratings: dict[str, Any] | None


def waiting_for(teacher: User) -> list[RaterInvitation]:
    """By name: the order of asking would give away the order of the counsellor's queue."""
    waiting = answerable().filter(addressed_to(teacher)).select_related("case__student")
    return list(waiting.order_by("case__student__family_name", "case__student__given_name", "pk"))


def teacher_inbox(user: User) -> Inbox:
    invitations, plans, actions = [], [], []
    # Most teachers have neither, and the full queries take several times longer to build than these.
    if RaterInvitation.objects.filter(UNANSWERED, teacher=user).exists():
        invitations = waiting_for(user)
    if SupportPlan.objects.filter(classes__teachings__teacher=user).exists():
        plans = list(plans_shared_with(user).select_related("case__student").order_by("-saved_at"))
    if CaseAction.objects.filter(owner=user, for_teacher=True).exists():
        # One that is done stays a few days, so that a slip can be undone.
        actions = list(given_to(user).exclude(done_at__lt=timezone.now() - timedelta(days=3)))
    named = {each.case.student_id for each in invitations} | {each.case.student_id for each in plans}
    named |= {each.case.student_id for each in actions}
    log.record(user, log.Action.VIEWED, log.Kind.INBOX, named)
    short = [each for each in invitations if each.kind == RaterInvitation.Kind.IMPACT]
    # Only the page for several shows what was left unfinished there.
    together = short if len(short) > 1 or any(each.drafts.exists() for each in short) else []
    ratings = summary_of(to_rate) if (to_rate := plans and plans_to_rate(user)) else None
    return Inbox(together, [each for each in invitations if each not in together], actions, plans, ratings)
