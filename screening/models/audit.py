from django.conf import settings
from django.db import models
from django.utils import timezone

from screening.models.log_kinds import Kind
from screening.models.schools import Student

_LONGEST_SUMMARY = 200


class Action(models.TextChoices):
    VIEWED = "viewed", "Viewed"
    CHANGED = "changed", "Changed"
    EXPORTED = "exported", "Exported"
    ERASED = "erased", "Erased"


class LogEntry(models.Model):
    """The database refuses to change or delete an entry, except to let go of an erased student."""

    at = models.DateTimeField(default=timezone.now)
    # None for a command, a parent's link or the scheduler.
    by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    action = models.CharField(max_length=10, choices=Action)
    # A `Kind`, and what its sentence leaves open.
    what = models.CharField(max_length=200)
    parameters = models.JSONField(null=True)
    student = models.ForeignKey(Student, models.SET_NULL, null=True, related_name="+")
    # Outlasts the student, so that erasing one does not uncover to admins what kind of record it was.
    about_student = models.BooleanField(default=True)

    class Meta:
        indexes = [
            models.Index(fields=["at", "id"], name="log_by_time"),
            models.Index(fields=["by", "at", "id"], name="log_by_person"),
            models.Index(fields=["action", "at", "id"], name="log_by_action"),
        ]

    @property
    def summary(self) -> str:
        return Kind(self.what).sentence.format_map(self.parameters or {})[:_LONGEST_SUMMARY]
