"""Which teachers see a support plan."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple, Self

from django.db.models import Exists, OuterRef, QuerySet

from screening.access import scope
from screening.casework.delivery import name_with_obstacle, why_unreachable
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.consent import may_screen_q
from screening.models.goals import Goal
from screening.models.schools import Enrolment, Teaching, not_over_q
from screening.models.support import SupportPlan


class PlanReaders(NamedTuple):
    """The teachers whom a plan is meant for, by name."""

    reached: list[str]
    cannot_sign_in: list[str]

    @classmethod
    def among(cls, teachers: Iterable[User]) -> Self:
        teachers = sorted(set(teachers), key=lambda each: each.name)
        return cls(
            [each.name for each in teachers if not why_unreachable(each)],
            [name_with_obstacle(each) for each in teachers if why_unreachable(each)],
        )


def readers_of(case: Case) -> PlanReaders:
    shared_with = shared_plans().filter(case=case).values("classes")
    places = present_places().filter(student=case.student_id, school_class__in=shared_with)
    return PlanReaders.among(chain(*teachers_by_class(places.values("school_class")).values()))


def teachers_by_class(classes: QuerySet[Any, Any]) -> defaultdict[int, list[User]]:
    running = not_over_q("school_class__school", "ends_on")
    teachings = Teaching.objects.filter(running, school_class__in=classes, teacher__is_active=True)
    teachers = defaultdict(list)
    for each in teachings.select_related("teacher"):
        teachers[each.school_class_id].append(each.teacher)
    return teachers


def present_places() -> QuerySet[Enrolment]:
    return Enrolment.objects.attended().filter(
        not_over_q("school_class__school", "ends_on", "school_class__ends_on")
    )


def plans_shared_with(teacher: User) -> QuerySet[SupportPlan]:
    taught = list(scope.classes_taught(teacher).order_by().values_list("pk", flat=True))
    in_those_classes = Enrolment.objects.filter(school_class__in=taught).values("student")
    reached = Exists(_places_reached().filter(school_class__in=taught))
    return shared_plans().filter(reached, case__student__in=in_those_classes)


def goals_to_rate(teacher: User) -> QuerySet[Goal]:
    """The running goals of the plans that the teacher sees now."""
    return Goal.objects.filter(plan__in=plans_shared_with(teacher), ended_on=None)


def live_plans() -> QuerySet[SupportPlan]:
    """Shown to the teachers of a class that the student is in now."""
    return shared_plans().filter(Exists(_places_reached()))


def plans_left_behind() -> QuerySet[SupportPlan]:
    """Meant for teachers, but the student is no longer in any class that it was shared with."""
    return shared_plans().filter(~Exists(_places_reached()), case__student__is_active=True)


def shared_plans() -> QuerySet[SupportPlan]:
    return SupportPlan.objects.filter(may_screen_q("case__student__"), shared=True)


def _places_reached() -> QuerySet[Enrolment]:
    """In a query of plans, the student's current places in the plan's classes."""
    shared_with = SupportPlan.classes.through.objects.filter(supportplan=OuterRef(OuterRef("pk")))
    return present_places().filter(
        student=OuterRef("case__student"),
        school_class__in=shared_with.values("schoolclass"),
    )
