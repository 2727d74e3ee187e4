from celery import shared_task

from screening.checklists.saving import end_abandoned_corrections


@shared_task
def end_corrections() -> None:
    end_abandoned_corrections()
