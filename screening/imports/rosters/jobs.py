"""What the jobs that apply a roster and past records share."""

import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from django.db import transaction
from django.utils.module_loading import import_string

from screening.imports.remembering import Lesson
from screening.imports.rosters import sealing
from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.sources import Files
from screening.jobs import held, running
from screening.models.accounts import User
from screening.models.rosters import ImportJob
from screening.refusal import Refused
from spreadsheets import TableError

CHANGED = "The school's records changed after your preview. Choose the file again to see a new one."
FILE_GONE = "The file was deleted before its turn came: it waited too long, or a record was erased meanwhile."
NO_LONGER_ALLOWED = "You were no longer allowed to import this file when its turn came."
ROWS_LISTED = 100
_REST = "choices"
JobT = TypeVar("JobT", bound=ImportJob)


class Previewed(NamedTuple):
    """A file, how its uploader chose to read it, and the fingerprint of the changes that they saw."""

    files: Files
    choices: dict[str, Any]
    fingerprint: str
    lesson: Lesson | None = None


@transaction.atomic
def start_import(model: type[JobT], by: User, previewed: Previewed) -> JobT:
    job = model._default_manager.create(by=by)
    # Answers can quote the file, so they are sealed like it.
    held.keep(
        job, [sealing.seal(each, by) for each in (previewed.files, {_REST: pickle.dumps(previewed[1:])})]
    )
    running.start(job)
    return job


def perform(job: ImportJob, claim: running.Claim) -> None:
    """The answers are remembered only if the import is applied."""
    kept = held.fetch(job)
    try:
        lesson = kept and Previewed({}, *_rest(kept, job)).lesson
    except TableError:
        raise Refused(FILE_GONE) from None
    import_string(job.applied_by)(job, claim)
    if lesson:
        lesson.remember()


def _rest(kept: list[str], job: ImportJob) -> Any:
    return pickle.loads(sealing.unseal(kept[1], job.by)[_REST])


@contextmanager
def reading(job: ImportJob, claim: running.Claim) -> Iterator[Previewed]:
    """The block reads the file. It was read for the preview, so a fault now comes from a change here."""
    if not job.by.is_active:
        raise Refused(NO_LONGER_ALLOWED)
    claim.progress(0.1, "Reading the file")
    if (kept := held.fetch(job)) is None:
        raise Refused(FILE_GONE)
    try:
        yield Previewed(sealing.unseal(kept[0], job.by), *_rest(kept, job))
    except TableError:
        # Its message may quote a cell, and a job's error is stored.
        raise Refused(CHANGED) from None
    # Nobody can see progress from inside the transaction that follows.
    claim.progress(0.6, "Saving the changes, all at once")


def rows_left_out(problems: Sequence[Problem]) -> dict[str, object]:
    """For a job's result. Messages and column names may quote a child, so only the rows are kept."""
    rows = list(dict.fromkeys(problem.where.partition(", column ")[0] for problem in problems))
    return {"left_out": len(rows), "rows_left_out": rows[:ROWS_LISTED]}
