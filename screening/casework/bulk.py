"""Asking, deciding and reopening for many cases at once.

Each action is one short transaction with a fixed number of reads, since teachers' saves wait behind it.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import F, Q

from screening.access import scope
from screening.audit import log
from screening.casework import cases, changes
from screening.casework.delivery import name_with_obstacle, why_unreachable
from screening.casework.second_look import asking, invitations
from screening.checklists.rateable import why_not_rateable
from screening.models.accounts import User
from screening.models.cases import OPEN, Case, CaseEvent, first_due_date
from screening.models.consent import with_consent
from screening.models.event_kinds import Event
from screening.models.schools import Enrolment, Teaching, not_over_q
from screening.models.second_look import UNANSWERED, RaterInvitation
from screening.refusal import Refused
from screening.schools.locks import locked

MOST_AT_ONCE = 500
OUT_OF_REACH = "It is no longer among your cases."
State = Case.State
# Each case's ID, and the version of it that the counsellor was shown.
Shown = dict[int, int]
_SAVED = (
    "state",
    "owner_id",
    "due_on",
    "decided_at",
    "closed_at",
    "has_news",
    "version",
    "setback",
    "progress_seen_on",
)


@dataclass
class Batch:
    """The `cases` to go ahead with, and by ID why each of the others is skipped."""

    cases: list[Case]
    skipped: dict[int, str] = field(default_factory=dict)
    # For asking: how many teachers were asked, and who among them cannot sign in.
    teachers: int = 0
    unreachable: list[str] = field(default_factory=list)

    def skip(self, reasons: dict[int, str]) -> None:
        """An empty reason is none."""
        self.skipped |= {pk: reason for pk, reason in reasons.items() if reason}
        self.cases = [case for case in self.cases if case.pk not in self.skipped]


def sift(counsellor: User, shown: Shown, ended: bool = False, lock: bool = False) -> Batch:
    """Leaves out what is no longer as it was shown. `ended` is for actions on cases that are not open."""
    if len(shown) > MOST_AT_ONCE:
        raise Refused(f"Choose at most {MOST_AT_ONCE} cases at a time.")
    students = with_consent(scope.students_counselled(counsellor)).select_related("school")
    students = students.filter(pk__in=Case.objects.filter(pk__in=shown).values("student"))
    by_id = {each.pk: each for each in (locked(students) if lock else students)}
    found = Case.objects.filter(student__in=by_id).in_bulk(list(shown))
    batch = Batch([found[pk] for pk in shown if pk in found])
    for case in batch.cases:
        case.student = by_id[case.student_id]
    batch.skip(dict.fromkeys(shown.keys() - found, OUT_OF_REACH))
    wrong_state = "It is open already." if ended else "It is not open any more."
    batch.skip({case.pk: wrong_state for case in batch.cases if case.is_open == ended})
    changed = [case.pk for case in batch.cases if case.version != shown[case.pk]]
    history = CaseEvent.objects.filter(case__in=changed).exclude(kind=CaseEvent.Kind.NOTE).order_by("pk")
    batch.skip(dict.fromkeys(changed, "It changed after you saw the list."))
    batch.skip(
        {each.case_id: f"It changed after you saw the list. Latest: {each.summary}." for each in history}
    )
    return batch


@contextmanager
def _changing(counsellor: User, shown: Shown, what: log.Kind, ended: bool = False) -> Iterator[Batch]:
    """As `changes.changing`, but a case stays marked as updated: nobody has read it from the list."""
    with transaction.atomic():
        batch = sift(counsellor, shown, ended, lock=True)
        yield batch
        alike = defaultdict(list)
        for case in batch.cases:
            case.version += 1
            alike[tuple(getattr(case, name) for name in _SAVED)].append(case.pk)
        for values, ids in alike.items():
            Case.objects.filter(pk__in=ids).update(touched=True, **dict(zip(_SAVED, values, strict=True)))
        log.record(counsellor, log.Action.CHANGED, what, [case.student_id for case in batch.cases])


def decide(counsellor: User, shown: Shown, state: str, reason: str = "") -> Batch:
    decision, reason = cases.decision_for(state), changes.checked_text(reason)
    with _changing(counsellor, shown, log.Kind.CASE) as batch:
        closing = state == State.CLOSED
        if closing:
            spared = scope.spared_leavers().filter(pk__in=[case.student_id for case in batch.cases])
            erased = set(spared.values_list("pk", flat=True))
            why = "Closing it would erase this leaver's record for good. Close it on its own page."
            batch.skip({case.pk: why for case in batch.cases if case.student_id in erased})
        before = {case.pk: _as_it_stands(case) for case in batch.cases if closing}
        cases.enter_states(counsellor, batch.cases, State(state))
        for case in batch.cases:
            case.has_news = case.has_news and not closing
        CaseEvent.objects.bulk_create(
            CaseEvent.of(decision, before.get(case.pk), case=case, by=counsellor, text=reason)
            for case in batch.cases
        )
    return batch


def _as_it_stands(case: Case) -> dict[str, Any]:
    """Kept with the closing decision, for `reopen`."""
    return {"before": [case.state, case.owner_id, str(case.due_on), case.has_news]}


def reopen(counsellor: User, shown: Shown) -> Batch:
    """A case that was closed in bulk goes back to how it was, with its requests. Others reopen as usual."""
    with _changing(counsellor, shown, log.Kind.CASE, ended=True) as batch:
        students = [case.student_id for case in batch.cases]
        taken = set(Case.objects.filter(OPEN, student__in=students).values_list("student", flat=True))
        for case in list(batch.cases):
            if case.student_id in taken:
                batch.skip({case.pk: "This student has another open case."})
            taken.add(case.student_id)
        closings = CaseEvent.objects.filter(case__in=batch.cases, what=Event.CLOSED).order_by("pk")
        closing_of = {each.case_id: each for each in closings}
        undone, events = [], []
        for case in batch.cases:
            closing = closing_of.get(case.pk)
            # A merge closes a case with no decision, which leaves an older one as the latest.
            is_undoable = closing and closing.parameters and case.closed_at and closing.at >= case.closed_at
            if closing and closing.parameters and is_undoable:
                undone.append((case.pk, case.closed_at))
                case.state, case.owner_id, due_on, case.has_news = closing.parameters["before"]
                case.due_on = date.fromisoformat(due_on)
                case.decided_at = None if case.decided_at == case.closed_at else case.decided_at
            else:
                case.state, case.due_on = State.GATHERING, first_due_date(case.student.school)
            case.closed_at = None
            what = Event.CLOSING_UNDONE if is_undoable else Event.REOPENED
            events.append(CaseEvent.of(what, case=case, by=counsellor))
        CaseEvent.objects.bulk_create([*events, *invitations.restore(counsellor, dict(undone))])
    return batch


def ask(counsellor: User, shown: Shown, kind: str, every_teacher: bool = False) -> Batch:
    """Asks the checklist's rater. Without one, or with `every_teacher`, it asks all who teach the student."""
    with _changing(counsellor, shown, log.Kind.SECOND_LOOK) as batch:
        batch.skip({case.pk: why_not_rateable(case.student) for case in batch.cases})
        teachers = _teachers_to_ask(batch, kind, every_teacher)
        cases.enter_states(
            counsellor, [case for case in batch.cases if case.state == State.NEW], State.GATHERING
        )
        subjects = asking.subjects([case.student_id for case in batch.cases])
        made = RaterInvitation.objects.bulk_create(
            RaterInvitation(
                case=case,
                kind=kind,
                asks_full_form=kind != RaterInvitation.Kind.IMPACT,
                teacher=teacher,
                subject=subjects.get((case.student_id, teacher.pk), ""),
                asked_by=counsellor,
                school_id=case.student.school_id,
                opens_on=case.student.school.today(),
            )
            for case in batch.cases
            for teacher in teachers[case.pk]
        )
        CaseEvent.objects.bulk_create(asking.asked_event(each) for each in made)
        asking.email_teachers(RaterInvitation.objects.filter(case__in=batch.cases))
        asked = {teacher for case in batch.cases for teacher in teachers[case.pk]}
        batch.teachers = len(asked)
        batch.unreachable = sorted(name_with_obstacle(each) for each in asked if why_unreachable(each))
    return batch


