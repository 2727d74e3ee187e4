"""What changes queue behind on PostgreSQL: the roster first, then students. SQLite queues every one."""

from django.db import connection
from django.db.models import QuerySet

from screening.models.schools import Student

_ROSTER_LOCK = int.from_bytes(b"rost")


def lock_roster() -> None:
    """Imports, and changes to schools, classes, windows and who is where, take turns.

    So each one's checks stay true until it commits. Saving answers and casework never wait here.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ROSTER_LOCK])


def locked(students: QuerySet[Student]) -> QuerySet[Student]:
    """Reading this holds the students until the transaction ends, in one order so that none deadlocks.

    It leaves their keys free: a page that only shows a student adds a log entry that refers to them.
    """
    return students.select_for_update(of=["self"], no_key=True).order_by("pk")
