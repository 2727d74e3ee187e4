"""A counsellor asks a teacher or a parent for more, or takes the invitation back."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext

from screening.access.address import site_address
from screening.access.reach import require_families_can_reach
from screening.audit import log
from screening.casework import cases, changes
from screening.casework.delivery import why_unreachable
from screening.casework.second_look import invitations, parent_links
from screening.checklists.rateable import lock_student, require_rateable
from screening.languages import written_for
from screening.mail.links import can_email_links
from screening.mail.outbox import Message, queue_mails
from screening.models.accounts import User
from screening.models.cases import Case, CaseEvent
from screening.models.event_kinds import Event
from screening.models.schools import Enrolment, School, Student, Teaching, today_at
from screening.models.second_look import UNANSWERED, RaterInvitation
from screening.refusal import Refused

Kind = RaterInvitation.Kind
MOST_LIVE_LINKS = 4
FURTHEST_RE_RATING = timedelta(days=366)
# What the history says where the teacher can sign in, and where they cannot.
_ASKED: dict[str, tuple[Event, Event]] = {
    Kind.IMPACT: (Event.IMPACT_ASKED, Event.IMPACT_BLOCKED),
    Kind.SECOND_TEACHER: (Event.FULL_FORM_ASKED, Event.FULL_FORM_BLOCKED),
    Kind.RE_RATING: (Event.RE_RATING_ASKED, Event.RE_RATING_BLOCKED),
}


def teachers_at(school_id: int) -> QuerySet[User]:
    teaching = Teaching.objects.filter(school_class__school=school_id, school_class__is_active=True)
    return User.objects.filter(pk__in=teaching.values("teacher"), is_active=True)


def subjects(student_ids: Iterable[int]) -> dict[tuple[int, int], str]:
    """By student and teacher, the classes that they have together now."""
    places = Enrolment.objects.attended().filter(
        student__in=student_ids, school_class__teachings__teacher__is_active=True
    )
    classes = defaultdict(list)
    for student, teacher, name in places.values_list(
        "student", "school_class__teachings__teacher", "school_class__name"
    ):
        classes[student, teacher].append(name)
    return {pair: ", ".join(sorted(names)) for pair, names in classes.items()}


@transaction.atomic
def ask_for_full_forms(counsellor: User, case: Case, teachers: Iterable[User]) -> None:
    for teacher in teachers:
        ask_teacher(counsellor, case, Kind.SECOND_TEACHER, teacher)


def ask_teacher(
    counsellor: User, case: Case, kind: str, teacher: User, opens_on: date | None = None
) -> RaterInvitation:
    """Asking the same thing twice makes one invitation. A new re-rating replaces the one that was booked."""
    today = case.student.school.today()
    opens_on = opens_on or today
    if kind not in _ASKED:
        raise Refused("Ask a teacher about impact, for the full form or for a re-rating.")
    if not today <= opens_on <= today + FURTHEST_RE_RATING:
        raise Refused("Choose a date between today and a year from now.")
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        begin_gathering(counsellor, case)
        school = case.student.school
        if not teachers_at(school.pk).filter(pk=teacher.pk).exists():
            raise Refused("That person does not teach at the student's school.")
        in_full = kind == Kind.SECOND_TEACHER
        if kind == Kind.RE_RATING:
            in_full = invitations.re_rates_in_full(case, teacher.pk)
        for earlier in invitations.unanswered(case).filter(kind=kind, school=school):
            is_same = (earlier.teacher, earlier.asks_full_form) == (teacher, in_full)
            if is_same and max(earlier.opens_on, today) == opens_on:
                return earlier
            if kind == Kind.RE_RATING:
                invitations.end(earlier, counsellor)
        invitation = case.invitations.create(
            kind=kind,
            teacher=teacher,
            asked_by=counsellor,
            school=school,
            opens_on=opens_on,
            asks_full_form=in_full,
            subject=subjects([case.student_id]).get((case.student_id, teacher.pk), ""),
        )
        if kind == Kind.RE_RATING:
            changes.advance_version(case, None)
            if case.state == Case.State.MONITORING:
                case.due_on = cases.next_due_date(case)
        asked_event(invitation).save()
        email_teachers(case.invitations.filter(pk=invitation.pk))
    return invitation


def asked_event(invitation: RaterInvitation) -> CaseEvent:
    """The unsaved line of history for a request to a teacher."""
    parameters = {"rater": invitation.asked_of}
    asked, blocked = _ASKED[invitation.kind]
    if invitation.teacher and why_unreachable(invitation.teacher):
        asked, parameters["obstacle"] = blocked, invitation.teacher.standing
    if invitation.kind == Kind.RE_RATING:
        parameters["day"] = str(invitation.opens_on)
    return CaseEvent.of(asked, parameters, case_id=invitation.case_id, by_id=invitation.asked_by_id)


def make_parent_link(counsellor: User, case: Case, parent_label: str = "") -> tuple[RaterInvitation, str]:
    """Returns the invitation and its link's token, which cannot be shown again."""
    require_families_can_reach()
    with changes.changing(counsellor, case, log.Kind.PARENT_LINK):
        begin_gathering(counsellor, case)
        if invitations.unanswered(case).filter(link__in=parent_links.live_links()).count() >= MOST_LIVE_LINKS:
            raise Refused(f"This case already has {MOST_LIVE_LINKS} unused links. Revoke one first.")
        link, token = parent_links.make_link(case.student)
        invitation = case.invitations.create(
            kind=Kind.PARENT,
            asks_full_form=True,
            asked_by=counsellor,
            school=case.student.school,
            opens_on=case.student.school.today(),
            parent_label=parent_label,
            link=link,
        )
        changes.add_event(case, counsellor, Event.LINK_MADE, rater=invitation.asked_of)
    return invitation, token


