"""Which version of the rules is waiting to be read."""

from rules import store
from rules.models import StoredRuleSet
from screening.training.advice import current_advice


def waiting_version() -> StoredRuleSet | None:
    """The newest version, if it was made since the last activation and has never been active."""
    since = store.latest_activation().values("at")
    return StoredRuleSet.objects.filter(created_at__gt=since, activations=None).order_by("pk").last()


def advised_action(stored: StoredRuleSet) -> str:
    """One of "activate", "keep" and "wait", or "" for a version with no advice that still holds."""
    advice = current_advice(stored, store.active_version())
    return advice["action"] if advice else ""
