"""Setting mistaken answers aside, putting them back, and saying whose they are. A closed case allows all."""

from screening.audit import log
from screening.casework import changes
from screening.casework.second_look.invitations import match_re_rating
from screening.casework.second_look.rater import Rater
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.event_kinds import Event
from screening.models.second_look import RaterInvitation, SetAside


def set_aside(counsellor: User, case: Case, rater: Rater, reason: str = "") -> None:
    """`rater` is one of the case's `SecondLook.respondents`."""
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        _, is_new = case.student.answers_set_aside.get_or_create(
            reply=rater.reply, checklist=rater.checklist, defaults={"by": counsellor}
        )
        if is_new:
            changes.advance_version(case, None)
            changes.add_event(case, counsellor, Event.SET_ASIDE, reason, rater=rater.name)
            match_re_rating(case)


def put_back(counsellor: User, case: Case, rater: Rater) -> None:
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        marks = SetAside.objects.filter(student=case.student, reply=rater.reply, checklist=rater.checklist)
        removed, _ = marks.delete()
        if removed:
            changes.advance_version(case, None)
            changes.add_event(case, counsellor, Event.PUT_BACK, rater=rater.name)
            match_re_rating(case)


def rename_parent(counsellor: User, case: Case, invitation: RaterInvitation, parent_label: str) -> None:
    """Joins two names that are one parent, or parts two parents who were given one name."""
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        invitation.refresh_from_db()
        before, invitation.parent_label = invitation.asked_of, parent_label
        if invitation.asked_of != before:
            invitation.save(update_fields=["parent_label"])
            changes.advance_version(case, None)
            changes.add_event(case, counsellor, Event.RENAMED, rater=before, name=invitation.asked_of)
