from celery import shared_task

from screening.totals import fixing


@shared_task
def fix_closed_windows() -> None:
    fixing.fix_closed_windows()
