from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from django.contrib.auth import logout
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.utils import timezone
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext

from screening.models.schools import zones_read_once
from screening.web.access import idle, resend

Handler = Callable[[HttpRequest], HttpResponseBase]


def never_cached(get_response: Handler) -> Handler:
    """School computers are shared: Back must not bring a child's page up after sign-out."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        add_never_cache_headers(response)
        return response

    return middleware


def in_local_time(get_response: Handler) -> Handler:
    """Pages give times as they are at the person's own school."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        zones = zones_read_once() if request.method == "GET" else nullcontext()
        with zones, timezone.override(request.session.get(idle.TIME_ZONE)):
            return get_response(request)

    return middleware


class SignInRequired(LoginRequiredMiddleware):
    """Signs idle people out, and asks for sign-in everywhere but on `login_not_required` views."""

    def process_view(self, request: HttpRequest, view_func: Any, view_args: Any, view_kwargs: Any) -> Any:
        if request.user.is_authenticated:
            if idle.seconds_left(request) <= 0:
                logout(request)
            elif request.method != "GET" or not getattr(view_func, "polled", False):
                idle.note_activity(request)
        return super().process_view(request, view_func, view_args, view_kwargs)

    def handle_no_permission(self, request: Any, view_func: Any) -> Any:
        if resend.from_script(request):
            return JsonResponse({"error": gettext("You are signed out.")}, status=401)
        if request.typed:
            request.POST = request.typed
        if request.method == "POST" or request.typed:
            return resend.offer(request, status=401)
        return super().handle_no_permission(request, view_func)
