"""A form that is sent after its sign-in has expired is handed back, so that nothing typed is lost."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext

_RESENT = "sent_again"
_NEVER_ECHOED = ("csrfmiddlewaretoken", "password", _RESENT)


def from_script(request: HttpRequest) -> bool:
    return request.headers.get("Accept") == "application/json"


def offer(request: HttpRequest, status: int) -> HttpResponse:
    fields = [
        (name, value)
        for name, values in request.POST.lists()
        if not any(word in name for word in _NEVER_ECHOED)
        for value in values
    ]
    return render(request, "access/resend.html", {"fields": fields, "had_file": request.FILES}, status=status)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Django's CSRF failure view. Signing in again changes the token under pages that are still open."""
    if from_script(request):
        return JsonResponse({"error": gettext("This page is out of date.")}, status=401)
    if request.resolver_match and not getattr(request.resolver_match.func, "login_required", True):
        return _start_again(request)
    # Only a form from one of our own pages is offered again: another site must not get its post confirmed.
    if _is_from_our_page(request):
        return offer(request, status=403)
    return render(request, "403.html", status=403)


class AcceptResent(MiddlewareMixin):
    """Signing in spoils the token of the page that asks for it, and its browser vouches for it instead."""

    def process_view(self, request: Any, view: Any, *_: Any) -> None:
        if not getattr(view, "csrf_exempt", False) and _RESENT in request.POST and _is_from_our_page(request):
            request.csrf_processing_done = True


def _is_from_our_page(request: HttpRequest) -> bool:
    ours = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    return request.headers.get("Origin") in ours


def _start_again(request: HttpRequest) -> HttpResponse:
    """Signing in or out holds nothing worth keeping, and a password is never handed back."""
    if not request.COOKIES.get(settings.CSRF_COOKIE_NAME):
        return render(request, "403.html", status=403)
    if request.user.is_authenticated:
        messages.info(
            request, gettext("You have signed in as %(name)s in another tab.") % {"name": request.user}
        )
    else:
        messages.info(request, gettext("That page was out of date, so nothing was done. Try again."))
    return redirect(request.get_full_path())
