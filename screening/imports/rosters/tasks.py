from celery import shared_task

from screening.imports.rosters import schedule


@shared_task
def make_due_changes() -> None:
    schedule.make_due_changes()
