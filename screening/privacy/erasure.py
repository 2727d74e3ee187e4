"""Erasing a child, and the hold that prevents it. The caller has checked that the user is an admin."""

from collections.abc import Collection

from django.db import connection, transaction
from django.db.models import QuerySet

from screening.audit import log
from screening.jobs import held
from screening.mail.families import take_back
from screening.models.accounts import User
from screening.models.families import ParentEmail
from screening.models.places import place_again
from screening.models.schools import Student
from screening.privacy.refusals import remember_refusals
from screening.refusal import Refused
from screening.schools.locks import lock_roster


@transaction.atomic
def set_hold(by: User, student: Student, held: bool) -> None:
    if Student.objects.filter(pk=student.pk, on_hold=not held).update(on_hold=held):
        log.record(by, log.Action.CHANGED, log.Kind.HOLD if held else log.Kind.HOLD_LIFTED, [student.pk])


@transaction.atomic
def erase(by: User, student: Student) -> None:
    found = lock_unless_held(Student.objects.filter(pk=student.pk))
    if not found:
        raise Refused("This record is on hold, so it cannot be erased.")
    delete_records(found)
    log.record(by, log.Action.ERASED, log.Kind.ERASED_ON_REQUEST)


def lock_unless_held(students: QuerySet[Student]) -> list[int]:
    """Stronger than `locked`: no new row may come to refer to them while their rows are being gathered."""
    lock_roster()
    erasable = students.filter(on_hold=False).select_for_update(of=["self"])
    return list(erasable.order_by("pk").values_list("pk", flat=True))


def delete_records(student_ids: Collection[int]) -> None:
    """Log entries stay, and no longer say whom they were about. Nothing says what the records held."""
    students = Student.objects.filter(pk__in=student_ids)
    remember_refusals(students)
    place_again(student_ids)
    take_back(ParentEmail.objects.filter(student__in=student_ids))
    students.delete()
    # A file that is waiting to be imported may name them.
    held.discard_all()
    transaction.on_commit(empty_write_ahead_log)


def empty_write_ahead_log() -> None:
    """SQLite zeroes deleted rows in its main file, but earlier copies of them linger in this one."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        (patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        # Writers queue behind a checkpoint, so it must not wait out a long reader such as a backup.
        # The periodic task tries again.
        cursor.execute("PRAGMA busy_timeout = 500")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {patience}")
