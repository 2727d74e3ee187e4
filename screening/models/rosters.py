from datetime import timedelta
from typing import ClassVar

from django.conf import settings
from django.db import models
from django.urls import reverse

from screening.models.jobs import Job


class RosterTeacher(models.Model):
    """A teacher's ID in the school's own system, which is all that a file of changes may give for them."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    roster_id = models.CharField(max_length=255)


class ImportSource(models.Model):
    """How files from one source are read, as answered when one was last imported. It names no child."""

    # A keyed hash, as are the questions and the answers that were chosen from a list.
    key = models.CharField(max_length=32, unique=True)
    answers = models.JSONField(default=dict)
    columns = models.JSONField(default=dict)
    date_order = models.CharField(max_length=3, blank=True)


class ImportJob(Job):
    """Applies a previewed file. The row names no child: the file is in `jobs.held` until the job ends."""

    route: ClassVar[str]
    performed_by = "screening.imports.rosters.jobs.perform"
    applied_by: ClassVar[str]
    # Reading a large file is one step.
    stale_after = timedelta(minutes=3)

    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Counts and row numbers, for the result page.
    result = models.JSONField(default=dict)

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        return reverse(self.route, args=[self.pk])


class RosterJob(ImportJob):
    applied_by = "screening.imports.rosters.importing.perform"
    route = "rosters:job"


class RecordsJob(ImportJob):
    applied_by = "screening.imports.past_records.importing.perform"
    route = "past_records:job"
