"""Whom to see first. The queue and its benchmark both order by `need`, so the rule stands here once."""

from collections.abc import Callable
from typing import Any

from rules.items import ITEMS

# One step of impact weighs as much as this many places in 100.
PLACES_PER_STEP = 6.0
# An impact that was not given lies between "a little" and "quite a lot": silence is not "not at all".
UNKNOWN_IMPACT = 1.5


def _first_known(value: Any, otherwise: Any) -> Any:
    return otherwise if value is None else value


def need(impact: Any, place: Any, ticks: Any, first_known: Callable[[Any, Any], Any] = _first_known) -> Any:
    """Higher is sooner. `impact` is 0 to 3 and `place` 0 to 100, and either may be None.

    It is plain arithmetic, so it takes numbers, arrays or, with SQL's COALESCE as `first_known`, columns.
    """
    unticked = 1.0 - ticks / float(len(ITEMS))
    # Roughly where that many ticks stand in a school: 5 at 84, and 9 at 98.
    usual_place = 100.0 - 70.0 * unticked**3
    return PLACES_PER_STEP * first_known(impact, UNKNOWN_IMPACT) + first_known(place, usual_place)
