from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from screening.models.api import Receipt

RECEIPT_LASTS = timedelta(hours=24)


@shared_task
def forget_receipts() -> None:
    Receipt.objects.filter(created_at__lt=timezone.now() - RECEIPT_LASTS).delete()
