from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from screening.models.schools import School, Student


class Retention(models.Model):
    """How long a leaver's record is kept. Without this one row, it is kept until someone erases it."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    years = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(id=1, years__gte=1), name="one_retention_period")]


class RememberedRefusal(models.Model):
    """All that is left of an erased student whose parent said no. A hash is empty for an unknown detail."""

    school = models.ForeignKey(School, models.SET_NULL, null=True, related_name="+")
    id_hash = models.CharField(max_length=32, blank=True)
    name_hash = models.CharField(max_length=32)
    birth_hash = models.CharField(max_length=32, blank=True)
    # True when the "no" was to training alone.
    screening = models.BooleanField()
    dated = models.DateField()


class RefusalKey(models.Model):
    """The key to those hashes, encrypted with the secret key. That key can change, and a hash cannot."""

    encrypted = models.TextField()


class SparedLeaver(models.Model):
    """Retention has reached a student who has an open case. To admins they are as good as erased."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="sparings")
    # It stops applying if they come back, even after they leave again.
    left_on = models.DateField()

    class Meta:
        verbose_name_plural = "kept past the retention period for an open case"


class MergedRecord(models.Model):
    """What a second record of a student said about them, before it was merged into this one."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="merged_records")
    former_number = models.BigIntegerField()
    school = models.ForeignKey(School, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=401)
    roster_id = models.CharField("student ID", max_length=255, blank=True)
    birth_date = models.DateField("date of birth", null=True)
    sex = models.CharField(max_length=1, choices=Student.Sex, blank=True)
    year_group = models.CharField(max_length=30, blank=True)
    left_on = models.DateField(null=True)
    merged_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    merged_at = models.DateTimeField(default=timezone.now)
