"""The days and weeks that goals are rated for."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.text import capfirst
from django.utils.translation import gettext, ngettext

from screening.languages import written_date
from screening.models.progress import Holiday, ProgressRating
from screening.models.support import Rhythm

Span = ProgressRating.Span
SPANS: dict[str, Span] = {Rhythm.WEEKLY: Span.WEEK, Rhythm.DAILY: Span.DAY}
# After this a rating would be a guess.
OPEN_FOR = timedelta(days=21)
_SATURDAY = 5


@dataclass(frozen=True, order=True)
class Period:
    first_day: date
    span: Span

    @classmethod
    def containing(cls, day: date, span: Span) -> "Period":
        return cls(day - timedelta(day.weekday()) if span == Span.WEEK else day, span)

    @property
    def last_day(self) -> date:
        return self.first_day + timedelta(self.span - 1)

    @property
    def is_week(self) -> bool:
        return self.span == Span.WEEK

    @property
    def unit(self) -> str:
        """Names the span in an address."""
        return self.span.name.lower()

    def __str__(self) -> str:
        if self.is_week:
            return gettext("Week of %(date)s") % {"date": written_date(self.first_day, "j F")}
        return capfirst(written_date(self.first_day, "l j F"))

    def why_closed(self, today: date) -> str:
        """Empty while it can be rated."""
        if self.first_day > today:
            return gettext("That day or week has not begun yet.")
        if today - self.last_day > OPEN_FOR:
            return ngettext(
                "Ratings can be given or changed for %(count)s day, and that time has passed.",
                "Ratings can be given or changed for %(count)s days, and that time has passed.",
                OPEN_FOR.days,
            ) % {"count": OPEN_FOR.days}
        return ""

    def school_days(self, holidays: Collection[Holiday]) -> list[date]:
        days = (self.first_day + timedelta(each) for each in range(self.span))
        return [
            day
            for day in days
            if day.weekday() < _SATURDAY and not any(off.first_day <= day <= off.last_day for off in holidays)
        ]


def open_periods(span: Span, today: date) -> list[Period]:
    """Latest first."""
    days = (today - timedelta(each) for each in range(OPEN_FOR.days + 1))
    return sorted({Period.containing(day, span) for day in days}, reverse=True)
