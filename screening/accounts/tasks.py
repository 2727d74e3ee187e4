from celery import shared_task
from django.core.management import call_command
from django.utils import timezone

from screening.accounts import throttle
from screening.models.accounts import SignInLink


@shared_task
def forget_expired() -> None:
    SignInLink.objects.filter(expires_at__lte=timezone.now()).delete()
    throttle.forget_old_failures()
    call_command("clearsessions")
