"""Whether the advice that came with a version still holds."""

from enum import StrEnum
from typing import TYPE_CHECKING

from rules.models import StoredRuleSet
from rules.ruleset import SMALLEST_GROUP
from screening.models.cases import Outcome

if TYPE_CHECKING:
    from rules.learning.advice import Advice

# Advice lapses once the outcomes have grown by this share.
_GROWTH = 0.2


class Standing(StrEnum):
    CURRENT = "current"
    NONE_GIVEN = "none_given"  # the starter rules, and versions made by 0.1.0
    IN_USE = "in_use"
    OTHER_RULES = "other_rules"  # it was compared with rules that are no longer active
    MORE_OUTCOMES = "more_outcomes"


def standing_of(stored: StoredRuleSet, active_version: int) -> Standing:
    if "advice" not in stored.report:
        return Standing.NONE_GIVEN
    if stored.version == active_version:
        return Standing.IN_USE
    if stored.compared_with_id != active_version:
        return Standing.OTHER_RULES
    if "measured_at" not in stored.report and _outcomes_have_grown(stored):
        return Standing.MORE_OUTCOMES
    return Standing.CURRENT


def current_advice(stored: StoredRuleSet, active_version: int) -> "Advice | None":
    return stored.report["advice"] if standing_of(stored, active_version) is Standing.CURRENT else None


def _outcomes_have_grown(stored: StoredRuleSet) -> bool:
    report = stored.report
    if wait := report["advice"]["wait"]:
        enough = wait["flagged"] + wait["unflagged"]
    else:
        enough = _GROWTH * ((report["outcomes_yes"] or 0) + (report["outcomes_no"] or 0))
    return Outcome.objects.filter(recorded_at__gt=stored.created_at).count() >= max(enough, SMALLEST_GROUP)
