"""How many current students another rule set would put at a different level."""

from collections import Counter
from typing import TypedDict, cast

from django.db.models import Count, OuterRef, Subquery
from django.utils import timezone

from rules import store
from rules.models import StoredRuleSet
from rules.ruleset import Level, RuleSet, rounded_unless_small_group
from screening.consent.permission import may_screen_q
from screening.schools.models import Student
from screening.training.pacing import in_slices
from screening.training.tally import screening_checklists


class LevelChanges(TypedDict):
    """Numbers of students: None if too few to show, and rounded so that subtraction finds no small group."""

    same_levels: bool  # for every possible checklist
    students: int | None
    changed: int | None
    newly_flagged: int | None
    no_longer_flagged: int | None


def level_changes(candidate: RuleSet, active: RuleSet) -> LevelChanges:
    """Both sets score each current student's latest checklist."""
    before, after = ([score.level for score in each.table] for each in (active, candidate))
    moves: Counter[str] = Counter()
    for pattern, students in _current_patterns().items():
        old, new = before[pattern], after[pattern]
        moves["students"] += students
        if old is not new:
            moves["changed"] += students
            moves["newly_flagged"] += students * (new is Level.REVIEW)
            moves["no_longer_flagged"] += students * (old is Level.REVIEW)
    return LevelChanges(
        same_levels=before == after,
        students=rounded_unless_small_group(moves["students"]),
        changed=rounded_unless_small_group(moves["changed"]),
        newly_flagged=rounded_unless_small_group(moves["newly_flagged"]),
        no_longer_flagged=rounded_unless_small_group(moves["no_longer_flagged"]),
    )


def latest_level_changes(candidate: StoredRuleSet, active_version: int) -> LevelChanges:
    """Counting a district takes a moment, so a version that was made today keeps its own count."""
    made_today = timezone.localdate(candidate.created_at) == timezone.localdate()
    if made_today and candidate.compared_with_id == active_version:
        return cast(LevelChanges, candidate.report["level_changes"])
    return level_changes(store.load(candidate.version), store.load(active_version))


def _current_patterns() -> dict[int, int]:
    latest = screening_checklists().filter(student=OuterRef("pk")).order_by("-rated_on", "-pk")
    counts: Counter[int | None] = Counter()
    for students in in_slices(Student.objects.filter(may_screen_q(), is_active=True)):
        patterns = students.annotate(pattern=Subquery(latest.values("yes")[:1])).values_list("pattern")
        counts.update(dict(patterns.annotate(students=Count("*"))))
    return {pattern: count for pattern, count in counts.items() if pattern is not None}
