"""Writing a support plan and its goals, and ending it. Nothing here removes a version, a goal or a rating."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from rules.goals import library_key, names_a_condition
from screening.access import scope
from screening.audit import log
from screening.casework import cases, changes
from screening.casework.progress.reading import update_verdicts
from screening.casework.support.sharing import present_places, readers_of
from screening.checklists.rateable import lock_student, require_rateable
from screening.models.accounts import User
from screening.models.cases import OPEN, Case
from screening.models.event_kinds import Event
from screening.models.goals import BEST_RATING, LONGEST_GOAL, MOST_GOALS, Goal, PlanVersion
from screening.models.schools import Student
from screening.models.support import Rhythm, SupportPlan
from screening.refusal import Refused, Stale


class GoalDraft(NamedTuple):
    """Continues the plan's goal with the id `same_as`, or with this wording. Otherwise it is new."""

    wording: str
    baseline: int
    target: int
    same_as: int | None = None


def save_plan(
    counsellor: User,
    case: Case,
    text: str,
    goals: Sequence[GoalDraft],
    rhythm: str = Rhythm.WEEKLY,
    shared: bool = True,
    version: int | None = None,
) -> SupportPlan:
    """Sharing a plan gives it to the student's present classes and ends any other. It outlasts its case.

    Once it is shared, only a handover gives it to later classes.
    """
    text, goals = changes.checked_text(text), _checked(goals)
    if not text:
        raise Refused("Write what to do in class first.")
    if rhythm not in Rhythm.values:
        raise Refused("Choose whether the goals are rated weekly or daily.")
    with changes.changing(counsellor, case, log.Kind.SUPPORT_PLAN):
        plan = SupportPlan.objects.filter(case=case).first() or SupportPlan(case=case)
        running = {each[:3] for each in drafts_of(plan)}
        rewritten = (plan.text, plan.rhythm, running) != (text, rhythm, {each[:3] for each in goals})
        # Saving a colleague's plan unchanged still signs it, as when they have left.
        if not rewritten and (plan.shared, plan.saved_by_id) == (shared, counsellor.pk):
            return plan
        was_shared = plan.pk is not None and plan.shared
        _advance_version(plan, version)
        plan.text, plan.aims, plan.rhythm, plan.shared, plan.ended_on = text, "", rhythm, shared, None
        plan.saved_by, plan.saved_at = counsellor, timezone.now()
        plan.save()
        if shared and not was_shared:
            plan.classes.set(
                present_places().filter(student=case.student_id).values_list("school_class", flat=True)
            )
            plan.kept_from.clear()
        today = case.student.school.today()
        if rewritten:
            _set_goals(plan, goals, today)
            _keep_version(plan, today)
            update_verdicts(plan)
        if shared:
            for other in SupportPlan.objects.filter(case__student=case.student_id, shared=True).exclude(
                case=case
            ):
                other.end(today)
                changes.add_event(other.case, counsellor, Event.PLAN_REPLACED)
        changes.add_event(case, counsellor, _how_far_shared(plan))
        return plan


@transaction.atomic
def start_plan(
    counsellor: User,
    student: Student,
    text: str,
    goals: Sequence[GoalDraft],
    rhythm: str = Rhythm.WEEKLY,
    shared: bool = True,
    version: int | None = None,
) -> SupportPlan:
    """Needs no flag. With no open case, one opens with the plan, already being monitored."""
    student = lock_student(scope.students_counselled(counsellor), student.pk)
    require_rateable(student)
    # A plan that a colleague has just started is written to, so that `version` is checked against it.
    case = (
        student.cases.filter(OPEN | Q(plan__shared=True))
        .order_by(F("plan__shared").desc(nulls_last=True))
        .first()
    )
    if case is None:
        case = cases.new_case(student, Case.Origin.PLAN)
        case.save()
        cases.enter_state(counsellor, case, Case.State.MONITORING)
        case.save()
    return save_plan(counsellor, case, text, goals, rhythm, shared, version)


