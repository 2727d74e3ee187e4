"""The days of enrolments and teachings, which are planned alike."""

from collections.abc import Iterable
from typing import TypeVar

from screening.imports.rosters.planning.known import Held
from screening.imports.rosters.reading.roster import Stay

T = TypeVar("T")


def differs(stay: Stay, held: Held | None) -> bool:
    """A stay that has begun keeps its start."""
    return stay[1:] != held[1:] if held else any(stay)


def replanned(stored: Iterable[T], planned: Iterable[T]) -> list[T] | None:
    """None if nothing changes."""
    distinct = dict.fromkeys(planned)
    return None if distinct.keys() == set(stored) else list(distinct)


def outlasts(stay: Stay, restated: set[str], is_mentioned: bool) -> bool:
    """Where a file of changes and a stored stay both have IDs, only the ID says which stay is meant."""
    return stay.roster_id not in restated if stay.roster_id and restated else not is_mentioned


def is_ended(held: Held, planned: Iterable[Stay], restated: set[str], is_said_to_end: bool) -> bool:
    """For a stay that the file does not give as running. What it ends may be a later one in that class."""
    if held.roster_id in restated:
        return True
    return is_said_to_end and not any(stay.roster_id in restated for stay in planned)
