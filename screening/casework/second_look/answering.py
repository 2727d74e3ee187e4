"""A teacher or a parent replies to an invitation. They learn nothing of the case, and no result."""

from dataclasses import asdict, dataclass

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from rules.full_form import is_complete
from rules.items import ALL_ITEMS
from screening.audit import log
from screening.casework import changes
from screening.casework.second_look.finishing import finishable, take_up_again
from screening.casework.second_look.invitations import answerable, match_re_rating
from screening.checklists.rateable import lock_student
from screening.checklists.saving import add_checklist
from screening.mail.families import take_back
from screening.models.answers import Answers
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.event_kinds import Event
from screening.models.families import ParentEmail
from screening.models.full_form import FullForm
from screening.models.giving import NOT_SAID, Giving
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation, Reply
from screening.refusal import Refused

_SOURCES: dict[str, Checklist.Source] = {
    RaterInvitation.Kind.SECOND_TEACHER: Checklist.Source.SECOND_TEACHER,
    RaterInvitation.Kind.RE_RATING: Checklist.Source.RE_RATING,
    RaterInvitation.Kind.PARENT: Checklist.Source.PARENT,
}


@dataclass(frozen=True)
class Impact:
    """Each answer is a `YesNoUnsure`, or empty where it was not asked."""

    learning: str = ""
    friendships: str = ""
    daily_life: str = ""
    six_months: str = ""
    known_six_weeks: str = ""
    comment: str = ""
    not_known: bool = False


@transaction.atomic
def answer(
    invitation: RaterInvitation,
    impact: Impact,
    ratings: int | FullForm | None = None,
    giving: Giving = NOT_SAID,
    had_begun: bool = False,
) -> None:
    """The caller has checked that the invitation is this rater's.

    `ratings` is an unsaved full form, or the pattern of all 13 answers. A rater who `had_begun`
    may finish after the request has ended.
    """
    form, pattern = (ratings, None) if isinstance(ratings, FullForm) else (None, ratings)
    student_id = invitation.case.student_id
    lock_student(Student.objects.all(), student_id)
    # A parent's double click must end on the page of thanks, and not on "this link does not work".
    earlier = Reply.objects.filter(Q(checklist__yes=pattern), invitation=invitation).first()
    if earlier and says_the_same(earlier, impact, form):
        return
    is_late = not answerable().filter(pk=invitation.pk).exists()
    if is_late and not (had_begun and finishable().filter(pk=invitation.pk).exists()):
        raise Refused(
            "These questions have already been answered, or are no longer needed. Nothing was saved."
        )
    wants_ratings = invitation.kind in _SOURCES and not impact.not_known
    if (ratings is not None) != wants_ratings or (form and not is_complete(form.ratings)):
        raise Refused("Those answers do not fit the questions that were asked.")
    if is_late:
        take_up_again(invitation, needs_reading=bool(impact.comment) or not impact.not_known)
    reply = Reply(invitation=invitation, answered_at=timezone.now(), **asdict(impact))
    reply.note_giving(giving)
    if pattern is not None:
        answers = Answers(pattern, ALL_ITEMS)
        reply.checklist = add_checklist(
            student_id, answers, _SOURCES[invitation.kind], invitation.teacher, giving
        )
    reply.save()
    if form:
        form.reply = reply
        form.save()
        match_re_rating(invitation.case)
    if invitation.link_id:
        # Its drafts stay, since one may be another parent's.
        take_back(ParentEmail.objects.filter(invitation=invitation))
    else:
        invitation.drafts.all().delete()
    Case.objects.filter(pk=invitation.case_id).update(has_news=True, version=F("version") + 1)
    said = Event.NOT_KNOWN if impact.not_known else Event.ANSWERED
    by = giving.typed_by or invitation.teacher
    how = {"also": [Event.FINISHED_LATE]} if is_late else reply.event_parameters
    changes.add_event(invitation.case, by, said, rater=invitation.asked_of, **how)
    log.record(by, log.Action.CHANGED, log.Kind.SECOND_LOOK, [student_id])


def says_the_same(reply: Reply, impact: Impact, form: FullForm | None) -> bool:
    has_same_impact = all(getattr(reply, name) == said for name, said in asdict(impact).items())
    return has_same_impact and _entered(getattr(reply, "full_form", None)) == _entered(form)


def _entered(form: FullForm | None) -> list[object]:
    answers = (field for field in FullForm._meta.fields if not (field.primary_key or field.is_relation))
    return [getattr(form, field.name, None) for field in answers]
