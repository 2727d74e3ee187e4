"""Changing one goal of a plan. Each change is a new version of the plan."""

from typing import Any

from django.db import transaction

from screening.access import scope
from screening.casework.support.plans import GoalDraft, drafts_of, save_plan
from screening.checklists.rateable import lock_student
from screening.models.accounts import User
from screening.models.goals import Goal
from screening.models.schools import Student
from screening.models.support import SupportPlan
from screening.refusal import Refused


@transaction.atomic
def add_goal(counsellor: User, student: Student, goal: GoalDraft) -> Goal:
    lock_student(scope.students_counselled(counsellor), student.pk)
    plan = SupportPlan.objects.filter(case__student=student, ended_on=None).order_by("shared", "pk").last()
    if plan is None:
        raise Refused("This student has no support plan. Start one from the student's page.")
    before = drafts_of(plan)
    _save(counsellor, plan, [*before, goal])
    return plan.goals.exclude(pk__in=[each.same_as for each in before]).get(ended_on=None)


@transaction.atomic
def change_goal(counsellor: User, goal: Goal, **changes: Any) -> None:
    plan = _locked_plan(counsellor, goal)
    if goal.ended_on:
        raise Refused("This goal has ended. Add it again to carry on with it.")
    _save(
        counsellor,
        plan,
        [each._replace(**changes) if each.same_as == goal.pk else each for each in drafts_of(plan)],
    )


@transaction.atomic
def end_goal(counsellor: User, goal: Goal) -> None:
    plan = _locked_plan(counsellor, goal)
    if goal.ended_on:
        return
    if not (others := [each for each in drafts_of(plan) if each.same_as != goal.pk]):
        raise Refused("This is the plan's only goal. Add another first, or end the plan.")
    _save(counsellor, plan, others)


def _locked_plan(counsellor: User, goal: Goal) -> SupportPlan:
    """Brings the goal up to date too."""
    lock_student(scope.students_counselled(counsellor), goal.plan.case.student_id)
    goal.refresh_from_db()
    return SupportPlan.objects.get(pk=goal.plan_id)


def _save(counsellor: User, plan: SupportPlan, goals: list[GoalDraft]) -> None:
    save_plan(counsellor, plan.case, plan.text, goals, plan.rhythm, plan.shared)
