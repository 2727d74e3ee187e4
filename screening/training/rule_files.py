"""A rule set as a file, to keep or to carry to another installation."""

from copy import copy
from typing import Any, NamedTuple

from django.db import transaction
from django.utils import timezone

from rules import store
from rules.document import InvalidRuleSet, from_json, to_json
from rules.learning.verdicts import in_full
from rules.models import StoredRuleSet
from rules.ruleset import RuleSet, rounded_to_ten, rounded_unless_small_group, unless_small_group
from rules.starter import STARTER
from screening.audit import log
from screening.models.accounts import User
from screening.models.training import TrainingSettings
from screening.refusal import Refused
from screening.training.current_students import count_students
from screening.training.level_changes import level_changes
from screening.training.tally import current_tally


class Examined(NamedTuple):
    rule_set: RuleSet
    report: dict[str, Any]
    compared_with: int


def export_rules(admin: User, stored: StoredRuleSet) -> str:
    log.record(admin, log.Action.EXPORTED, log.Kind.RULES, version=stored.version)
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
        log.record(admin, log.Action.CHANGED, log.Kind.RULES_IMPORTED, version=stored.version)
    return stored


def measured_now(stored: StoredRuleSet) -> StoredRuleSet:
    """For an imported set, an unsaved copy whose report is of today's records. Any other set as it is.

    A trained set's report stays as it was, because it has since seen the children it would be tested on.
    """
    if not stored.is_imported:
        return stored
    active_version, measured = store.active_version(), copy(stored)
    measured.compared_with_id = store.STARTER_VERSION if active_version == stored.version else active_version
    try:
        report = _report_on(store.load(stored.version), store.load(measured.compared_with_id))
    except InvalidRuleSet:
        return stored
    measured.report = {**report, "measured_at": timezone.now().isoformat()}
    return measured


def _report_on(rule_set: RuleSet, active: RuleSet) -> dict[str, Any]:
    """The parts of a training report that need no training."""
    from rules.learning.advice import Choice  # NumPy stays out of web start-up.
    from rules.learning.description import describe_rules
    from rules.learning.followup import FollowUp
    from rules.learning.measures import cross_tabulate, measure
    from rules.learning.patterns import flags
    from rules.training import clearly_worse

    tally, least = current_tally(), TrainingSettings.current().min_specificity
    evaluation = {
        name: measure(cross_tabulate([(tally, flags(each))]), FollowUp(tally))
        for name, each in (("new", rule_set), ("active", active), ("starter", STARTER))
    }
    children, flagged = tally.children.sum(), tally.children[flags(rule_set)].sum()
    measured, notes = ["These rules came from a file."], _fewest_yes_notes(rule_set)
    if unless_small_group(flagged):
        share = rounded_to_ten(flagged) / rounded_to_ten(children)
        measured.append(f"They flag about {share:.0%} of the children in the records here.")
    if (found := evaluation["new"]["sensitivity"]) and (cleared := evaluation["new"]["specificity"]):
        measured.append(
            f"They flag {found['value']:.0%} of those with confirmed ADHD "
            f"and {1 - cleared['value']:.0%} of the others."
        )
        if cleared["high"] < least:
            measured.append(f"That is over your limit on false flags, which is {100 - 100 * least:g}%.")
        notes.append("If these rules were learnt from the children here, the figures flatter them.")
    else:
        measured.append("There are not enough outcomes yet to say how often they are right.")
    students, refused = count_students(), bool(clearly_worse(tally, rule_set, active, least))
    advice = Choice(
        tally, flags(rule_set), flags(active), least, students.by_pattern, refused=refused
    ).advice()
    return {
        "advice": advice,
        "verdict": " ".join([in_full(advice), *measured]),
        "notes": notes,
        "measured": " ".join(measured),
        "clearly_worse": refused,
        "min_specificity": least,
        "children": rounded_unless_small_group(children),
        "outcomes_yes": rounded_unless_small_group(tally.yes.sum()),
        "outcomes_no": rounded_unless_small_group(tally.no.sum()),
        "rules": describe_rules(rule_set, tally),
        "evaluation": evaluation,
        "level_changes": level_changes(rule_set, active, students),
    }


def _fewest_yes_notes(rule_set: RuleSet) -> list[str]:
    """What can be said of how readily the rules flag, even with no records at all."""
    fewest, usual = (min(rule.shortfall(0) for rule in each.rules) for each in (rule_set, STARTER))
    if fewest >= usual:
        return []
    return [
        f"These rules can flag a child with yes to only {fewest} of the 13 items. "
        f"The starter rules need {usual}."
    ]