def end_plan(counsellor: User, case: Case, reason: str = "", version: int | None = None) -> None:
    """Teachers no longer see it or rate it. Saving it again starts it again."""
    with changes.changing(counsellor, case, log.Kind.SUPPORT_PLAN):
        plan = SupportPlan.objects.get(case=case)
        if plan.ended_on is None:
            _advance_version(plan, version)
            plan.end(case.student.school.today())
            changes.add_event(case, counsellor, Event.PLAN_ENDED, reason)


def drafts_of(plan: SupportPlan, earlier: PlanVersion | None = None) -> list[GoalDraft]:
    """The goals that are running, or those of an earlier version if it had any."""
    running = plan.goals.filter(ended_on=None).in_bulk() if plan.pk else {}
    if earlier and earlier.goals:
        return [
            GoalDraft(
                each["wording"],
                each["baseline"],
                each["target"],
                each["id"] if each["id"] in running else None,
            )
            for each in earlier.goals
        ]
    return [GoalDraft(each.wording, each.baseline, each.target, each.pk) for each in running.values()]


def _checked(goals: Sequence[GoalDraft]) -> list[GoalDraft]:
    goals = [each._replace(wording=" ".join(each.wording.split())) for each in goals]
    if not 1 <= len(goals) <= MOST_GOALS:
        raise Refused("Give the plan one, two or three goals.")
    if not all(0 < len(each.wording) <= LONGEST_GOAL for each in goals):
        raise Refused(f"Write each goal in {LONGEST_GOAL} characters or fewer.")
    if not all(0 <= each.baseline < each.target <= BEST_RATING for each in goals):
        raise Refused("Give each goal a baseline and a higher target, from 0 to 10.")
    if any(names_a_condition(each.wording) for each in goals):
        raise Refused("Goals go home on the report card, so name no condition. Say what you want to see.")
    if len({_gist(each.wording) for each in goals}) < len(goals):
        raise Refused("Two of the goals are the same. Change one, or leave it out.")
    return goals


def _gist(wording: str) -> str:
    return wording.casefold().rstrip(".")


def _advance_version(plan: SupportPlan, seen: int | None) -> None:
    if seen not in (None, plan.version):
        what = "This plan was ended" if plan.ended_on else f"{plan.saved_by.name} saved this plan"
        raise Stale(
            f"{what} after you opened this page, so nothing of yours was saved. "
            "Read the plan in another tab, then try again if you still want to.",
            plan.version,
        )
    plan.version += 1


def _set_goals(plan: SupportPlan, drafts: list[GoalDraft], today: date) -> None:
    """A goal that comes back is the goal that it was, with its ratings."""
    unclaimed = plan.goals.in_bulk()
    named = [unclaimed.pop(each.same_as or 0, None) for each in drafts]
    once_worded = {_gist(each["wording"]): each["id"] for old in plan.versions.all() for each in old.goals}
    kept = []
    for draft, same in zip(drafts, named, strict=True):
        goal = same or unclaimed.pop(
            once_worded.get(_gist(draft.wording), 0), Goal(plan=plan, began_on=today)
        )
        goal.wording, goal.baseline, goal.target = draft[:3]
        goal.library_key, goal.ended_on = library_key(draft.wording) or goal.library_key, None
        goal.save()
        kept.append(goal.pk)
    plan.goals.filter(ended_on=None).exclude(pk__in=kept).update(ended_on=today)


def _keep_version(plan: SupportPlan, today: date) -> None:
    plan.versions.create(
        number=plan.versions.count() + 1,
        text=plan.text,
        rhythm=plan.rhythm,
        goals=list(plan.goals.filter(ended_on=None).values("id", "wording", "baseline", "target")),
        began_on=today,
        saved_by=plan.saved_by,
        saved_at=plan.saved_at,
    )


def _how_far_shared(plan: SupportPlan) -> Event:
    if not plan.shared:
        return Event.PLAN_SAVED
    readers = readers_of(plan.case)
    if not readers.reached:
        return Event.PLAN_UNSEEN
    return Event.PLAN_PART_SHARED if readers.cannot_sign_in else Event.PLAN_SHARED
