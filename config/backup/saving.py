"""Writing a backup from one snapshot of the database, while the site stays in use."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.db import connection, transaction
from django.utils import timezone

from config.backup import archive
from config.backup.tables import tables_at
from config.database import describe_database, migration_executor, pending_migrations
from config.secret_key import check_secret_key, known_keys
from screening.audit import log
from screening.refusal import Refused


def back_up(stream: IO[bytes]) -> archive.Manifest:
    """The schema is left as it is, so a new release can back up before it upgrades anything."""
    executor = migration_executor()
    applied = set(executor.loader.applied_migrations)
    if not applied:
        raise Refused(
            f"There is nothing to back up in {describe_database()}. "
            "Set HCAD_DATA_DIR or DATABASE_URL as it is set for `serve`."
        )
    # With the wrong key the backup would look whole and be impossible to decrypt.
    check_secret_key()
    if not pending_migrations(executor):
        log.record(None, log.Action.EXPORTED, log.Kind.BACKUP)
    with archive.writing(stream) as writer, _snapshot():
        made_at = timezone.now().isoformat(timespec="seconds")
        for table in tables_at(executor.loader, applied):
            writer.add_table(table.name, table.columns, table.read())
        return writer.finish(made_at, applied, known_keys())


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
