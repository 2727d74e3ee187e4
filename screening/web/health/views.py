import sys

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views import defaults
from django.views.decorators.http import require_safe

from screening.health.outage import is_outage
from screening.models.health import Installation
from screening.web.access import idle, resend

_DOWN = {"status": "down", "database": "down", "worker": "unknown"}


@login_not_required
@idle.polled
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """A late worker is still a 200: teachers can work, so a load balancer should keep sending them here."""
    try:
        installation = Installation.objects.first()
    except (DatabaseError, InterfaceError):
        return JsonResponse(_DOWN, status=503)
    if installation and installation.worker_is_late:
        return JsonResponse({"status": "degraded", "database": "ok", "worker": "late"})
    return JsonResponse({"status": "ok", "database": "ok", "worker": "ok"})


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's 500 handler, which also meets what middleware raises. It must not need the database."""
    if not is_outage(sys.exception()):
        return defaults.server_error(request)
    response: HttpResponse
    if request.path == reverse("healthz"):
        # A signed-in browser's session is read before the view is reached.
        response = JsonResponse(_DOWN, status=503)
    elif resend.from_script(request) or request.path.startswith("/api/"):
        error = {"error": "The site cannot reach its records. Try again soon.", "code": "unavailable"}
        response = JsonResponse(error, status=503)
    else:
        response = HttpResponse(render_to_string("503.html", {"sent": request.method == "POST"}), status=503)
    response["Retry-After"] = "10"
    return response
