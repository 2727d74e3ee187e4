"""Where a version draws its line, in plain words: the limit that it was made for, and whom it flags."""

from dataclasses import dataclass

from rules import store
from rules.document import InvalidRuleSet
from rules.models import StoredRuleSet
from screening.training.current_students import CurrentStudents, Flagged


@dataclass(frozen=True)
class OperatingPoint:
    brief: str
    sentence: str
    students: CurrentStudents
    flagged: Flagged | None


def false_flags_in_100(min_specificity: float) -> str:
    return f"{round(100 - 100 * min_specificity, 2):g}"


def operating_point(stored: StoredRuleSet, students: CurrentStudents) -> OperatingPoint:
    try:
        flagged = students.flagged_by(store.load(stored.version).rules)
    except InvalidRuleSet:
        flagged = None
    return OperatingPoint(*_limit(stored), students, flagged)


def _limit(stored: StoredRuleSet) -> tuple[str, str]:
    """A report names the installation's limit even where the rules were not made to it."""
    if stored.is_imported:
        return "Not known", "These rules came from a file, which does not give their limit on false flags."
    if not stored.is_trained:
        return "No limit", "These rules are fixed counts of yes answers, with no limit on false flags."
    if stored.report.get("provisional"):
        return "No limit", "These rules flag whom the starter rules flag, with no limit on false flags."
    least = stored.report["min_specificity"]
    limit = f"{false_flags_in_100(least)} in 100"
    if least > (stored.report.get("floors_specificity") or 1):
        return (
            f"{limit}, not met",
            f"These rules were meant to flag at most {limit} children without ADHD, "
            "but the safety floors alone flag more than that.",
        )
    return limit, f"These rules were made to flag at most {limit} children without ADHD."
