"""Choosing the rule set that scores new checklists. This is always a person's act."""

from rules import store
from rules.document import InvalidRuleSet
from rules.learning.verdicts import CLEARLY_WORSE
from rules.models import Activation, StoredRuleSet
from screening.audit import log
from screening.models.accounts import User
from screening.models.training import TrainingSettings
from screening.refusal import Refused
from screening.training.advice import current_advice
from screening.training.tally import current_tally


class ActiveChanged(Refused):
    def __init__(self, active_version: int) -> None:
        super().__init__(
            f"Someone has just activated version {active_version}, so nothing was changed. "
            "Check the figures against that version, and activate again if you still want to."
        )


def activate(admin: User, candidate: StoredRuleSet, replacing: int | None = None) -> None:
    """`replacing` is the active version that the admin was shown. Activating the active set does nothing."""
    active = store.active_version()
    if active == candidate.version:
        return
    if replacing not in (None, active):
        raise ActiveChanged(active)
    # Judging takes a tally, which is too slow to do while holding SQLite's one write lock.
    if reason := objection(candidate, active):
        raise Refused(reason)
    with store.locked():
        now_active = store.active_version()
        if now_active == candidate.version:
            return
        if now_active != active:
            raise ActiveChanged(now_active)
        Activation.objects.create(rule_set=candidate, by=admin.name)
        log.record(admin, log.Action.CHANGED, log.Kind.RULES_ACTIVATED, version=candidate.version)


def objection(candidate: StoredRuleSet, active_version: int) -> str | None:
    """Why the candidate cannot be activated. Going back to a safe set that has been active is always open."""
    from rules.training import clearly_worse  # NumPy stays out of web start-up.

    standing = standing_objection(candidate, active_version)
    if standing or candidate.activations.exists():
        return standing
    least = TrainingSettings.current().min_specificity
    if candidate.is_trained:
        # The run has just judged this very choice. Once enough outcomes have come since, its advice lapses.
        advice = current_advice(candidate, active_version)
        if advice and advice["action"] == "activate":
            return None
        least = candidate.report.get("min_specificity", least)
    return clearly_worse(current_tally(), store.load(candidate.version), store.load(active_version), least)


def standing_objection(candidate: StoredRuleSet, active_version: int) -> str | None:
    """What can be said without counting the records again: it is unsafe, or its own report condemns it."""
    try:
        store.load(candidate.version)
    except InvalidRuleSet as error:
        return str(error)
    found_worse = candidate.report.get("clearly_worse") and candidate.compared_with_id == active_version
    # What was found on the day of an import is not held against a set that can be measured again.
    still_holds = candidate.is_trained or "measured_at" in candidate.report
    if found_worse and still_holds and not candidate.activations.exists():
        return CLEARLY_WORSE
    return None
