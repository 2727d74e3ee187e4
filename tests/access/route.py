from collections.abc import Callable
from dataclasses import dataclass

PEOPLE = ("teacher", "other_teacher", "counsellor", "other_counsellor", "admin", "leader", "no_role")
TEACHERS = {"teacher", "other_teacher"}
COUNSELLORS = {"counsellor", "other_counsellor"}
ADMIN = {"admin"}
STAFF = set(PEOPLE)
PUBLIC = STAFF | {"anonymous"}


@dataclass(frozen=True)
class Route:
    """Who reaches a route. `arguments` makes what its URL points at, in the world's own class and school."""

    allowed: set[str]
    arguments: Callable = lambda world: {}
    # For routes that take a token and no cookie: gives the headers for a user.
    headers: Callable | None = None
