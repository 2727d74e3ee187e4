"""Which teachers see a support plan."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from screening.access import scope
from screening.casework.delivery import name_with_obstacle, why_unreachable
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.consent import may_screen_q
from screening.models.goals import Goal
from screening.models.schools import Enrolment, not_over_q
from screening.models.support import SupportPlan


class PlanReaders(NamedTuple):
    """The teachers whom a plan is meant for, by name."""

    reached: list[str]
    cannot_sign_in: list[str]


def readers_of(case: Case) -> PlanReaders:
    shared_with = _shared_plans().filter(case=case, case__student__is_active=True).values("classes")
    places = Enrolment.objects.attended().filter(student=case.student_id, school_class__in=shared_with)
    teachers = User.objects.filter(
        teachings__school_class__in=places.values("school_class"), is_active=True
    ).distinct()
    return PlanReaders(
        [each.name for each in teachers if not why_unreachable(each)],
        [name_with_obstacle(each) for each in teachers if why_unreachable(each)],
    )


def plans_shared_with(teacher: User) -> QuerySet[SupportPlan]:
    taught = list(scope.classes_taught(teacher).order_by().values_list("pk", flat=True))
    in_those_classes = Enrolment.objects.filter(school_class__in=taught).values("student")
    reached = Exists(_places_reached().filter(school_class__in=taught))
    return _shared_plans().filter(reached, case__student__in=in_those_classes)


def goals_to_rate(teacher: User) -> QuerySet[Goal]:
    """The running goals of the plans that the teacher sees now."""
    return Goal.objects.filter(plan__in=plans_shared_with(teacher), ended_on=None)


def live_plans() -> QuerySet[SupportPlan]:
    """Shown to the teachers of a class that the student is in now."""
    return _shared_plans().filter(Exists(_places_reached()))


def plans_left_behind() -> QuerySet[SupportPlan]:
    """Meant for teachers, but the student is no longer in any class that it was shared with."""
    return _shared_plans().filter(~Exists(_places_reached()), case__student__is_active=True)


def _shared_plans() -> QuerySet[SupportPlan]:
    return SupportPlan.objects.filter(may_screen_q("case__student__"), shared=True)


def _places_reached() -> QuerySet[Enrolment]:
    """In a query of plans, the student's current places in the plan's classes."""
    shared_with = SupportPlan.classes.through.objects.filter(supportplan=OuterRef(OuterRef("pk")))
    return Enrolment.objects.attended().filter(
        not_over_q("school_class__school", "ends_on"),
        student=OuterRef("case__student"),
        school_class__in=shared_with.values("schoolclass"),
    )
