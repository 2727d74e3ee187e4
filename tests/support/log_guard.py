"""The database refuses to empty the log, so the flush between tests lifts that guard while it runs."""

from importlib import import_module

import pytest
from django.db.backends.base.operations import BaseDatabaseOperations

migration = import_module("screening.migrations.0014_kinds_and_parameters")


@pytest.fixture(autouse=True, scope="session")
def flush_past_the_log_guard():
    flush = BaseDatabaseOperations.execute_sql_flush

    def unguarded_flush(operations, statements):
        vendor = operations.connection.vendor
        flush(operations, [*migration.UNGUARD[vendor], *statements, *migration.GUARD[vendor]])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(BaseDatabaseOperations, "execute_sql_flush", unguarded_flush)
        yield
