"""Logging changes to members of staff."""

from collections.abc import Iterable
from typing import Any

from screening.audit import log
from screening.models.accounts import User

# A kind of entry, alone or with its parameters.
Change = log.Kind | tuple[log.Kind, log.Parameters]


def log_change(by: User | None, person: User, what: log.Kind, **parameters: Any) -> None:
    log_changes(by, [(person.pk, person.email, (what, parameters))])


def log_changes(by: User | None, changes: Iterable[tuple[int, str, Change]]) -> None:
    """Each is a person's number, their address and what changed."""
    entries = []
    for pk, email, change in changes:
        what, parameters = change if isinstance(change, tuple) else (change, {})
        entries.append((what, {"staff": pk, "email": email, **parameters}))
    log.record_each(by, log.Action.CHANGED, entries)
