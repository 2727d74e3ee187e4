from typing import Any

from django.conf import settings
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin

from screening.accounts.two_step import is_on, is_required

_OPEN_BEFORE_SET_UP = {
    "mfa_activate_totp",
    "account_reauthenticate",
    "account_logout",
    "sign_in_link",
    "session",
}


class TwoStepRequired(MiddlewareMixin):
    """Holds a counsellor or admin at the set-up page until they have a second step."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        person, route = request.user, request.resolver_match
        if not (settings.REQUIRE_TWO_STEP and person.is_authenticated and route):
            return None
        if route.view_name in _OPEN_BEFORE_SET_UP or not is_required(person) or is_on(person):
            return None
        if request.method == "GET":
            return redirect("mfa_activate_totp")
        # A redirect would lose what they typed. Once they are signed out, it is kept for sending again.
        logout(request)
        return None
