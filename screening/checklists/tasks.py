from celery import shared_task

from screening.checklists.placing import place_due_windows
from screening.checklists.saving import end_abandoned_corrections


@shared_task
def end_corrections() -> None:
    end_abandoned_corrections()


@shared_task
def keep_places_current() -> None:
    # A district's first placing takes several turns, so that mail and imports get theirs.
    place_due_windows(seconds=10)
