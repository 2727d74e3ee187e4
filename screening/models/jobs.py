from datetime import timedelta
from typing import ClassVar

from django.apps import apps
from django.db import models
from django.db.models import Q
from django.utils import timezone

UNFINISHED = Q(state__in=["waiting", "running"])


class Job(models.Model):
    """The row is the job. A message only tells a worker to look at it, so it may be lost or repeated."""

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        RUNNING = "running", "Running"
        DONE = "done", "Finished"
        FAILED = "failed", "Failed"

    # The dotted path of a function (job, claim) that does the work.
    performed_by: ClassVar[str]
    # A running job that reports no progress for this long is taken to have lost its worker.
    stale_after: ClassVar[timedelta] = timedelta(seconds=60)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    step = models.CharField(max_length=200, blank=True)
    error = models.TextField(blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    claim_token = models.UUIDField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    heard_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True

    @property
    def is_finished(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def is_late(self) -> bool:
        """No worker has picked it up, or its worker has gone quiet."""
        if self.state == self.State.WAITING:
            return timezone.now() - self.created_at > Job.stale_after
        return not self.is_finished and timezone.now() - self.heard_at > self.stale_after


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]
