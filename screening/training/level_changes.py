"""How many current students another rule set would put at a different level."""

from collections import Counter
from typing import TypedDict

from rules.ruleset import Level, RuleSet, rounded_unless_small_group
from screening.training.current_students import CurrentStudents, count_students

# Good rules flag about one child in seven.
_USUAL_MOST_FLAGGED = 0.25


class LevelChanges(TypedDict):
    """Numbers of students: None if too few to show, and rounded so that subtraction finds no small group."""

    same_levels: bool  # for every possible checklist
    students: int | None
    changed: int | None
    newly_flagged: int | None
    no_longer_flagged: int | None
    flagged_before: int | None
    flagged_after: int | None
    flags_too_many: bool  # more than before, and more than is usual


def level_changes(
    candidate: RuleSet, active: RuleSet, counted: CurrentStudents | None = None
) -> LevelChanges:
    """Both sets score each current student's latest checklist. They are counted afresh unless given."""
    before, after = ([score.level for score in each.table] for each in (active, candidate))
    moves: Counter[str] = Counter()
    for pattern, students in (counted or count_students()).by_pattern.items():
        old, new = before[pattern], after[pattern]
        moves["students"] += students
        moves["flagged_before"] += students * (old is Level.REVIEW)
        moves["flagged_after"] += students * (new is Level.REVIEW)
        if old is not new:
            moves["changed"] += students
            moves["newly_flagged"] += students * (new is Level.REVIEW)
            moves["no_longer_flagged"] += students * (old is Level.REVIEW)
    rounded = {name: rounded_unless_small_group(students) for name, students in moves.items()}
    usual = max(rounded.get("flagged_before") or 0, _USUAL_MOST_FLAGGED * (rounded.get("students") or 0))
    return LevelChanges(
        same_levels=before == after,
        students=rounded.get("students"),
        changed=rounded.get("changed"),
        newly_flagged=rounded.get("newly_flagged"),
        no_longer_flagged=rounded.get("no_longer_flagged"),
        flagged_before=rounded.get("flagged_before"),
        flagged_after=rounded.get("flagged_after"),
        flags_too_many=(rounded.get("flagged_after") or 0) > usual,
    )
