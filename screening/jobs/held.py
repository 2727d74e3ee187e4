"""Input about children that a job needs only until it ends.

It is kept in the cache, which is a table that every process can read and that no backup includes.
"""

from typing import Any

from django.core.cache import cache

from screening.models.jobs import UNFINISHED, Job, job_models

HOURS_HELD = 2


def keep(job: Job, value: object) -> None:
    cache.set(_key(job), value, HOURS_HELD * 3600)


def fetch(job: Job) -> Any:
    """None if it has been discarded, or is too old."""
    return cache.get(_key(job))


def discard(job: Job) -> None:
    cache.delete(_key(job))


def discard_all() -> None:
    """For erasure, since any of it may be about the child. A job that finds its input gone fails."""
    cache.delete_many(
        [_key(job) for model in job_models() for job in model._default_manager.filter(UNFINISHED)]
    )


def _key(job: Job) -> str:
    return f"held:{job._meta.label}:{job.pk}"
