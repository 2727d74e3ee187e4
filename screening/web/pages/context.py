from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from screening.access.reach import site_reach
from screening.mail.server import mail_is_set_up
from screening.web.pages.menu import Menu, menu_at


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "demo": settings.DEMO,
        # Only a page that asks pays for the query, and only once.
        "mail_configured": SimpleLazyObject(mail_is_set_up),
        "reach": SimpleLazyObject(site_reach),
        "menu": SimpleLazyObject(lambda: _menu(request)),
        "idle_seconds": settings.IDLE_MINUTES * 60,
    }


def _menu(request: Any) -> Menu:
    route = request.resolver_match.view_name if request.resolver_match else ""
    return menu_at(request.user.roles, request.path, route)
