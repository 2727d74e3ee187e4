"""A student is known to the school if they have a recorded diagnosis or a live plan. For queries of cases."""

from collections.abc import Collection
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from screening.casework.support.sharing import live_plans
from screening.models.cases import Case, Outcome
from screening.models.support import SupportPlan
from screening.training.tally import latest_outcome


def known_q() -> Q:
    """The plan may belong to an earlier case."""
    diagnosed: Exact[bool] = Exact(Coalesce(latest_outcome(), False), True)
    # Few students have any plan, and only they need the costly check.
    planned_for = Q(student__in=_planned_for())
    return Q(diagnosed) | (planned_for & Q(Exists(live_plans().filter(case__student=OuterRef("student")))))


def _planned_for() -> QuerySet[SupportPlan, Any]:
    return SupportPlan.objects.filter(shared=True).values("case__student")


def among_q(case_ids: Collection[int]) -> Q:
    """Written out, since preparing a district's thousands of parameters takes longer than the query."""
    return Q(pk__in=RawSQL(",".join(f"{pk:d}" for pk in case_ids) or "0", ()))


def known_among(cases: QuerySet[Case]) -> dict[int, str]:
    """By case, what the student is known for."""
    # Two short lists, which spare most cases the look-ups.
    confirmed = Outcome.objects.filter(confirmed=True).values("student")
    likely = Q(student__in=confirmed) | Q(student__in=_planned_for())
    # Asked in one query, PostgreSQL checks a whole district's plans to answer for one school.
    candidates = Case.objects.filter(among_q(list(cases.filter(likely).values_list("pk", flat=True))))
    found = candidates.filter(known_q()).values_list("pk", latest_outcome())
    return {pk: "Has a diagnosis" if diagnosed else "Has a support plan" for pk, diagnosed in found}
