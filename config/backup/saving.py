"""Writing a backup from one snapshot of the database, while the site stays in use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from django.core.exceptions import ImproperlyConfigured
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from config.backup import archive
from config.backup.tables import tables_at
from config.database import connect, describe_database, migration_executor, pending_migrations
from config.secret_key import check_secret_key, known_keys
from screening.audit import log
from screening.health.outage import is_disk_full
from screening.refusal import Refused


def back_up(stream: IO[bytes], warn: Callable[[str], None]) -> archive.Manifest:
    """The schema is left as it is, so a new release can back up before it upgrades anything."""
    _connect_even_if_full()
    executor = migration_executor()
    applied = set(executor.loader.applied_migrations)
    if not applied:
        raise Refused(
            f"There is nothing to back up in {describe_database()}. "
            "Set HCAD_DATA_DIR or DATABASE_URL as it is set for `serve`."
        )
    # With the wrong key the backup would look whole and be impossible to decrypt.
    check_secret_key()
    is_current = not pending_migrations(executor)
    logged = is_current and _log()
    with archive.writing(stream) as writer, _snapshot():
        made_at = timezone.now().isoformat(timespec="seconds")
        for table in tables_at(executor.loader, applied):
            writer.add_table(table.name, table.columns, table.read())
        manifest = writer.finish(made_at, applied, known_keys())
    if not is_current:
        warn("This backup is not in the log, because the database has yet to be upgraded to this release.")
    elif not (logged or _log(warn)):
        warn("The backup itself is complete. Keep your own note of who made it, and when.")
    return manifest


def _log(warn: Callable[[str], None] = lambda _: None) -> bool:
    """A database that takes no writes is when a backup is needed most, so failing here does not stop it."""
    try:
        log.record(None, log.Action.EXPORTED, log.Kind.BACKUP)
    except DatabaseError as error:
        reason = "disk full" if is_disk_full(error) else "the database is locked or read-only"
        warn(f"This backup is not in the log, which could not be written: {reason}.")
        return False
    return True


def _connect_even_if_full() -> None:
    try:
        connect()
    except ImproperlyConfigured as error:
        if connection.vendor != "sqlite" or not is_disk_full(error):
            raise
        # With the database to itself, SQLite keeps in memory the index that it has no room for.
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA locking_mode=EXCLUSIVE"


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # Django's own BEGIN takes the write lock here, and would hold up every teacher.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
