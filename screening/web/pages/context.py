from typing import Any

from django.conf import settings
from django.http import HttpRequest

from screening.mail.server import mail_is_set_up


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "demo": settings.DEMO,
        # Not called, so only a page that asks pays for the query.
        "mail_configured": mail_is_set_up,
        "idle_seconds": settings.IDLE_MINUTES * 60,
    }
