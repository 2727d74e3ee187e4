"""Setting up each connection to PostgreSQL, whether it is direct or through a pooler such as PgBouncer."""

from typing import Any

from django.db.backends.signals import connection_created
from django.dispatch import receiver

# The tally's subqueries take longer to compile than to run, and must leave cores for teachers.
# PgBouncer refuses a client that asks for these while connecting.
_SET_UP = """SELECT pg_backend_pid(),
    set_config('jit', 'off', false), set_config('max_parallel_workers_per_gather', '0', false)"""


@receiver(connection_created)
def set_up(connection: Any, **_: Any) -> None:
    if connection.vendor != "postgresql":
        return
    with connection.wrap_database_errors:
        process, *_settings = connection.connection.execute(_SET_UP).fetchone()
    # A pooler greets us with a made-up process number, and may give each transaction another server
    # connection, on which a cursor that was left open would be missing.
    if process != connection.connection.info.backend_pid:
        connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = True
