from datetime import timedelta

from django.db import models
from django.utils import timezone

# The scheduler asks every 30 seconds, but a worker answers only between jobs.
LATE_AFTER = timedelta(minutes=3)


class Installation(models.Model):
    """One row, made at the first start."""

    # Lets a process notice that it was given another secret key than the rest.
    key_fingerprint = models.CharField(max_length=64)
    worker_heard_at = models.DateTimeField(default=timezone.now)

    @property
    def worker_is_late(self) -> bool:
        return timezone.now() - self.worker_heard_at > LATE_AFTER
