from datetime import datetime, timedelta

from django.db import models
from django.utils import timezone

# The promise that pages and docs make: by then an erased student is in none of the site's own backups.
KEPT_DAYS = 30
STALE_AFTER = timedelta(hours=36)
# How soon a failed run is tried again, and when one that never ended is taken to have been killed.
RETRY_AFTER = timedelta(hours=1)


def is_within(moment: datetime | None, span: timedelta) -> bool:
    """A moment in the future came from a wrong clock, and must not hold backups up."""
    return moment is not None and timedelta(0) <= timezone.now() - moment < span


class BackupPlan(models.Model):
    """One row: where backups go, what they are encrypted to, and how the last run went."""

    kept_days = KEPT_DAYS

    created_at = models.DateTimeField(default=timezone.now)
    # Public halves only: of the recovery key, and of keys that were shown and have yet to be typed back.
    public_key = models.CharField(max_length=100, blank=True)
    offered_keys = models.JSONField(default=list)
    key_made_at = models.DateTimeField(null=True)

    second_folder = models.CharField(max_length=500, blank=True)
    # Our own folder inside it is made only once. After that, its absence means a missing drive.
    second_is_new = models.BooleanField(default=False)
    # Every second folder that may still hold a copy, so that rotation goes on after a change.
    used_folders = models.JSONField(default=list)

    is_asked_for = models.BooleanField(default=False)
    is_running = models.BooleanField(default=False)
    tried_at = models.DateTimeField(null=True)
    good_at = models.DateTimeField(null=True)
    good_file = models.CharField(max_length=100, blank=True)
    problem = models.TextField(blank=True)
    copied_at = models.DateTimeField(null=True)
    copy_problem = models.TextField(blank=True)
    copy_is_on_same_disk = models.BooleanField(default=False)

    # When the backup was made, from a restore until the site is known not to be a practice copy.
    restored_as_of = models.DateTimeField(null=True)

    @classmethod
    def current(cls) -> "BackupPlan":
        return cls.objects.first() or cls()

    @classmethod
    def locked(cls) -> "BackupPlan":
        return cls.objects.select_for_update().get_or_create(pk=1)[0]

    @classmethod
    def may_be_practice_copy(cls) -> bool:
        """Such a copy must not do the real site's work over again: email, the sync and the second folder."""
        return cls.objects.exclude(restored_as_of=None).exists()

    @classmethod
    def take_over(cls) -> bool:
        return bool(cls.objects.exclude(restored_as_of=None).update(restored_as_of=None, is_asked_for=True))

    @property
    def is_only_on_server(self) -> bool:
        return not self.copied_at or self.copy_is_on_same_disk

    @property
    def is_under_way(self) -> bool:
        return self.is_running and is_within(self.tried_at, RETRY_AFTER)

    @property
    def is_stale(self) -> bool:
        return timezone.now() - (self.good_at or self.created_at) > STALE_AFTER

    @property
    def outlives_erasure(self) -> bool:
        """A folder's last good backup is kept past its time, until there is another."""
        oldest = timezone.now() - timedelta(days=KEPT_DAYS)
        return any(moment and moment < oldest for moment in (self.good_at, self.copied_at))

    @property
    def former_folders(self) -> list[str]:
        return [each for each in self.used_folders if each != self.second_folder]
