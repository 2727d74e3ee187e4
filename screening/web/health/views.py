import sys
import time

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.views import defaults
from django.views.decorators.http import require_safe

from screening.health import disk
from screening.health.outage import database_codes, is_disk_full, is_outage
from screening.mail.server import current_server
from screening.mail.status import is_stuck, state_of
from screening.models.health import Installation
from screening.web.access import idle, resend
from screening.web.languages.choosing import language_of_browser

_DOWN = {"status": "down", "database": "down", "worker": "unknown"}
_FULL = {"status": "down", "database": "disk full", "worker": "unknown"}
_UNAVAILABLE = {"error": "The site cannot reach its records. Try again soon.", "code": "unavailable"}
_DISK_FULL = {
    "error": "Disk full: the server has no room to save anything. Tell your admin, and try again later.",
    "code": "disk_full",
}
# PostgreSQL's disk may be known to be full only from a write that it refused, which cannot itself be stored.
_REFUSAL_COUNTS_SECONDS = 60
_full_until = 0.0


@login_not_required
@idle.polled
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Degraded is still a 200: teachers can work, so a load balancer should keep sending them here."""
    room = disk.room()
    was_refused = connection.vendor == "postgresql" and time.monotonic() < _full_until
    if was_refused or (room and room.is_full):
        return JsonResponse(_FULL, status=503)
    try:
        installation, mail = Installation.objects.first(), _mail()
    except (DatabaseError, InterfaceError):
        return JsonResponse(_DOWN, status=503)
    parts = {
        "database": "disk nearly full" if room and room.is_low else "ok",
        "worker": "late" if installation and installation.worker_is_late else "ok",
        **mail,
    }
    return JsonResponse({"status": "ok" if set(parts.values()) == {"ok"} else "degraded", **parts})


def _mail() -> dict[str, str]:
    if not (server := current_server()):
        return {}
    state = state_of(server)
    return {"mail": "paused" if state.is_paused else "stuck" if is_stuck(state) else "ok"}


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's 500 handler, which also meets what middleware raises. It must not need the database."""
    global _full_until
    error = sys.exception()
    if not is_outage(error):
        return defaults.server_error(request)
    full = is_disk_full(error)
    if full and database_codes(error):
        _full_until = time.monotonic() + _REFUSAL_COUNTS_SECONDS
    response: HttpResponse
    if request.path == reverse("healthz"):
        # A signed-in browser's session is read before the view is reached.
        response = JsonResponse(_FULL if full else _DOWN, status=503)
    elif resend.from_script(request) or request.path.startswith("/api/"):
        response = JsonResponse(_DISK_FULL if full else _UNAVAILABLE, status=503)
    else:
        context = {"sent": request.method == "POST", "disk_full": full}
        with translation.override(getattr(request, "language", "") or language_of_browser(request)):
            response = HttpResponse(render_to_string("503.html", context), status=503)
    response["Retry-After"] = "10"
    return response
