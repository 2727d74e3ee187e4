from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from screening.access.reach import site_reach
from screening.mail.server import mail_is_set_up


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "demo": settings.DEMO,
        # Only a page that asks pays for the query, and only once.
        "mail_configured": SimpleLazyObject(mail_is_set_up),
        "reach": SimpleLazyObject(site_reach),
        "idle_seconds": settings.IDLE_MINUTES * 60,
    }
