from celery import shared_task

from screening.imports.sync import managing
from screening.models.backups import BackupPlan


@shared_task
def sync_if_due() -> None:
    if not BackupPlan.may_be_practice_copy():
        managing.start_if_due()
