from django.db import models
from django.db.models import Q

from screening.schools.models import School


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
