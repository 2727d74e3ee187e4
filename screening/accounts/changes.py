"""Logging changes to members of staff. Their address is a label; their number lasts."""

from collections.abc import Iterable

from screening.audit import log
from screening.models.accounts import User


def log_change(by: User | None, person: User, change: str) -> None:
    log_changes(by, [(person.pk, person.email, change)])


def log_changes(by: User | None, changes: Iterable[tuple[int, str, str]]) -> None:
    """Each is a person's number, their address and what changed."""
    log.record_each(by, log.Action.CHANGED, (f"staff {pk} ({email}): {what}" for pk, email, what in changes))
