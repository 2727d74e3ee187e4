"""Which fixed figures make up a report of several schools, each of which has its own windows."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from screening.models.schools import School
from screening.models.totals import FixedTotals
from screening.models.windows import Window
from screening.totals.fixing import latest_copies

_TOO_OLD = timedelta(days=365)


def fixed_windows(schools: Sequence[School]) -> list[Any]:
    """Each with its latest copy's `pk`. They are light, since a district has thousands."""
    copies = latest_copies().filter(window__school__in=[school.pk for school in schools])
    fields = ("pk", "window__school", "window__mode", "window__opens_on", "window__closes_on")
    return list(copies.values_list(*fields, named=True))


def current_copies(windows: Sequence[Any], closed_by: date = date.max) -> list[FixedTotals]:
    """Each school's latest window, whole-class if it has one, with any beside it for other classes.

    `windows` come from `fixed_windows`. One that closed a year before the latest of them all is left out.
    """
    closed = [each for each in windows if each.window__closes_on <= closed_by]
    latest = max((each.window__closes_on for each in closed), default=closed_by)
    by_school = defaultdict(list)
    for each in closed:
        if latest - each.window__closes_on < _TOO_OLD:
            by_school[each.window__school].append(each)
    chosen = []
    for own in by_school.values():
        last = max(
            own,
            key=lambda each: (each.window__mode == Window.Mode.WHOLE_CLASS, each.window__closes_on, each.pk),
        )
        chosen += [
            each.pk
            for each in own
            if each is last
            or (each.window__mode == last.window__mode and each.window__closes_on > last.window__opens_on)
        ]
    copies = FixedTotals.objects.filter(pk__in=chosen).select_related("window__school")
    return list(copies.order_by("window__school__name", "window__school", "window"))
