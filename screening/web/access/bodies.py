"""How large a request's body may be. The server asks once it has the headers, before it stores the body."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext, gettext_noop, override

from screening.accounts import tokens
from screening.models.accounts import User
from screening.refusal import Refused
from screening.web.access.resend import from_script
from screening.web.languages.choosing import language_of_browser
from spreadsheets.limits import MAX_BYTES, MEGABYTE


@dataclass(frozen=True)
class Allowance:
    largest: int
    # For all such bodies that one process holds at once. Each kind of sender has its own room.
    together: int
    too_large: str


# Above Django's limit on a form's fields, so that a form sent after signing out is still handed back.
STRANGERS_FORM = Allowance(
    3 * MEGABYTE,
    30 * MEGABYTE,
    gettext_noop(
        "Only a file can be this large, and only while you are signed in. Sign in, then send it as a file."
    ),
)
STAFF_FORM = Allowance(
    3 * MEGABYTE, 60 * MEGABYTE, gettext_noop("That is too much for one form. Send it as a file.")
)
API = Allowance(32 * MEGABYTE, 256 * MEGABYTE, "No request's body can be larger than 32 MB.")
# An upload grows by a third when it is encrypted for its preview.
UPLOAD = Allowance(
    MAX_BYTES + 50 * MEGABYTE,
    400 * MEGABYTE,
    f"The file is larger than {MAX_BYTES // MEGABYTE} MB. Split it into smaller files.",
)


def allowance_for(request: HttpRequest) -> Allowance:
    """Raises Refused for a call to the API with no usable token."""
    if _is_for_api(request):
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            raise Refused("Send the header 'Authorization: Bearer TOKEN'. Make a token on your account page.")
        tokens.usable_token(secret.strip())
        return API
    if not _is_signed_in(request):
        return STRANGERS_FORM
    return UPLOAD if request.content_type == "multipart/form-data" else STAFF_FORM


def refusal(request: HttpRequest, status: int, reason: str) -> HttpResponse:
    """Passes through no middleware, and must not need the database."""
    response: HttpResponse
    if _is_for_api(request) or from_script(request):
        code = {401: "authentication_failed", 413: "too_large", 503: "unavailable"}[status]
        response = JsonResponse({"error": reason, "code": code}, status=status)
    else:
        # Only counsellors and admins send files.
        with override(settings.LANGUAGE_CODE if reason == UPLOAD.too_large else language_of_browser(request)):
            page = render_to_string("access/not_taken.html", {"reason": gettext(reason)})
        response = HttpResponse(page, status=status)
    if status == 401:
        response["WWW-Authenticate"] = "Bearer"
    if status == 503:
        response["Retry-After"] = "10"
    add_never_cache_headers(response)
    return response


def _is_for_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _is_signed_in(request: HttpRequest) -> bool:
    """Only reads: `auth.get_user` may replace the session, whose new cookie could not be sent from here."""
    session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    return User.objects.filter(pk=session.get(SESSION_KEY, 0), is_active=True).exists()
