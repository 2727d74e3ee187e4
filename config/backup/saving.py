"""Writing a backup from one snapshot of the database, while the site stays in use."""

import gc
from collections import deque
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
from screening.models.backups import BackupPlan
from screening.refusal import Refused


def back_up(stream: IO[bytes], warn: Callable[[str], None]) -> archive.Manifest:
    """The schema is left as it is, so a new release can back up before it upgrades anything."""
    executor = migration_executor()
    if not executor.loader.applied_migrations:
        raise Refused(
            f"There is nothing to back up in {describe_database()}. "
            "Set HCAD_DATA_DIR or DATABASE_URL as it is set for `serve`."
        )
    # With the wrong key the backup would look whole and be impossible to decrypt.
    check_secret_key()
    is_current = not pending_migrations(executor)
    logged = is_current and _log()
    manifest = write_snapshot(stream)
    if not is_current:
        warn("This backup is not in the log, because the database has yet to be upgraded to this release.")
    elif not (logged or _log(warn)):
        warn("The backup itself is complete. Keep your own note of who made it, and when.")
    return manifest


def write_snapshot(stream: IO[bytes]) -> archive.Manifest:
    loader = migration_executor().loader
    applied = set(loader.applied_migrations)
    tables = tables_at(loader, applied)
    with archive.writing(stream) as writer, _snapshot([table.name for table in tables]), _streaming():
        made_at = timezone.now().isoformat(timespec="seconds")
        for table in tables:
            writer.add_table(table.name, table.columns, table.read())
        return writer.finish(made_at, applied, known_keys())


def check(stream: IO[bytes]) -> None:
    """Reads every row as `restore` would."""
    try:
        reader = archive.Reader(stream)
        for table in reader.manifest["tables"]:
            deque(reader.batches(table), maxlen=0)
    except Refused as error:
        raise Refused(archive.READS_WRONG) from error


def recovery_key() -> str:
    """Its public half, or nothing. The schema may be that of an earlier release."""
    if BackupPlan._meta.db_table not in connection.introspection.table_names():
        return ""
    return BackupPlan.objects.values_list("public_key", flat=True).first() or ""


def _log(warn: Callable[[str], None] = lambda _: None) -> bool:
    """A database that takes no writes is when a backup is needed most, so failing here does not stop it."""
    try:
        log.record(None, log.Action.EXPORTED, log.Kind.BACKUP)
    except DatabaseError as error:
        reason = "disk full" if is_disk_full(error) else "the database is locked or read-only"
        warn(f"This backup is not in the log, which could not be written: {reason}.")
        return False
    return True


def connect_even_if_full() -> None:
    try:
        connect()
    except ImproperlyConfigured as error:
        if connection.vendor != "sqlite" or not is_disk_full(error):
            raise
        # With the database to itself, SQLite keeps in memory the index that it has no room for.
        connection.settings_dict["OPTIONS"]["init_command"] = "PRAGMA locking_mode=EXCLUSIVE"
    # A connection that failed half way holds its lock until it is collected.
    gc.collect()


@contextmanager
def _streaming() -> Iterator[None]:
    """A cursor inside one transaction is safe behind a pooler too, and keeps a table out of memory."""
    options = connection.settings_dict
    before, options["DISABLE_SERVER_SIDE_CURSORS"] = options.get("DISABLE_SERVER_SIDE_CURSORS"), False
    try:
        yield
    finally:
        options["DISABLE_SERVER_SIDE_CURSORS"] = before


@contextmanager
def _snapshot(tables: list[str]) -> Iterator[None]:
    if connection.in_atomic_block:
        # Before an upgrade. Writers must wait for it anyway, and on SQLite they already do.
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute(
                    f"LOCK TABLE {', '.join(map(connection.ops.quote_name, tables))} IN SHARE MODE"
                )
        yield
        return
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
