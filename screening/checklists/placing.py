"""Keeping each class checklist's place current. The worker does it, so that a save waits for none of it."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Count, Q, Sum
from django.utils import timezone

from rules.raters import Places, Ranking
from screening.models.bulk import insert_rows
from screening.models.checklists import Checklist
from screening.models.consent import may_screen_q
from screening.models.places import Place, Placing
from screening.models.schools import Enrolment
from screening.models.windows import Window, YearStart
from screening.schools.locks import lock_roster
from screening.schools.year_groups import year_name

# Among fewer, "96 in 100" would claim too much.
FEWEST_TO_COMPARE = 20
# A teacher may begin with the children who worry them, so a class counts only once most of it is rated.
MOST_OF_A_CLASS = 2 / 3
# Class lists and year groups change without a save, and are caught up with this often.
REDO_OPEN_AFTER, REDO_CLOSED_AFTER = timedelta(hours=1), timedelta(days=7)
_COLUMNS = ("checklist_id", "ticks", "percentile", "allowance", "year_group", "year_percentile")


class _Rated(NamedTuple):
    checklist: int
    rater: int | None
    ticks: int
    year_group: str
    in_whole_class: bool


def place_due_windows(seconds: float = float("inf")) -> None:
    """Newest first, so that after an upgrade the queue is in order soonest. What is left stays due."""
    deadline = time.monotonic() + seconds
    for window, fingerprint in _due():
        _store(window, fingerprint, _places(_ratings(window)))
        if time.monotonic() > deadline:
            return


def _due() -> Iterator[tuple[Window, str]]:
    now = timezone.now()
    # Wide enough for any time zone, and for a save in a window's last minute.
    recent = Window.objects.filter(closes_on__gte=now.date() - timedelta(2)).values("pk")
    saves = (
        Checklist.objects.filter(window__in=recent)
        .values_list("window")
        .annotate(Count("pk"), Sum("version"))
    )
    saved = {window: counts for window, *counts in saves}
    windows = Window.objects.values_list(
        "pk", "mode", "school__consent_mode", "placing__fingerprint", "placing__at"
    )
    for pk, mode, consent_mode, placed_as, placed_at in windows:
        fingerprint = f"{mode} {consent_mode} {saved.get(pk)}"
        is_current = placed_as == fingerprint and now - placed_at < (
            REDO_OPEN_AFTER if pk in saved else REDO_CLOSED_AFTER
        )
        if not is_current and (window := Window.objects.filter(pk=pk).first()):
            yield window, fingerprint


def _ratings(window: Window) -> list[_Rated]:
    if window.mode != Window.Mode.WHOLE_CLASS:
        return []
    screened = Checklist.objects.filter(
        may_screen_q("student__"), window=window, source=Checklist.Source.CLASS
    )
    rows = list(
        screened.exclude(level="", not_known=False).values_list(
            "pk", "school_class", "rater", "yes", "not_known", "student__year_group", "place__year_group"
        )
    )
    whole = _whole_classes(window, Counter(row[1] for row in rows))
    has_closed, years_hold = window.has_closed, _year_groups_hold(window)
    return [
        _Rated(
            pk,
            rater,
            yes.bit_count(),
            (has_closed and then) or (year_name(now) if years_hold else ""),
            group in whole,
        )
        for pk, group, rater, yes, not_known, now, then in rows
        if not not_known
    ]


def _whole_classes(window: Window, answered: Counter[int]) -> set[int]:
    day = min(window.closes_on, window.school.today())
    enrolled = Enrolment.objects.filter(
        may_screen_q("student__"),
        Q(started_on=None) | Q(started_on__lte=day),
        Q(ended_on=None) | Q(ended_on__gte=day),
        school_class__in=list(answered),
    )
    sizes = dict(enrolled.values_list("school_class").annotate(Count("student", distinct=True)))
    return {group for group, count in answered.items() if count >= MOST_OF_A_CLASS * sizes.get(group, 0)}


def _year_groups_hold(window: Window) -> bool:
    """Whether students are still in the year groups that they were rated in."""
    if not window.has_closed:
        return True

    def school_year(day: date) -> int:
        return day.year - (day.month < window.school.year_starts_month)

    moved_up = YearStart.objects.filter(school=window.school, day__gte=window.closes_on)
    return school_year(window.closes_on) == school_year(window.school.today()) and not moved_up.exists()


def _places(rated: list[_Rated]) -> list[tuple[Any, ...]]:
    """A class that is partly rated is placed among the whole ones, with no allowance for its teacher."""
    whole = [each for each in rated if each.in_whole_class]
    if len(whole) < FEWEST_TO_COMPARE:
        return []
    places = Places(Counter((each.rater, each.ticks) for each in whole))
    counts: dict[str, Counter[float]] = defaultdict(Counter)
    for each in whole:
        counts[each.year_group][each.ticks] += 1
    norms = {year: Ranking(own) for year, own in counts.items() if year and own.total() >= FEWEST_TO_COMPARE}

    def place(each: _Rated) -> tuple[Any, ...]:
        rating = each.rater if each.in_whole_class else None, each.ticks
        in_year = norms[each.year_group].below(each.ticks) if each.year_group in norms else None
        # "Year " may have made the name longer than its column.
        year = each.year_group[:30]
        return (
            each.checklist,
            each.ticks,
            places.percentile(*rating),
            places.allowance(*rating),
            year,
            in_year,
        )

    return list(map(place, rated))


def _store(window: Window, fingerprint: str, places: list[tuple[Any, ...]]) -> None:
    stored = Place.objects.filter(checklist__window=window)
    changed = set(places) != set(stored.values_list(*_COLUMNS))
    with transaction.atomic():
        # Erasure, merging and deleting a window take this lock too, and may have come since the reading.
        lock_roster()
        present = set(window.checklists.values_list("pk", flat=True))
        if not (
            present.issuperset(row[0] for row in places) and Window.objects.filter(pk=window.pk).exists()
        ):
            return
        if changed:
            stored.delete()
            insert_rows(Place, _COLUMNS, places)
        Placing.objects.update_or_create(
            window=window, defaults={"fingerprint": fingerprint, "at": timezone.now()}
        )
