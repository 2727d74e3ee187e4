from typing import Any

from django.conf import settings
from django.http import HttpRequest


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "demo": settings.DEMO,
        "mail_configured": settings.MAIL_CONFIGURED,
        "idle_seconds": settings.IDLE_MINUTES * 60,
    }
