"""What a counsellor does with a case. Each function leaves the `case` it was given up to date."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from screening.access import scope
from screening.audit import log
from screening.casework import changes
from screening.casework.second_look import invitations
from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.checklists.rateable import lock_student, require_rateable
from screening.models.accounts import User
from screening.models.cases import OPEN, STILL_RELEVANT, Case, CaseEvent, first_due_date
from screening.models.checklists import FINISHED, Checklist
from screening.models.event_kinds import Event
from screening.models.schools import Student
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused
from screening.schools.locks import locked

State = Case.State
DECISIONS = {
    State.GATHERING: "Gather more information",
    State.MONITORING: "Support in school and monitor",
    State.REFERRED: "Refer for assessment",
    State.CLOSED: "Close the case",
}
TIME_TO_RE_RATE = timedelta(weeks=1)
_NEXT_LOOK: dict[str, timedelta] = {
    State.GATHERING: timedelta(weeks=2),
    State.MONITORING: timedelta(weeks=6),
    State.REFERRED: timedelta(weeks=12),
}


def possible_owners(school_id: int) -> QuerySet[User]:
    return User.objects.filter(counselled_schools=school_id, is_active=True)


def has_owner(case: Case) -> bool:
    """One who has left, or whose school the student has left, no longer counts."""
    return possible_owners(case.student.school_id).filter(pk=case.owner_id or 0).exists()


def add_note(counsellor: User, case: Case, text: str) -> CaseEvent:
    """Notes never conflict, and a closed case still takes them."""
    if not text.strip():
        raise Refused("Write the note first.")
    with changes.changing(counsellor, case, log.Kind.CASE_NOTE):
        repeated = changes.repeated_event(case, counsellor, Event.NOTE, text)
        return repeated or changes.add_event(case, counsellor, Event.NOTE, text)


def decide(counsellor: User, case: Case, state: str, reason: str = "", version: int | None = None) -> None:
    """Move the case to one of DECISIONS. Closing it is no outcome, and teaches the rules nothing."""
    decision = decision_for(state)
    with changes.changing(counsellor, case):
        if changes.repeated_event(case, counsellor, decision, reason):
            return
        changes.require_open(case)
        changes.advance_version(case, version)
        enter_state(counsellor, case, State(state))
        changes.add_event(case, counsellor, decision, reason)


def decision_for(state: str) -> Event:
    if state not in DECISIONS:
        raise Refused("Choose to gather information, monitor, refer or close.")
    return Event[State(state).name]


def enter_state(counsellor: User, case: Case, state: Case.State) -> None:
    """The effects of a new state, for use inside `changes.changing`."""
    enter_states(counsellor, [case], state)


def enter_states(counsellor: User, moving: list[Case], state: Case.State) -> None:
    """Takes the same few queries for any number of cases. The caller holds their locks, and saves them."""
    now = timezone.now()
    owners = User.counselled_schools.through.objects.filter(
        user__in={case.owner_id for case in moving}, user__is_active=True
    )
    still_owners = set(owners.values_list("user", "school"))
    booked = invitations.booked_re_ratings(*moving) if state == State.MONITORING else {}
    for case in moving:
        case.state = state
        case.see_progress()
        if (case.owner_id, case.student.school_id) not in still_owners:
            case.owner = counsellor
        if state != State.GATHERING:
            case.decided_at = case.decided_at or now
        if state == State.CLOSED:
            case.closed_at = now
        else:
            case.due_on = _due_date(case, booked.get(case.pk))
    if state == State.CLOSED:
        waiting = list(invitations.unanswered(*moving))
        invitations.end_all(waiting, now, counsellor, Event.REVOKED_AT_CLOSE, Event.CANCELLED_AT_CLOSE)


def next_due_date(case: Case) -> date:
    return _due_date(case, invitations.booked_re_rating(case))


def _due_date(case: Case, booked: RaterInvitation | None) -> date:
    """A monitored case waits for its re-rating, whichever of the two was chosen first."""
    today = case.student.school.today()
    if case.state == State.MONITORING and booked and booked.opens_on >= today:
        return booked.opens_on + TIME_TO_RE_RATE
    return today + _NEXT_LOOK[case.state]


def reopen(counsellor: User, case: Case) -> None:
    with changes.changing(counsellor, case):
        if case.is_open:
            return
        if case.student.cases.filter(OPEN).exists():
            raise Refused("This student already has another open case.")
        closed_at = case.closed_at
        case.state, case.closed_at, case.due_on = State.GATHERING, None, first_due_date(case.student.school)
        changes.advance_version(case, None)
        changes.add_event(case, counsellor, Event.REOPENED)
        if closed_at and timezone.now() - closed_at < TIME_TO_FINISH:
            CaseEvent.objects.bulk_create(invitations.restore(counsellor, {case.pk: closed_at}))


def update_case(
    counsellor: User, case: Case, owner: User | None, priority: int, due_on: date, version: int | None = None
) -> None:
    if priority not in Case.Priority.values:
        raise Refused("Choose high, normal or low priority.")
    with changes.changing(counsellor, case):
        changed: list[Event] = []
        parameters: dict[str, Any] = {}
        if owner != case.owner:
            _require_owner(owner, {case.student.school_id})
            assigned, parameters = _assigned_to(owner)
            changed.append(assigned)
        if priority != case.priority:
            changed.append(Event[Case.Priority(priority).name])
        if due_on != case.due_on:
            changed.append(Event.DUE)
            parameters["day"] = str(due_on)
        if changed:
            changes.require_open(case)
            changes.advance_version(case, version)
            if priority != case.priority:
                case.priority_set = priority != Case.Priority.NORMAL
            case.owner, case.priority, case.due_on = owner, priority, due_on
            if changed[1:]:
                parameters["also"] = changed[1:]
            changes.add_event(case, counsellor, changed[0], **parameters)


@transaction.atomic
def assign(counsellor: User, case_ids: Iterable[int], owner: User | None) -> int:
    """Give open cases to one owner, or to nobody. Returns how many of them are now theirs."""
    chosen = scope.cases_counselled(counsellor).filter(OPEN, pk__in=list(case_ids))
    students = locked(Student.objects.filter(pk__in=chosen.values("student")))
    _require_owner(owner, set(students.values_list("school", flat=True)))
    found = list(chosen)
    moved = [case for case in found if case.owner_id != (owner.pk if owner else None)]
    Case.objects.filter(pk__in=[case.pk for case in moved]).update(
        owner=owner, touched=True, version=F("version") + 1
    )
    CaseEvent.objects.bulk_create(
        CaseEvent.of(*_assigned_to(owner), case=each, by=counsellor) for each in moved
    )
    log.record(counsellor, log.Action.CHANGED, log.Kind.CASE, [case.student_id for case in moved])
    return len(found)


@transaction.atomic
def raise_concern(user: User, student: Student, reason: str) -> Case:
    """Open a case, or add to the open one. A teacher must not be told which of the two happened."""
    if not reason.strip():
        raise Refused(gettext("Say what you have noticed."))
    student = lock_student(students_open_to_concern(user), student.pk)
    require_rateable(student)
    case = student.cases.filter(OPEN).first()
    if case is None:
        case = new_case(student, Case.Origin.CONCERN)
    elif changes.repeated_event(case, user, Event.CONCERN, reason):
        return case
    else:
        case.has_news = True
        case.promote_sample()
        changes.advance_version(case, None)
    case.touched = True
    case.save()
    changes.add_event(case, user, Event.CONCERN, reason)
    log.record(user, log.Action.CHANGED, log.Kind.CONCERN, [student.pk])
    return case


def new_case(student: Student, origin: Case.Origin) -> Case:
    """Unsaved. It leads with the student's latest class checklist, if that is still relevant."""
    return Case(
        student=student,
        origin=origin,
        checklist=recent_checklist(student),
        due_on=first_due_date(student.school),
    )


def recent_checklist(student: Student) -> Checklist | None:
    recent = student.checklists.filter(
        FINISHED, source=Checklist.Source.CLASS, rated_on__gte=student.school.today() - STILL_RELEVANT
    )
    return recent.order_by("rated_on", "pk").last()


def students_open_to_concern(user: User) -> QuerySet[Student]:
    return scope.students_taught(user) | scope.students_counselled(user)


def _require_owner(owner: User | None, school_ids: set[int]) -> None:
    if owner is None:
        return
    if not owner.is_active or school_ids - set(owner.counselled_schools.values_list("pk", flat=True)):
        raise Refused("A case can only go to a counsellor at the student's school.")


def _assigned_to(owner: User | None) -> tuple[Event, dict[str, Any]]:
    return (Event.ASSIGNED, {"owner": owner.name}) if owner else (Event.UNASSIGNED, {})
