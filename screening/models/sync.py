from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db import models

from screening.models.jobs import Job
from screening.models.rosters import ImportJob


class SyncService(models.Model):
    """The OneRoster service that the roster is fetched from each night. There is at most one row."""

    class Version(models.TextChoices):
        V1_2 = "1.2", "OneRoster 1.2"
        V1_1 = "1.1", "OneRoster 1.1"

    version = models.CharField(max_length=3, choices=Version, default=Version.V1_2)
    address = models.CharField(max_length=500)
    token_address = models.CharField(max_length=500)
    client_id = models.CharField(max_length=500)
    encrypted_secret = models.TextField()
    with_demographics = models.BooleanField(default=True)
    # Blank for the standard's own.
    scopes = models.CharField(max_length=500, blank=True)

    # Until an admin has agreed to a preview from this service, nothing is applied unseen.
    is_agreed = models.BooleanField(default=False)
    is_paused = models.BooleanField(default=False)
    last_night = models.DateField(null=True)

    # As of the last run that was applied: the preview's options, the service's IDs for its schools,
    # how many rows had errors, and keyed hashes that match a question with its answer.
    options = models.JSONField(default=dict)
    school_ids = models.JSONField(default=list)
    rows_left_out = models.PositiveIntegerField(default=0)
    matches = models.JSONField(default=list)

    @property
    def host(self) -> str:
        return urlsplit(self.address).hostname or ""


class SyncRun(Job):
    """Fetches the roster, and applies it if nothing is in doubt. The row names no child."""

    performed_by = "screening.imports.sync.runs.perform"
    stale_after = ImportJob.stale_after

    service = models.ForeignKey(SyncService, models.CASCADE, related_name="runs")
    # None for the scheduler.
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    is_preview = models.BooleanField(default=False)
    applied = models.BooleanField(default=False)
    # Sentences that say why it waits for an admin.
    doubts = models.JSONField(default=list)
    result = models.JSONField(default=dict)


class HeldRoster(Job):
    """A run's reply, kept in `jobs.held` for the preview of the admin who asked for it.

    It counts as running, so erasure discards it like an upload. Once stale it is run, which deletes it.
    """

    performed_by = "screening.imports.sync.holding.expire"
    stale_after = timedelta(minutes=110)

    run = models.OneToOneField(SyncRun, models.CASCADE, related_name="+")


class SyncImport(ImportJob):
    """Applies a held roster as its admin previewed it."""

    applied_by = "screening.imports.sync.runs.apply_previewed"
    route = "sync:job"
