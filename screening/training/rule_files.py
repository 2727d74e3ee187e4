"""A rule set as a file, to keep or to carry to another installation."""

from typing import Any, NamedTuple

from django.db import transaction

from rules import store
from rules.document import InvalidRuleSet, from_json, to_json
from rules.models import StoredRuleSet
from rules.ruleset import RuleSet, rounded_unless_small_group, unless_small_group
from rules.starter import STARTER
from screening.accounts.models import User
from screening.audit import log
from screening.refusal import Refused
from screening.training.level_changes import level_changes
from screening.training.models import TrainingSettings
from screening.training.tally import current_tally

_NOT_TESTED = "These rules came from a file, and there are not enough outcomes yet to test them here."


class Examined(NamedTuple):
    rule_set: RuleSet
    report: dict[str, Any]
    compared_with: int


def export_rules(admin: User, stored: StoredRuleSet) -> str:
    log.record(admin, log.Action.EXPORTED, f"rule set, version {stored.version}")
    return to_json(store.load(stored.version))


def import_rules(admin: User, content: bytes) -> StoredRuleSet:
    """Keep a file's rules as a new, inactive version, with how they do on this installation's records."""
    return keep(admin, examine(content))


def examine(content: bytes) -> Examined:
    """Counting the records is slow, so call this outside any transaction."""
    try:
        rule_set = from_json(content)
    except InvalidRuleSet as error:
        raise Refused(str(error)) from error
    active_version = store.active_version()
    return Examined(rule_set, _report_on(rule_set, store.load(active_version)), active_version)


def keep(admin: User, examined: Examined) -> StoredRuleSet:
    rule_set, report, active_version = examined
    with transaction.atomic():
        stored = store.add(
            rule_set, StoredRuleSet.Origin.IMPORTED, report=report, compared_with_id=active_version
        )
        log.record(admin, log.Action.CHANGED, f"imported rule set, version {stored.version}")
    return stored


def _report_on(rule_set: RuleSet, active: RuleSet) -> dict[str, Any]:
    """The parts of a training report that need no training."""
    from rules.learning.description import describe_rules  # NumPy stays out of web start-up.
    from rules.learning.followup import FollowUp
    from rules.learning.measures import cross_tabulate, measure
    from rules.learning.patterns import flags
    from rules.training import clearly_worse

    tally, least = current_tally(), TrainingSettings.current().min_specificity
    evaluation = {
        name: measure(cross_tabulate([(tally, flags(each))]), FollowUp(tally))
        for name, each in (("new", rule_set), ("active", active), ("starter", STARTER))
    }
    worse = clearly_worse(tally, rule_set, active, least)
    verdict, notes = _NOT_TESTED, []
    if (found := evaluation["new"]["sensitivity"]) and (cleared := evaluation["new"]["specificity"]):
        notes.append("If these rules were learnt from the children here, the figures flatter them.")
        verdict = (
            f"On the records here, these imported rules flag {found['value']:.0%} of the children "
            f"with a confirmed need and {1 - cleared['value']:.0%} of the others."
        )
    return {
        "verdict": verdict,
        "notes": notes,
        "clearly_worse": bool(worse),
        "min_specificity": least,
        "children": rounded_unless_small_group(tally.children.sum()),
        "outcomes_yes": unless_small_group(tally.yes.sum()),
        "outcomes_no": unless_small_group(tally.no.sum()),
        "rules": describe_rules(rule_set, tally),
        "evaluation": evaluation,
        "level_changes": level_changes(rule_set, active),
    }
