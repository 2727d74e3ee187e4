"""Which of a student's consent records holds."""

from collections.abc import Iterable
from functools import reduce

from django.utils import timezone

from screening.models.consent import ConsentRecord
from screening.models.schools import School


def record_that_holds(records: Iterable[ConsentRecord], school: School) -> ConsentRecord | None:
    entered = sorted(records, key=lambda each: each.pk)
    if not entered:
        return None
    return reduce(lambda held, new: new if _replaces(new, held, school) else held, entered)


def _replaces(new: ConsentRecord, held: ConsentRecord, school: School) -> bool:
    """The later date holds. But a yes dated the day of its entry may be older, so any "no" replaces it."""
    takes_away = (new.screening, new.training) < (held.screening, held.training)
    return new.dated >= held.dated or (takes_away and _has_default_date(held, school))


def _has_default_date(record: ConsentRecord, school: School) -> bool:
    # It may have been entered before the school had a time zone of its own.
    zones = school.zone, timezone.get_default_timezone()
    return any(record.dated == record.recorded_at.astimezone(zone).date() for zone in zones)
