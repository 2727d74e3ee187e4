"""A student is known to the school if they have a recorded diagnosis or a live plan. For queries of cases."""

from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from screening.casework.support.sharing import live_plans
from screening.training.tally import latest_outcome


def diagnosed_q() -> Q:
    return Q(Exact(Coalesce(latest_outcome(), False), True))


def on_plan_q() -> Q:
    """The plan may belong to an earlier case."""
    return Q(Exists(live_plans().filter(case__student=OuterRef("student"))))


def known_q() -> Q:
    return diagnosed_q() | on_plan_q()
