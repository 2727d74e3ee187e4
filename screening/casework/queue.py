"""A counsellor's queue: which cases, and what each row shows. Their order is in `queue_order`."""

from collections.abc import Collection
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Value

from screening.access import scope
from screening.access.search import named_q
from screening.casework import queue_order
from screening.casework.known import known_among, known_for
from screening.casework.support.sharing import plans_left_behind
from screening.models.accounts import User
from screening.models.bulk import among_q
from screening.models.cases import OPEN, Case, overdue_q
from screening.models.meetings import CaseAction, action_overdue_q
from screening.models.schools import Enrolment, today_at
from screening.models.second_look import RaterInvitation
from screening.models.written import once_a_day, written

ENDED_STATES = (Case.State.CLOSED, Case.State.WITHDRAWN)
# The stored state New is shown as two: a known student's case is not counted or listed as new.
KNOWN = "known"
NOBODY = "nobody"
_UNSEEN = Q(state=Case.State.NEW)


def unowned_q() -> Q:
    """Also a case whose owner has left the school, so that it is not forgotten."""
    counselling = User.counselled_schools.through.objects.filter(
        user=OuterRef("owner"), user__is_active=True, school=OuterRef("student__school")
    )
    return Q(owner=None) | ~Q(Exists(counselling))


def shown_as_known(counsellor: User) -> Collection[int]:
    """Only for a new case does it change the order, a filter or a count that its student is known."""
    return known_among(scope.all_cases_counselled(counsellor).filter(OPEN, _UNSEEN))


def cases_in_queue(counsellor: User, known: Collection[int] | None = None, **filters: Any) -> QuerySet[Case]:
    """Open cases, those to see first at the top, unless the `state` filter asks for ended ones.

    Each has the `band` that `Listing` needs. `known` is `shown_as_known`, for a caller that has it already.
    """
    is_known = among_q(shown_as_known(counsellor) if known is None else known)
    cases = _matching(counsellor, is_known, **filters)
    if filters.get("state") in ENDED_STATES:
        return cases.alias(band=Value(0)).order_by("-closed_at", "-pk")
    return queue_order.first_to_see_first(cases, is_new=_UNSEEN & ~is_known)


def first_still_listed(counsellor: User, case_ids: list[int], **filters: Any) -> int | None:
    asks_known = filters.get("state") in (KNOWN, Case.State.NEW)
    known = known_among(Case.objects.filter(among_q(case_ids))) if asks_known else ()
    matching = _matching(counsellor, among_q(known), **filters).filter(among_q(case_ids))
    listed = set(matching.values_list("pk", flat=True))
    return next((pk for pk in case_ids if pk in listed), None)


def _matching(
    counsellor: User,
    is_known: Q,
    search: str = "",
    state: str = "",
    owner: str = "",
    priority: int | None = None,
    origin: str = "",
    school: int | None = None,
    school_class: int | None = None,
    overdue: bool = False,
    updated: bool = False,
) -> QuerySet[Case]:
    exact = {"priority": priority, "origin": origin, "student__school": school, "has_news": updated}
    cases = scope.all_cases_counselled(counsellor).filter(
        Q() if state in ENDED_STATES else OPEN,
        named_q(search, "student__"),
        **{name: value for name, value in exact.items() if value},
    )
    if state:
        shown_as = {KNOWN: _UNSEEN & is_known, Case.State.NEW: _UNSEEN & ~is_known}
        cases = cases.filter(shown_as.get(state, Q(state=state)))
    if school_class:
        places = Enrolment.objects.attended().filter(school_class=school_class)
        cases = cases.filter(student__in=places.values("student"))
    if owner:
        cases = cases.filter(unowned_q() if owner == NOBODY else Q(owner=int(owner)))
    return cases.filter(overdue_q()) if overdue else cases


@once_a_day
def _with_reasons() -> QuerySet[Any]:
    """Building it takes longer than running it. Callers filter it, so it holds no rows."""
    reasons = {
        "has_concern": queue_order.concern_q(),
        "flagged_again": queue_order.flagged_again_q(),
        "unowned": unowned_q(),
        "plan_left_behind": Exists(plans_left_behind().filter(case=OuterRef("pk"))),
        "has_overdue_action": Exists(CaseAction.objects.filter(action_overdue_q(), case=OuterRef("pk"))),
    }
    return Case.objects.select_related(
        "student__school", "checklist__place", "checklist__window", "owner"
    ).annotate(
        impact=queue_order.impact(),
        known_for=known_for(),
        **{name: written(Case, each) for name, each in reasons.items()},
    )


def queue_rows(case_ids: list[int]) -> list[Case]:
    """Those cases in that order, with all that a row of the queue shows."""
    found = _with_reasons().in_bulk(case_ids)
    classes = Enrolment.objects.attended().class_names([each.student_id for each in found.values()])
    for case in found.values():
        case.class_names = classes[case.student_id]
    return [found[each] for each in case_ids if each in found]


def requests_out(case_ids: list[int]) -> dict[int, list[RaterInvitation]]:
    """By case, those that have reached their day and were not revoked. Each says if it `is_answered`."""
    sent = RaterInvitation.objects.filter(
        Q(reply__isnull=False) | Q(opens_on__lte=today_at("school")), case__in=case_ids, revoked_at=None
    )
    by_case: dict[int, list[RaterInvitation]] = {}
    for each in sent.annotate(is_answered=Q(reply__isnull=False)).select_related("teacher").order_by("pk"):
        by_case.setdefault(each.case_id, []).append(each)
    return by_case


def queue_counts(counsellor: User, known: Collection[int] | None = None) -> dict[str, int]:
    is_known = among_q(shown_as_known(counsellor) if known is None else known)
    counts = (
        scope.all_cases_counselled(counsellor)
        .filter(OPEN)
        .aggregate(
            open=Count("pk"),
            unseen=Count("pk", filter=_UNSEEN),
            known=Count("pk", filter=_UNSEEN & is_known),
            overdue=Count("pk", filter=overdue_q()),
            mine=Count("pk", filter=Q(owner=counsellor)),
            news=Count("pk", filter=Q(has_news=True)),
        )
    )
    counts["new"] = counts.pop("unseen") - counts["known"]
    return counts
