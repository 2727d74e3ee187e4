from django.conf import settings
from django.db import models
from django.utils import timezone

from screening.schools.models import Student


class ConsentRecord(models.Model):
    """What a parent said on a date. Records are added and never changed; `standing` says which holds."""

    student = models.ForeignKey(Student, models.CASCADE, related_name="consent_records")
    dated = models.DateField()
    screening = models.BooleanField()
    training = models.BooleanField()
    recorded_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    recorded_at = models.DateTimeField(default=timezone.now)
