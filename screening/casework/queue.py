"""A counsellor's queue: which cases, and in what order."""

from django.db.models import Count, Exists, OuterRef, Prefetch, Q, QuerySet

from screening.access import scope
from screening.access.search import named_q
from screening.casework.support.sharing import plans_left_behind
from screening.models.accounts import User
from screening.models.cases import OPEN, Case
from screening.models.schools import Enrolment, today_at
from screening.training.tally import latest_outcome

ENDED_STATES = (Case.State.CLOSED, Case.State.WITHDRAWN)
NOBODY = "nobody"


def overdue_q() -> Q:
    return OPEN & Q(due_on__lt=today_at("student__school"))


def unowned_q() -> Q:
    """Also a case whose owner has left the school, so that it is not forgotten."""
    counselling = User.counselled_schools.through.objects.filter(
        user=OuterRef("owner"), user__is_active=True, school=OuterRef("student__school")
    )
    return Q(owner=None) | ~Q(Exists(counselling))


def cases_in_queue(
    counsellor: User,
    search: str = "",
    state: str = "",
    owner: str = "",
    priority: int | None = None,
    origin: str = "",
    school: int | None = None,
    overdue: bool = False,
    updated: bool = False,
) -> QuerySet[Case]:
    """Open cases unless `state` says otherwise: overdue first, then by priority and due date."""
    exact = {
        "state": state,
        "priority": priority,
        "origin": origin,
        "student__school": school,
        "has_news": updated,
    }
    cases = scope.cases_counselled(counsellor).filter(
        named_q(search, "student__"), **{name: value for name, value in exact.items() if value}
    )
    if owner:
        cases = cases.filter(unowned_q() if owner == NOBODY else Q(owner=int(owner)))
    if overdue:
        cases = cases.filter(overdue_q())
    if state in ENDED_STATES:
        return cases.order_by("-closed_at", "-pk")
    in_time = Q(due_on__gte=today_at("student__school"))
    return cases.filter(OPEN).alias(in_time=in_time).order_by("in_time", "priority", "due_on", "pk")


def queue_rows(case_ids: list[int]) -> list[Case]:
    """Those cases in that order, with all that a row of the queue shows."""
    classes = Enrolment.objects.attended().select_related("school_class").order_by("school_class__name")
    found = (
        Case.objects.select_related("student__school", "checklist", "owner")
        .prefetch_related(Prefetch("student__enrolments", classes, to_attr="places"))
        .annotate(
            diagnosed=latest_outcome(),
            unowned=unowned_q(),
            plan_left_behind=Exists(plans_left_behind().filter(case=OuterRef("pk"))),
        )
        .in_bulk(case_ids)
    )
    return [found[each] for each in case_ids if each in found]


def queue_counts(counsellor: User) -> dict[str, int]:
    return (
        scope.cases_counselled(counsellor)
        .filter(OPEN)
        .aggregate(
            open=Count("pk"),
            new=Count("pk", filter=Q(state=Case.State.NEW)),
            overdue=Count("pk", filter=overdue_q()),
            mine=Count("pk", filter=Q(owner=counsellor)),
            news=Count("pk", filter=Q(has_news=True)),
        )
    )
