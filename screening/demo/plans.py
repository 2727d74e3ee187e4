"""Support plans for ten fictional children, begun long enough ago to show whether they help."""

from datetime import timedelta
from random import Random

from django.db.models import DateField, F, Q
from django.db.models.functions import Cast
from django.utils import timezone

from rules.goals import GOALS
from rules.strategies import STRATEGIES
from screening.access import scope
from screening.casework.support import drafts, plans
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.schools import Student
from screening.models.support import Rhythm, SupportPlan

_WITH_DEMO_TEACHER, _WITH_OTHERS = 4, 6
_FURTHER_STEP = "Check in for a minute before each lesson, and name the goal."


def start_plans(counsellor: User, teacher: User) -> None:
    """For those who had most ticks last term and have no case this term, flagged or not."""
    random = Random(14)
    this_term = Case.objects.filter(opened_at__gt=timezone.now() - timedelta(weeks=8))
    free = Student.objects.exclude(pk__in=this_term.values("student")).order_by("pk")
    taught = Q(pk__in=scope.students_taught(teacher))
    chosen = [
        *_most_ticked(list(free.filter(taught)))[:_WITH_DEMO_TEACHER],
        *_most_ticked(list(free.filter(~taught, cases__origin=Case.Origin.FLAG)))[:_WITH_OTHERS],
    ]
    for number, student in enumerate(chosen):
        keys = drafts.suggested_goals(student)[: 1 + (number + 1) % 3]
        baselines = [random.randint(2, 4) for _ in keys]
        goals = [plans.GoalDraft(GOALS[key], at, at + 4) for key, at in zip(keys, baselines, strict=True)]
        steps = "\n".join(STRATEGIES[key] for key in keys if key in STRATEGIES) or _FURTHER_STEP
        rhythm = Rhythm.DAILY if number % 4 == 3 else Rhythm.WEEKLY
        # Last term's case, where there was one, was never closed after all.
        student.cases.update(
            state=Case.State.MONITORING, closed_at=None, due_on=student.school.today() + timedelta(weeks=3)
        )
        plan = plans.start_plan(counsellor, student, steps, goals, rhythm)
        weeks = 9 + number % 4
        if number % 5 == 1:
            _move_back(plan, weeks - 4)
            plans.save_plan(counsellor, plan.case, f"{steps}\n{_FURTHER_STEP}", goals, rhythm)
            weeks = 4
        _move_back(plan, weeks)


def _most_ticked(students: list[Student]) -> list[Student]:
    return sorted(students, key=lambda each: -each.checklists.earliest("rated_on").yes.bit_count())


def _move_back(plan: SupportPlan, weeks: int) -> None:
    ago = timedelta(weeks=weeks)
    SupportPlan.objects.filter(pk=plan.pk).update(saved_at=F("saved_at") - ago)
    for rows in (plan.goals, plan.versions):
        rows.update(began_on=Cast(F("began_on") - ago, DateField()))
    plan.versions.update(saved_at=F("saved_at") - ago)
    plan.case.events.update(at=F("at") - ago)
    started_here = Case.objects.filter(plan=plan, origin=Case.Origin.PLAN)
    started_here.update(opened_at=F("opened_at") - ago, decided_at=F("decided_at") - ago)
