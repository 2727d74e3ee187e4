"""Fixing a window's figures for leaders: when it closes, and when a report is issued.

Only blurred counts are stored, so no arithmetic on any number of copies gives back a true one. Averaging
many copies would wear the blur down, so each must wait longer than the last. Whether a copy is made depends
on dates alone, and never on what has happened to a student.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta
from random import Random, SystemRandom

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from rules.ruleset import SMALLEST_GROUP
from screening.audit import log
from screening.models.accounts import User
from screening.models.checklists import Checklist
from screening.models.schools import today_at
from screening.models.totals import FixedTotals
from screening.models.windows import Window
from screening.refusal import Refused
from screening.schools.locks import lock_roster
from screening.totals.counting import count_follow_up, count_screening
from screening.totals.counts import AGES, ALL, FOLLOW_UP, SCREENING, SEXES, TIMELY, YEAR, Counts, blurred

Stored = dict[str, dict[str, int]]

SHORTEST_WAIT = timedelta(weeks=2)
# After an upgrade every past window is due. The latest come first, and the rest in later runs.
_MOST_AT_ONCE = 200
_random: Random = SystemRandom()


def latest_copies() -> QuerySet[FixedTotals]:
    later = FixedTotals.objects.filter(window=OuterRef("window"), number__gt=OuterRef("number"))
    return FixedTotals.objects.filter(~Exists(later)).select_related("window__school")


def next_copy_on(copy: FixedTotals) -> date:
    """It waits as long again as the window had been closed, which allows six copies in a year."""
    return copy.fixed_on + max(SHORTEST_WAIT, copy.fixed_on - copy.window.closes_on)


def may_issue_after(copy: FixedTotals) -> bool:
    window = copy.window
    return window.has_closed and not copy.reopened and next_copy_on(copy) <= window.school.today()


def issue(by: User, copies: Iterable[FixedTotals]) -> int:
    """Counts the follow-up again where that is allowed, and says for how many windows."""
    due = [
        each for each in latest_copies().filter(pk__in=[each.pk for each in copies]) if may_issue_after(each)
    ]
    if not (made := _fix(by, [each.window for each in due], due)):
        raise Refused("These figures were fixed too recently to be issued again.")
    return made


def fix_closed_windows() -> None:
    """Those that have no figures yet, and those that were reopened and have closed again."""
    closed = Window.objects.filter(Q(closes_on__lt=today_at("school")) | Q(was_to_close_on__isnull=False))
    # Closing too soon is a common slip, so the first recount need not wait.
    reopened = [
        copy
        for copy in latest_copies().filter(reopened=True, window__in=closed)
        if copy.number == 1 or next_copy_on(copy) <= copy.window.school.today()
    ]
    unfixed = closed.filter(fixed_totals=None).order_by("-closes_on")[:_MOST_AT_ONCE]
    _fix(None, [*unfixed, *(copy.window for copy in reopened)], reopened)


def blurred_screening(counts: Counts, random: Random) -> Stored:
    """A small year group is left out, since even its name could stand for one child."""
    stored = {ALL: blurred(counts[ALL], SCREENING, random)}
    stored |= {group: blurred(counts.get(group, Counter()), SCREENING[1:], random) for group in SEXES | AGES}
    years = {
        group: blurred(counts[group], SCREENING, random)
        for group in sorted(counts)
        if group.startswith(YEAR) and counts[group]["students"] > 1
    }
    return stored | {group: tally for group, tally in years.items() if tally["students"] >= SMALLEST_GROUP}


def with_follow_up(stored: Stored, counts: Counts, random: Random) -> Stored:
    """The screening is carried over as it is. Each further figure of a child would weaken the blur."""
    stages = {group: FOLLOW_UP for group in stored if group.startswith(YEAR)} | {ALL: FOLLOW_UP + TIMELY}
    return {
        group: tally | blurred(counts.get(group, Counter()), stages.get(group, ()), random)
        for group, tally in stored.items()
    }


def _fix(by: User | None, windows: Sequence[Window], before: Iterable[FixedTotals]) -> int:
    """Counts first, so that teachers do not wait for the lock meanwhile."""
    if not windows:
        return 0
    last = {copy.window_id: copy for copy in before}
    screening = {window: copy.counts for window, copy in last.items() if not copy.reopened}
    for window_id, counts in count_screening([each for each in windows if each.pk not in screening]).items():
        screening[window_id] = blurred_screening(counts, _random)
    follow_up, moved_up = count_follow_up(windows), of_earlier_years(windows)
    copies = []
    for window in windows:
        stored = screening[window.pk]
        if window.pk in moved_up:
            stored = {group: tally for group, tally in stored.items() if not group.startswith(YEAR)}
        copies.append(
            FixedTotals(
                window=window,
                number=last[window.pk].number + 1 if window.pk in last else 1,
                fixed_on=window.school.today(),
                counts=with_follow_up(stored, follow_up[window.pk], _random),
            )
        )
    return _save(by, copies)


def of_earlier_years(windows: Sequence[Window]) -> set[int]:
    """All of their classes have closed, so their students' year groups are no longer those of the time."""
    rated = Checklist.objects.filter(window=OuterRef("pk"))
    over = Window.objects.filter(Exists(rated), ~Exists(rated.filter(school_class__is_active=True)))
    return set(over.filter(pk__in=[each.pk for each in windows]).values_list("pk", flat=True))


@transaction.atomic
def _save(by: User | None, copies: list[FixedTotals]) -> int:
    """Leaves out a window that was reopened, deleted or fixed by someone else during the count."""
    lock_roster()
    windows = Window.objects.filter(pk__in=[copy.window_id for copy in copies])
    closed_on = {window.pk: window.closes_on for window in windows if window.has_closed}
    taken = set(FixedTotals.objects.filter(window__in=windows).values_list("window", "number"))
    fresh = FixedTotals.objects.bulk_create(
        copy
        for copy in copies
        if closed_on.get(copy.window_id) == copy.window.closes_on
        and (copy.window_id, copy.number) not in taken
    )
    named = ({"window": copy.window.name, "school": copy.window.school.name} for copy in fresh)
    log.record_each(by, log.Action.CHANGED, ((log.Kind.REPORT_FIXED, each) for each in named))
    return len(fresh)
