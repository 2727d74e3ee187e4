"""Current students, counted by the answers on their latest checklist: whom any rules would flag today."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Count, Subquery
from django.utils import timezone

from rules.ruleset import Rule, rounded_unless_small_group
from screening.models.accounts import User
from screening.models.consent import may_screen_q
from screening.models.schools import Student
from screening.training.pacing import in_slices
from screening.training.tally import checklists_latest_first

# A page can count this many students each time. A larger count is kept, and pages say when it was made.
QUICK_TO_COUNT = 5000
_KEPT_FOR_SECONDS = 60 * 60


class Flagged(NamedTuple):
    """Both are rounded, so that subtraction finds no small group. `students` is None if too few to show."""

    students: int | None
    out_of: int

    @property
    def share(self) -> float | None:
        return self.students / self.out_of if self.students else None


@dataclass(frozen=True)
class CurrentStudents:
    by_pattern: dict[int, int]
    counted_at: datetime

    @property
    def total(self) -> int | None:
        return rounded_unless_small_group(sum(self.by_pattern.values()))

    def flagged_by(self, rules: Iterable[Rule]) -> Flagged | None:
        """None if there are too few students to say anything of."""
        from rules.learning.patterns import fires  # NumPy stays out of web start-up.

        if not (total := self.total):
            return None
        first, *others = map(fires, rules)
        flags = sum(others, first).tolist()
        flagged = sum(students for pattern, students in self.by_pattern.items() if flags[pattern])
        return Flagged(rounded_unless_small_group(flagged), total)


def students_counted_for(reader: User) -> CurrentStudents:
    """A counsellor's are those of their own schools.

    Given a live total of all schools, they could change their own checklists until its rounding tipped over,
    and so learn another school's number exactly.
    """
    schools = None if reader.is_admin else sorted(reader.counselled_schools.values_list("pk", flat=True))
    kept = cache.get(_cache_key(schools))
    return CurrentStudents(*kept) if kept else count_students(schools)


def count_students(school_ids: Sequence[int] | None = None) -> CurrentStudents:
    """Afresh, in every school unless some are named. Pages follow this count from now on."""
    everyone = Student.objects.filter(may_screen_q(), is_active=True)
    latest = Subquery(checklists_latest_first().values("yes")[:1])
    counts: Counter[int | None] = Counter()
    for students in in_slices(everyone if school_ids is None else everyone.filter(school__in=school_ids)):
        patterns = students.annotate(pattern=latest).values_list("pattern")
        counts.update(dict(patterns.annotate(students=Count("*"))))
    counted = {pattern: count for pattern, count in counts.items() if pattern is not None}, timezone.now()
    key = _cache_key(school_ids)
    if counts.total() > QUICK_TO_COUNT:
        cache.set(key, counted, _KEPT_FOR_SECONDS)
    elif key in cache:
        cache.delete(key)
    return CurrentStudents(*counted)


def _cache_key(school_ids: Sequence[int] | None) -> str:
    return f"current-students-{hashlib.sha256(repr(school_ids).encode()).hexdigest()}"