def revoke(counsellor: User, invitation: RaterInvitation) -> None:
    case = invitation.case
    with changes.changing(counsellor, case, log.Kind.SECOND_LOOK):
        if case.invitations.filter(pk=invitation.pk, reply__isnull=False).exists():
            raise Refused("The answers have already arrived. If they are mistaken, set them aside.")
        if invitations.unanswered(case).filter(pk=invitation.pk).exists():
            invitations.end(invitation, counsellor)
            _stop_waiting_for(invitation, case)


@transaction.atomic
def revoke_for_leaver(person: User) -> None:
    """They can no longer answer, and may have kept a copy of a parent's link. Each case is told."""
    theirs = RaterInvitation.objects.filter(
        UNANSWERED, Q(teacher=person) | Q(kind=Kind.PARENT, asked_by=person)
    )
    for invitation in theirs.select_related("case", "teacher").order_by("case__student", "pk"):
        lock_student(Student.objects.all(), invitation.case.student_id)
        if theirs.filter(pk=invitation.pk).exists():
            case = Case.objects.get(pk=invitation.case_id)
            invitations.end(
                invitation, None, Event.REVOKED_LEAVER, Event.CANCELLED_LEAVER, leaver=person.name
            )
            _stop_waiting_for(invitation, case)
            changes.advance_version(case, None)
            case.has_news = True
            case.save()


def _stop_waiting_for(invitation: RaterInvitation, case: Case) -> None:
    """A monitored case does not go on waiting for a re-rating that will never come."""
    was_awaited = (
        case.state == Case.State.MONITORING and case.due_on == invitation.opens_on + cases.TIME_TO_RE_RATE
    )
    if was_awaited and invitation.kind == Kind.RE_RATING:
        case.due_on = min(case.due_on, cases.next_due_date(case))
        changes.advance_version(case, None)


@transaction.atomic
def email_teachers(among: QuerySet[RaterInvitation]) -> None:
    """Once for each invitation that has opened. Someone who may not sign in yet is told when they may."""
    if not can_email_links():
        return
    due = among.filter(
        UNANSWERED, teacher__in=User.objects.invited(), teacher_told=False, opens_on__lte=today_at("school")
    )
    asked = list(due.select_for_update(of=["self"]).select_related("teacher", "school"))
    schools = {each.teacher: each.school for each in asked if each.teacher and each.school}
    queue_mails(_request_email(teacher, school) for teacher, school in schools.items())
    RaterInvitation.objects.filter(pk__in=[each.pk for each in asked]).update(teacher_told=True)


def _request_email(teacher: User, school: School) -> Message:
    with written_for(teacher, school):
        news = gettext(
            "A counsellor has a few questions for you about one or more students. Each takes a few minutes."
        )
        subject = gettext("Class Checklist: a few questions for you")
    return teacher.email, subject, f"{news}\n\n{site_address()}{reverse('home')}\n"


def begin_gathering(counsellor: User, case: Case) -> None:
    changes.require_open(case)
    require_rateable(case.student)
    if case.state == Case.State.NEW:
        cases.enter_state(counsellor, case, Case.State.GATHERING)
        changes.advance_version(case, None)
