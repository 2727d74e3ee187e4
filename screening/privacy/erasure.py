"""Erasing a child, and the hold that prevents it. The caller has checked that the user is an admin."""

from django.db import connection, transaction
from django.db.models import QuerySet

from screening.accounts.models import User
from screening.audit import kinds, log
from screening.privacy.refusals import remember_refusals
from screening.refusal import Refused
from screening.schools.models import Student


@transaction.atomic
def set_hold(by: User, student: Student, held: bool) -> None:
    if Student.objects.filter(pk=student.pk, on_hold=not held).update(on_hold=held):
        log.record(by, log.Action.CHANGED, kinds.HOLD if held else kinds.HOLD_LIFTED, [student.pk])


def erase(by: User, student: Student) -> None:
    if not erase_unless_held(by, Student.objects.filter(pk=student.pk), "on request"):
        raise Refused("This record is on hold, so it cannot be erased.")


@transaction.atomic
def erase_unless_held(by: User | None, students: QuerySet[Student], reason: str) -> int:
    """Log entries stay, and no longer say whom they were about. Nothing says what the records held."""
    # Stronger than `locked`: no new row may come to refer to them while their rows are being gathered.
    erasing = list(
        students.filter(on_hold=False).select_for_update().order_by("pk").values_list("pk", flat=True)
    )
    if erasing:
        remember_refusals(Student.objects.filter(pk__in=erasing))
        Student.objects.filter(pk__in=erasing).delete()
        whose = "one student's record" if len(erasing) == 1 else f"{len(erasing)} students' records"
        log.record(by, log.Action.ERASED, f"{whose}, {reason}")
        transaction.on_commit(_empty_write_ahead_log)
    return len(erasing)


def _empty_write_ahead_log() -> None:
    """SQLite zeroes deleted rows in its main file, but earlier copies of them linger in this one."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Writers queue behind a checkpoint, so it must not wait out a long reader such as a backup.
        cursor.execute("PRAGMA busy_timeout = 500")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
