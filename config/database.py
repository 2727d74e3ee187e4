"""Getting the database ready, for whichever process comes first."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from config.secret_key import adopt_secret_key, check_secret_key

_MIGRATION_LOCK = int.from_bytes(b"hcad")


def prepare_database() -> None:
    # Most starts change nothing, and so need wait for no lock.
    if _schema_is_current() and check_secret_key():
        return
    with schema_lock():
        upgrade_schema()
        if not check_secret_key():
            adopt_secret_key()


def _schema_is_current() -> bool:
    return not pending_migrations(migration_executor()) and "cache" in connection.introspection.table_names()


def upgrade_schema(back_up: bool = True) -> None:
    # Planning is quick; running `migrate` with nothing to do is not.
    if pending_migrations(migration_executor()):
        # A folder that 0.1.0 was killed in may hold its first tables with no record of them.
        options = {"interactive": False, "skip_checks": True, "fake_initial": True, "no_backup": not back_up}
        # Standard output may be an export.
        call_command("migrate", verbosity=0, stdout=sys.stderr, **options)
    call_command("createcachetable", verbosity=0)


def pending_migrations(executor: MigrationExecutor) -> bool:
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migration_executor() -> MigrationExecutor:
    connect()
    executor = MigrationExecutor(connection, settle_links)
    loader = executor.loader
    ours = {key for key in loader.applied_migrations if key[0] in loader.migrated_apps}
    if ours - set(loader.disk_migrations):
        raise ImproperlyConfigured("A later release of hcad-screen has used this database. Upgrade to it.")
    return executor


def connect() -> None:
    try:
        connection.ensure_connection()
    except DatabaseError as error:
        # No query has run, so the error cannot quote a record.
        reason = str(error).partition("\n")[0]
        raise ImproperlyConfigured(
            f"Cannot open the database {connection.settings_dict['NAME']}: {reason}\n"
            "Check DATABASE_URL, and that the server is running and has that database."
            if connection.vendor == "postgresql"
            else f"Cannot open {connection.settings_dict['NAME']}: {reason}. "
            "Check HCAD_DATA_DIR, or restore a backup into a new folder."
        ) from error


@contextmanager
def schema_lock() -> Iterator[None]:
    """A `schema_transaction` for which processes that start together take turns, however long it lasts."""
    connect()
    with ExitStack() as stack:
        if connection.vendor == "sqlite":
            # An empty database beside the real one is a file lock that works on every system.
            lock = sqlite3.connect(f"{connection.settings_dict['NAME']}.lock", timeout=3600)
            stack.enter_context(closing(lock)).execute("BEGIN EXCLUSIVE")
        with schema_transaction():
            yield


@contextmanager
def schema_transaction() -> Iterator[None]:
    """All of it happens or none, wherever the process is killed.

    Left alone, Django commits a migration's tables first and the record of it afterwards.
    """
    # SQLite can stop checking links, as its migrations need, only outside a transaction.
    # Trying within one would also hide any error behind one about a broken transaction.
    unchecked = nullcontext() if connection.in_atomic_block else connection.constraint_checks_disabled()
    with unchecked, transaction.atomic(savepoint=False):
        if connection.vendor == "postgresql":
            # Behind a pooler, a lock that outlasted its transaction would pass to another client.
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_MIGRATION_LOCK])
        yield


def settle_links(action: str, *_: object) -> None:
    """Between migrations, since PostgreSQL alters no table whose links still wait to be checked."""
    if connection.vendor == "postgresql" and action in ("apply_success", "unapply_success"):
        connection.check_constraints()


def describe_database() -> str:
    if connection.vendor == "postgresql":
        return f"the PostgreSQL database {connection.settings_dict['NAME']}"
    return str(Path(connection.settings_dict["NAME"]).parent)