def _teachers_to_ask(batch: Batch, kind: str, every_teacher: bool) -> dict[int, list[User]]:
    """Skips a case with nobody left to ask."""
    ids = [case.pk for case in batch.cases]
    places = Enrolment.objects.attended().filter(
        not_over_q("school_class__school", "ends_on"), student__in=[case.student_id for case in batch.cases]
    )
    teachings = Teaching.objects.filter(
        not_over_q("school_class__school", "ends_on"),
        school_class__in=places.values("school_class"),
        teacher__is_active=True,
    )
    of_class, of_student = defaultdict(list), defaultdict[int, dict[int, User]](dict)
    for teaching in teachings.select_related("teacher").order_by("pk"):
        of_class[teaching.school_class_id].append(teaching.teacher)
    for student, school_class in places.values_list("student", "school_class"):
        of_student[student] |= {teacher.pk: teacher for teacher in of_class[school_class]}
    raters = dict(Case.objects.filter(pk__in=ids).values_list("pk", "checklist__rater"))
    # A request made at an earlier school can no longer be answered.
    standing = (UNANSWERED & Q(school=F("case__student__school"))) | Q(
        reply__isnull=False, reply__set_aside=None
    )
    already = set(
        RaterInvitation.objects.filter(standing, case__in=ids, kind=kind).values_list("case", "teacher")
    )
    chosen, reasons = {}, {}
    for case in batch.cases:
        own, rater = of_student[case.student_id], raters[case.pk]
        wanted = [own[rater]] if rater in own and not every_teacher else list(own.values())
        chosen[case.pk] = [each for each in wanted if (case.pk, each.pk) not in already]
        if not wanted:
            reasons[case.pk] = "Nobody teaches this student now."
        elif not chosen[case.pk]:
            reasons[case.pk] = f"Asked already: {', '.join(each.name for each in wanted)}."
    batch.skip(reasons)
    return chosen
