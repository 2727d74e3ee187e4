"""Bringing a case back up the queue when its plan is not helping, or nobody can tell whether it is."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery

from rules.progress import Verdict
from screening.casework import changes
from screening.casework.support.sharing import live_plans
from screening.models.accounts import User
from screening.models.cases import OPEN, Case, CaseEvent, first_due_date
from screening.models.event_kinds import Event
from screening.models.goals import Goal
from screening.models.progress import Holiday
from screening.models.schools import Student
from screening.models.support import SupportPlan
from screening.models.verdicts import Setback
from screening.schools.locks import locked

# Holidays apart, since the plan was last saved or a counsellor last looked. Newly worse does not wait.
WEEKS_TO_WAIT = {
    Setback.WORSE: 4,
    Setback.UNRATED: 4,
    Setback.NOT_USED: 4,
    Setback.NO_CHANGE: 6,
    Setback.TOO_FEW: 6,
}
_OF_VERDICT: dict[str, Setback] = {
    Verdict.NOT_USED: Setback.NOT_USED,
    Verdict.NO_CLEAR_CHANGE: Setback.NO_CHANGE,
    Verdict.TOO_FEW: Setback.TOO_FEW,
}
_EVENTS = {each: Event[f"BACK_{each.name}"] for each in Setback}


def bring_back_cases() -> None:
    holidays = defaultdict(list)
    for holiday in Holiday.objects.all():
        holidays[holiday.school_id].append(holiday)
    # Read without a lock first: nearly every plan needs nothing.
    watched = _watched_plans()
    open_cases = Case.objects.filter(OPEN, student__in=watched.values("case__student"))
    by_student = {case.student_id: case for case in open_cases}
    for plan in watched:
        case, days_off = (
            by_student.get(plan.case.student_id, plan.case),
            holidays[plan.case.student.school_id],
        )
        if _setback_due(plan, case, days_off) != case.setback:
            _bring_back(plan.case.student_id, days_off)
    Case.objects.exclude(setback="").exclude(pk__in=open_cases.values("pk")).update(setback="")


def carry_on(counsellor: User, case: Case) -> None:
    """The counsellor has looked, and changes nothing."""
    with changes.changing(counsellor, case):
        if case.setback:
            changes.add_event(case, counsellor, Event.PROGRESS_SEEN)


def could_reopen(closed: Collection[Case]) -> int:
    """How many of these cases' students have a plan that would bring them back to the queue."""
    return _watched_plans().filter(case__student__in=[case.student_id for case in closed]).count()


def _watched_plans() -> QuerySet[SupportPlan]:
    has_goals = Exists(Goal.objects.filter(plan=OuterRef("pk"), ended_on=None))
    plans = live_plans().filter(has_goals, case__student__is_active=True)
    # On any of the student's cases: or else closing a newer one would at once reopen the plan's own.
    looks = Case.objects.filter(student=OuterRef("case__student"), progress_seen_on__isnull=False)
    latest = Subquery(looks.order_by("-progress_seen_on").values("progress_seen_on")[:1])
    return plans.select_related("case__student__school").annotate(looked_on=latest)


@transaction.atomic
def _bring_back(student_id: int, holidays: Sequence[Holiday]) -> None:
    locked(Student.objects.filter(pk=student_id)).first()
    plan = _watched_plans().filter(case__student=student_id).first()
    if plan is None:
        return
    # A plan outlasts its case, and the student may have a newer one.
    case = Case.objects.filter(OPEN, student=student_id).first() or plan.case
    setback = _setback_due(plan, case, holidays)
    if setback and setback != case.setback:
        also = [] if case.is_open else [Event.REOPENED_FOR_PLAN]
        if not case.is_open:
            case.state, case.closed_at = Case.State.MONITORING, None
            case.due_on = first_due_date(plan.case.student.school)
        case.has_news = True
        case.promote_sample()
        changes.advance_version(case, None)
        changes.add_event(case, None, _EVENTS[Setback(setback)], also=also)
    case.setback = setback
    case.save()


def _setback_due(plan: SupportPlan, case: Case, holidays: Sequence[Holiday]) -> str:
    """The first that holds and has waited its time, or that is already waiting to be seen."""
    school = plan.case.student.school
    today, saved_on = school.today(), plan.saved_at.astimezone(school.zone).date()
    looked_on = max(filter(None, (saved_on, plan.looked_on)))  # type: ignore[attr-defined]
    for setback in _setbacks(plan, _weeks_in_school(plan.last_rated_on or saved_on, today, holidays)):
        if (
            setback == case.setback
            or _weeks_in_school(looked_on, today, holidays) >= WEEKS_TO_WAIT[setback]
            or (setback == Setback.WORSE and _is_newly_worse(plan, looked_on))
        ):
            return setback.value
    return ""


def _setbacks(plan: SupportPlan, weeks_unrated: float) -> Iterator[Setback]:
    if plan.verdict == Verdict.WORSE:
        yield Setback.WORSE
    if weeks_unrated >= WEEKS_TO_WAIT[Setback.UNRATED]:
        yield Setback.UNRATED
    if plan.verdict in _OF_VERDICT and not plan.on_target:
        yield _OF_VERDICT[plan.verdict]


def _is_newly_worse(plan: SupportPlan, looked_on: date) -> bool:
    """Unless that is what the counsellor was last told, and has only lately looked at."""
    events = CaseEvent.objects.filter(case__student=plan.case.student_id, what__in=_EVENTS.values())
    told = events.order_by("pk").last()
    if told is None or told.what != Event.BACK_WORSE:
        return True
    return told.at.astimezone(plan.case.student.school.zone).date() > looked_on


def _weeks_in_school(since: date, until: date, holidays: Collection[Holiday]) -> float:
    days_off = {
        holiday.first_day + timedelta(day)
        for holiday in holidays
        if holiday.last_day > since
        for day in range((min(holiday.last_day, until) - holiday.first_day).days + 1)
    }
    return ((until - since).days - sum(day > since for day in days_off)) / 7
