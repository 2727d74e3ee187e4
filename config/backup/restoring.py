"""Loading a backup: build the schema that it was made with, fill it, then upgrade as usual.

It is all one transaction: rows that were committed before the key was changed could not be served.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO

from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from config import database
from config.backup import archive
from config.backup.tables import StoredTable, tables_at
from config.secret_key import adopt_secret_key
from rules.models import StoredRuleSet
from rules.store import STARTER_VERSION
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.backups import BackupPlan
from screening.models.schools import School
from screening.refusal import Refused

_FOREIGN_KEYS = """
    SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY (%s::regclass[])
"""


def restore(stream: IO[bytes], public_key: str = "") -> archive.Manifest:
    """`public_key` is that of the recovery key which opened the backup."""
    backup = archive.Reader(stream)
    with database.schema_lock():
        loader = database.migration_executor().loader
        tables = _tables_of(backup, loader)
        _refuse_unless_empty(loader)
        _migrate_to(backup.migrations, loader)
        try:
            _load(backup, tables)
        except (DataError, IntegrityError, ValidationError) as error:
            # The error's first line names the rule that was broken; the rest would quote the row.
            reason = archive.DAMAGED if isinstance(error, ValidationError) else str(error).partition("\n")[0]
            raise Refused(f"The database refused the backup's rows, and none was kept: {reason}") from error
        database.upgrade_schema(back_up=False)
        _start_afresh(datetime.fromisoformat(backup.manifest["made_at"]), public_key)
        adopt_secret_key(backup.secret_keys)
    return backup.manifest


def _start_afresh(made_at: datetime, public_key: str) -> None:
    # The last backup was made on another server, and its row was copied in the middle of a run.
    BackupPlan.objects.update(is_running=False, is_asked_for=True, good_at=None, good_file="", problem="")
    BackupPlan.objects.update(restored_as_of=made_at)
    # One from before there was a key was encrypted later, and does not know of the key itself.
    if public_key and not BackupPlan.locked().public_key:
        BackupPlan.objects.update(public_key=public_key, key_made_at=timezone.now(), offered_keys=[])


def _tables_of(backup: archive.Reader, loader: MigrationLoader) -> list[StoredTable]:
    if backup.migrations - set(loader.graph.nodes):
        raise Refused("A later release of hcad-screen made this backup. Upgrade, then restore it.")
    tables = tables_at(loader, backup.migrations)
    saved = {name: entry["columns"] for name, entry in backup.manifest["tables"].items()}
    if not tables or {table.name: table.columns for table in tables} != saved:
        raise Refused(
            "This backup's tables are not those of any release up to this one. Nothing was restored."
        )
    return tables


def _refuse_unless_empty(loader: MigrationLoader) -> None:
    """A site that was only started counts as empty: other records hang off one of these."""
    present = set(connection.introspection.table_names())
    ours = {table.name for table in tables_at(loader, loader.applied_migrations)}
    own_rule_sets = StoredRuleSet.objects.exclude(pk=STARTER_VERSION)
    records = [User.objects.all(), School.objects.all(), LogEntry.objects.all(), own_rule_sets]
    if present - ours - {"django_migrations", "cache"} or any(
        rows.exists() for rows in records if rows.model._meta.db_table in present
    ):
        remedy = "Set DATABASE_URL to a new database."
        if connection.vendor == "sqlite":
            remedy = (
                "To replace its records, stop the site, move every file whose name starts with "
                f"{Path(connection.settings_dict['NAME']).name} out of that folder, and restore again. "
                "Or set HCAD_DATA_DIR to a new folder."
            )
        raise Refused(f"Nothing was restored, because {database.describe_database()} is not empty. {remedy}")


def _migrate_to(wanted: set[tuple[str, str]], loader: MigrationLoader) -> None:
    if set(loader.applied_migrations) - wanted:
        database.migration_executor().migrate([(app, None) for app in sorted(loader.migrated_apps)])
    executor = database.migration_executor()
    in_order = executor.migration_plan(loader.graph.leaf_nodes())
    executor.migrate(
        sorted(wanted), [step for step in in_order if (step[0].app_label, step[0].name) in wanted]
    )


def _load(backup: archive.Reader, tables: list[StoredTable]) -> None:
    names = [table.name for table in tables]
    with _checking_links_last(names), connection.cursor() as cursor:
        # Writers are shut out by now, so this second look is the one that counts.
        _refuse_unless_empty(database.migration_executor().loader)
        for table in tables:
            # Migrating leaves rows of its own. TRUNCATE would be refused by the log, even an empty one.
            cursor.execute(f"DELETE FROM {connection.ops.quote_name(table.name)}")
            table.write(backup.batches(table.name))
        for statement in connection.ops.sequence_reset_sql(no_style(), [table.model for table in tables]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            cursor.execute(f"ANALYZE {', '.join(map(connection.ops.quote_name, names))}")


@contextmanager
def _checking_links_last(tables: list[str]) -> Iterator[None]:
    """Rows arrive in any order, and checking all links at once is far quicker than one by one."""
    if connection.vendor != "postgresql":
        yield
        connection.check_constraints()
        return
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {', '.join(map(connection.ops.quote_name, tables))}")
        cursor.execute(_FOREIGN_KEYS, [tables])
        links = cursor.fetchall()
        for table, name, _ in links:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        for table, name, definition in links:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
