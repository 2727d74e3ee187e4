"""What counsellors have sent a teacher, for the My classes page."""

from typing import Any

from screening.audit import log
from screening.casework.second_look.invitations import addressed_to, answerable
from screening.casework.support.sharing import plans_shared_with
from screening.models.accounts import User
from screening.models.second_look import UNANSWERED, RaterInvitation
from screening.models.support import SupportPlan


def teacher_inbox(user: User) -> dict[str, Any]:
    """The context of casework/teacher_inbox.html."""
    invitations, plans = [], []
    # Most teachers have neither, and the full queries take several times longer to build than these.
    if RaterInvitation.objects.filter(UNANSWERED, teacher=user).exists():
        waiting = answerable().filter(addressed_to(user))
        invitations = list(waiting.select_related("case__student").order_by("opens_on", "pk"))
    if SupportPlan.objects.filter(classes__teachings__teacher=user).exists():
        plans = list(plans_shared_with(user).select_related("case__student").order_by("-saved_at"))
    named = {each.case.student_id for each in invitations} | {each.case.student_id for each in plans}
    log.record(user, log.Action.VIEWED, log.Kind.INBOX, named)
    return {"inbox_invitations": invitations, "inbox_plans": plans}
