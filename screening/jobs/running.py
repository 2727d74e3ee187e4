"""Starting a job, claiming it, and taking it back from a worker that has gone."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any
from uuid import uuid4

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from screening.jobs import held
from screening.jobs.sending import send_on_commit
from screening.models.jobs import UNFINISHED, Job
from screening.refusal import Refused

MAX_TRIES = 3
RESEND_AFTER = timedelta(seconds=10)
GAVE_UP = f"The work was interrupted {MAX_TRIES} times, so it was stopped. Nothing was changed."
STOPPED = "You stopped it, and nothing was changed."
CRASHED = "Something went wrong, and nothing was changed. The server's log says where."

logger = logging.getLogger(__name__)
Progress = Callable[[float, str], None]


class ClaimLost(Exception):
    """The job was given to another worker, or deleted."""


class Claim:
    """One worker's right to a job. Every write checks that the right still holds."""

    def __init__(self, job: Job, on_progress: Progress | None) -> None:
        self._row = type(job)._default_manager.filter(
            pk=job.pk, state=Job.State.RUNNING, claim_token=job.claim_token
        )
        self._job, self._on_progress = job, on_progress

    def progress(self, share: float, step: str) -> None:
        """`share` is from 0 to 1. This also tells the scheduler that the worker is alive."""
        self.update(percent=round(100 * share), step=step)
        if self._on_progress:
            self._on_progress(share, step)

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """The transaction in which to write results. Fields put in the dictionary are saved on the job."""
        with transaction.atomic():
            self.update()  # Locks the row, so the job cannot be taken back from here on.
            fields: dict[str, Any] = {}
            yield fields
            self.update(state=Job.State.DONE, percent=100, step="", finished_at=timezone.now(), **fields)
            held.discard(self._job)

    def fail(self, message: str) -> None:
        _fail(self._job, self._row, message)

    def update(self, **fields: Any) -> None:
        if not self._row.update(heard_at=timezone.now(), **fields):
            raise ClaimLost


def start(job: Job) -> None:
    """Ask a worker to run a saved, waiting job once the current transaction commits."""
    send_on_commit("screening.jobs.tasks.run_job", job._meta.label, job.pk)


def stop(job: Job) -> None:
    """Refreshes the job. One that has begun to write its results is waited for, and ends as done."""
    _fail(job, type(job)._default_manager.filter(UNFINISHED, pk=job.pk), STOPPED)
    job.refresh_from_db()


@transaction.atomic
def _fail(job: Job, row: QuerySet[Job], message: str) -> None:
    if row.update(state=Job.State.FAILED, error=message, finished_at=timezone.now()):
        held.discard(job)


def run_here(job: Job, on_progress: Progress | None = None) -> None:
    """Run a waiting job in this process, as a command must, and refresh it. Any other job is left alone."""
    run(type(job), job.pk, on_progress, raise_outage=True)
    job.refresh_from_db()


def run(
    model: type[Job], job_id: int, on_progress: Progress | None = None, raise_outage: bool = False
) -> None:
    jobs, token = model._default_manager.filter(pk=job_id), uuid4()
    jobs.filter(state=Job.State.WAITING).update(
        state=Job.State.RUNNING, claim_token=token, tries=F("tries") + 1, heard_at=timezone.now()
    )
    job = jobs.filter(claim_token=token).first()
    if job is None:
        return
    claim = Claim(job, on_progress)
    try:
        import_string(job.performed_by)(job, claim)
    except ClaimLost:
        pass
    except Refused as refusal:
        claim.fail(str(refusal))
    except (OperationalError, InterfaceError):
        if raise_outage:
            raise
        # The database may come back: the job goes stale and is tried again.
        logger.exception("%s %s lost its database", model.__name__, job_id)
    except Exception:
        logger.exception("%s %s failed", model.__name__, job_id)
        claim.fail(CRASHED)


def recover(model: type[Job]) -> None:
    """Take back jobs whose worker has gone quiet, and send again those that are still waiting."""
    now, jobs = timezone.now(), model._default_manager
    with transaction.atomic():
        # A locked row is being finished by a live worker.
        unlocked = jobs.select_for_update(skip_locked=True).only("tries")
        for job in unlocked.filter(state=Job.State.RUNNING, heard_at__lt=now - model.stale_after):
            row = jobs.filter(pk=job.pk)
            if job.tries >= MAX_TRIES:
                _fail(job, row, GAVE_UP)
            else:
                row.update(state=Job.State.WAITING, claim_token=None, percent=0, step="")
        for job in unlocked.filter(state=Job.State.WAITING, heard_at__lt=now - RESEND_AFTER):
            jobs.filter(pk=job.pk).update(heard_at=now)
            start(job)
