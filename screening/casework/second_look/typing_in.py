"""A counsellor types in a full form that was given on paper, by phone or through an interpreter."""

from django.db.models import QuerySet

from screening.audit import log
from screening.casework import changes
from screening.casework.second_look import answering, asking, invitations
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.full_form import FullForm
from screening.models.giving import Giving
from screening.models.second_look import RaterInvitation, Reply
from screening.refusal import Refused

Kind = RaterInvitation.Kind


def waiting(case: Case) -> QuerySet[RaterInvitation]:
    """The requests that a typed form can stand for. Paper may come back after a link has run out."""
    school = case.student.school
    return invitations.unanswered(case).filter(
        asks_full_form=True, school=school, opens_on__lte=school.today()
    )


def type_full_form(
    case: Case,
    giving: Giving,
    impact: answering.Impact,
    form: FullForm | None,
    teacher: User | None = None,
    parent_label: str = "",
    link_id: int | None = None,
) -> None:
    """With no `teacher`, a parent gave it. It answers their request if they have one, as `link_id` says."""
    counsellor = giving.typed_by
    assert counsellor
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        asking.begin_gathering(counsellor, case)
        if teacher and not asking.teachers_at(case.student.school_id).filter(pk=teacher.pk).exists():
            raise Refused("That person does not teach at the student's school.")
        theirs = waiting(case).filter(teacher=teacher)
        asked = (theirs if teacher else theirs.filter(link=link_id).exclude(link=None)).first()
        if link_id and not asked:
            raise Refused("That link has been answered or revoked since. Check the case. Nothing was saved.")
        parent_label = asked.parent_label if asked else parent_label
        if not asked and _is_typed_already(case, teacher, parent_label, impact, form):
            raise Refused("These very answers, from this person, are on the case already.")
        if asked and not invitations.answerable().filter(pk=asked.pk).exists():
            invitations.end(asked, counsellor)
            asked = None
        asked = asked or _new_request(counsellor, case, teacher, parent_label)
        asked.case = case
        answering.answer(asked, impact, form, giving)
        changes.advance_version(case, None)


def _is_typed_already(
    case: Case, teacher: User | None, parent_label: str, impact: answering.Impact, form: FullForm | None
) -> bool:
    same_person = case.invitations.filter(teacher=teacher, parent_label=parent_label)
    latest = Reply.objects.filter(invitation__in=same_person, set_aside=None).order_by("pk").last()
    zone = case.student.school.zone
    is_today = latest and latest.answered_at.astimezone(zone).date() == case.student.school.today()
    return bool(latest and is_today and answering.says_the_same(latest, impact, form))


def _new_request(counsellor: User, case: Case, teacher: User | None, parent_label: str) -> RaterInvitation:
    """It is answered at once, so nobody is told of it."""
    taught = asking.subjects([case.student_id])
    return case.invitations.create(
        kind=Kind.SECOND_TEACHER if teacher else Kind.PARENT,
        asks_full_form=True,
        teacher=teacher,
        subject=taught.get((case.student_id, teacher.pk), "") if teacher else "",
        parent_label=parent_label,
        asked_by=counsellor,
        school=case.student.school,
        opens_on=case.student.school.today(),
    )
