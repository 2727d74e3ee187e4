"""Actions on a case. A teacher sees only the words and date of their own, while they teach the student."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from screening.access import scope
from screening.audit import log
from screening.casework.cases import possible_owners
from screening.casework.changes import add_event
from screening.casework.delivery import why_unreachable
from screening.checklists.rateable import lock_student
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.consent import may_screen_q
from screening.models.event_kinds import Event
from screening.models.meetings import CaseAction, Meeting, action_overdue_q
from screening.models.schools import Enrolment, Student, not_over_q
from screening.refusal import Refused, Stale

_RELATED = ("owner", "done_by", "meeting", "case__student__school")


def actions_counselled(counsellor: User) -> QuerySet[CaseAction]:
    return CaseAction.objects.filter(case__in=scope.cases_counselled(counsellor)).select_related(*_RELATED)


def overdue_for(counsellor: User) -> QuerySet[CaseAction]:
    """On closed cases too: what was promised is still owed."""
    return _at_their_schools(counsellor, CaseAction.objects.filter(action_overdue_q()))


def coming_for(counsellor: User) -> QuerySet[CaseAction]:
    """Their own that are still to do, and not yet overdue."""
    own = CaseAction.objects.filter(owner=counsellor, for_teacher=False, done_at=None)
    return _at_their_schools(counsellor, own.exclude(action_overdue_q()))


def _at_their_schools(counsellor: User, actions: QuerySet[CaseAction]) -> QuerySet[CaseAction]:
    # Starting from the few that are undone spares a pass over a district's cases.
    counselled = scope.schools_counselled(counsellor).filter(pk=OuterRef("case__student__school"))
    return actions.filter(Exists(counselled)).select_related(*_RELATED).order_by("due_on", "pk")


def given_to(teacher: User) -> QuerySet[CaseAction]:
    taught = scope.students_taught(teacher).filter(may_screen_q())
    own = CaseAction.objects.filter(owner=teacher, for_teacher=True, case__student__in=taught)
    return own.select_related("case__student__school").order_by("due_on", "pk")


def teachers_of(student_ids: Collection[int]) -> dict[int, list[User]]:
    """By student, those who would see an action that was given to them."""
    teaching = "school_class__teachings"
    places = Enrolment.objects.attended().filter(
        may_screen_q("student__"),
        not_over_q("school_class__school", "ends_on", "school_class__ends_on", f"{teaching}__ends_on"),
        student__in=student_ids,
    )
    pairs = set(places.values_list("student", f"{teaching}__teacher"))
    teachers = list(User.objects.filter(pk__in={teacher for _, teacher in pairs}, is_active=True))
    return {pk: [each for each in teachers if (pk, each.pk) in pairs] for pk in student_ids}


def with_reach(actions: QuerySet[CaseAction]) -> list[CaseAction]:
    """Those still to do first. Each says whether it `reaches_teacher` now."""
    found = list(
        actions.select_related(*_RELATED).order_by(F("done_at").desc(nulls_first=True), "due_on", "pk")
    )
    students = {each.case.student_id for each in found if each.for_teacher}
    teachers = teachers_of(students) if students else {}
    for each in found:
        reached = each.for_teacher and each.owner in teachers[each.case.student_id]
        each.reaches_teacher = reached and not why_unreachable(each.owner)  # type: ignore[attr-defined, arg-type]
    return found


def add(
    counsellor: User,
    case: Case,
    text: str,
    due_on: date,
    owner: User | None = None,
    outsider: str = "",
    meeting: Meeting | None = None,
) -> CaseAction:
    with _changing(counsellor, case, scope.students_counselled(counsellor)) as student:
        action = CaseAction(case=case, meeting=meeting, text=text, due_on=due_on, added_by=counsellor)
        _give(action, student, owner, outsider)
        action.save()
        _note(action, counsellor, Event.ACTION_ADDED)
    return action


def change(
    counsellor: User,
    action: CaseAction,
    version: int,
    text: str,
    due_on: date,
    owner: User | None,
    outsider: str,
) -> None:
    with _changing(counsellor, action.case, scope.students_counselled(counsellor)) as student:
        action = _afresh(action)
        if (action.text, action.due_on, action.owner, action.outsider) == (text, due_on, owner, outsider):
            return
        if version != action.version:
            raise Stale(
                f"This action changed after you opened it. It now says “{action.text}”, "
                f"for {action.owner_name}. Save again if you still want your change.",
                action.version,
            )
        if (owner, outsider) != (action.owner, action.outsider):
            _give(action, student, owner, outsider)
        action.text, action.due_on, action.version = text, due_on, version + 1
        action.save()
        _note(action, counsellor, Event.ACTION_CHANGED)


def mark(by: User, action: CaseAction, done: bool) -> None:
    """For a counsellor, or the teacher who owns it. Saying what it already says changes nothing."""
    with _changing(by, action.case, scope.visible_students(by)):
        action = _afresh(action)
        if done != (action.done_at is not None):
            action.done_at, action.done_by = (timezone.now(), by) if done else (None, None)
            action.save()
            _note(action, by, Event.ACTION_DONE if done else Event.ACTION_UNDONE)


def remove(counsellor: User, action: CaseAction) -> None:
    """The case's history keeps its words."""
    with _changing(counsellor, action.case, scope.students_counselled(counsellor)):
        action = _afresh(action)
        _note(action, counsellor, Event.ACTION_REMOVED)
        action.delete()


@contextmanager
def _changing(by: User, case: Case, among: QuerySet[Student]) -> Iterator[Student]:
    """Unlike other changes to a case, this leaves its news unread: ticking off an action reads nothing."""
    with transaction.atomic():
        yield lock_student(among, case.student_id)
        Case.objects.filter(pk=case.pk).update(touched=True)
        log.record(by, log.Action.CHANGED, log.Kind.ACTION, [case.student_id])


def _afresh(action: CaseAction) -> CaseAction:
    found = CaseAction.objects.filter(pk=action.pk).first()
    if found is None:
        raise Refused(gettext("This action has been removed."))
    return found


def _give(action: CaseAction, student: Student, owner: User | None, outsider: str) -> None:
    if bool(owner) == bool(outsider):
        raise Refused("Give the action one owner.")
    action.owner, action.outsider = owner, outsider
    action.for_teacher = owner is not None and owner not in possible_owners(student.school_id)
    if action.for_teacher and owner not in teachers_of([student.pk])[student.pk]:
        raise Refused("That person cannot be shown this student now. Choose another owner, or type a name.")


def _note(action: CaseAction, by: User, what: Event) -> None:
    add_event(action.case, by, what, action.text, owner=action.owner_name, day=str(action.due_on))
