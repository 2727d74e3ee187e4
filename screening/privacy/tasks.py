from celery import shared_task
from django.db import transaction

from screening.privacy import erasure, retention


@shared_task
def erase_expired() -> None:
    # Finishes any erasure that was made while a backup was reading.
    transaction.on_commit(erasure.empty_write_ahead_log)
    retention.erase_expired()
