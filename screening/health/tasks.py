from celery import shared_task
from django.utils import timezone

from screening.models.health import Installation


@shared_task
def heartbeat() -> None:
    """To get here, the scheduler, the broker and a worker must all have done their part."""
    Installation.objects.update(worker_heard_at=timezone.now())
