from celery import shared_task

from screening.imports.sync import managing


@shared_task
def sync_if_due() -> None:
    managing.start_if_due()
