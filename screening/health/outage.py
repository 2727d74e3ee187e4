"""Telling a database that is gone, full or busy from a fault of ours."""

import errno
from collections.abc import Iterator

from django.db import InterfaceError, OperationalError

from screening.health import disk

_POSTGRESQL_DISK_FULL = "53100"


def is_outage(error: BaseException | None) -> bool:
    """The database is gone, full or too busy: trying again later may work."""
    return isinstance(error, OperationalError | InterfaceError) or is_disk_full(error)


def is_disk_full(error: BaseException | None) -> bool:
    if any(
        isinstance(each, OSError) and each.errno in (errno.ENOSPC, errno.EDQUOT) for each in causes(error)
    ):
        return True
    codes = database_codes(error)
    # With no room for the files that it keeps beside the database, SQLite reports only that they failed.
    if any(code.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) for code in codes):
        room = disk.room()
        return bool(room and room.is_full)
    return bool(codes & {"SQLITE_FULL", _POSTGRESQL_DISK_FULL})


def database_codes(error: BaseException | None) -> set[str]:
    """SQLite's names and PostgreSQL's numbers for whatever led to this error."""
    names = ("sqlite_errorname", "sqlstate")
    return {code for each in causes(error) for name in names if (code := getattr(each, name, None))}


def causes(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
