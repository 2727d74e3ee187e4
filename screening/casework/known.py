"""A student is known to the school if they have a recorded diagnosis or a live plan. For queries of cases."""

from typing import Any

from django.db import models
from django.db.models import Exists, OuterRef, Q, QuerySet, Value, When
from django.db.models.lookups import Exact

from screening.casework.support.sharing import live_plans
from screening.models.cases import Case, Outcome
from screening.models.support import SupportPlan
from screening.models.written import once_a_day, written
from screening.training.tally import latest_outcome


@once_a_day
def known_for() -> Any:
    """In words, or blank. The plan may belong to an earlier case."""
    reason = models.Case(
        When(Exact(latest_outcome(), True), then=Value("Has a diagnosis")),
        When(
            Exists(live_plans().filter(case__student=OuterRef("student"))), then=Value("Has a support plan")
        ),
        default=Value(""),
    )
    return written(Case, reason)


def known_q() -> Q:
    return ~Q(Exact(known_for(), ""))


def known_among(cases: QuerySet[Case]) -> list[int]:
    # These spare most cases the costly check.
    confirmed = Outcome.objects.filter(confirmed=True, student=OuterRef("student"))
    planned = SupportPlan.objects.filter(shared=True, case__student=OuterRef("student"))
    likely = cases.filter(Exists(confirmed) | Exists(planned))
    return [pk for pk, reason in likely.values_list("pk", known_for()) if reason]
