"""A form does its work once, however often a double click, a reload or a slow line sends it.

Django masks the CSRF token afresh for each page, so the same token and fields are the same submission.
Its response is kept, and given again. That may hold a secret which is shown only once, so it is
encrypted under a key made from the submission, which the server does not keep.
"""

import base64
import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from screening.web.access.resend import from_script

# Any other response, such as a form with errors or a preview, changed nothing and is worked out again.
_DID_SOMETHING = (201, 302)
_SHOWN_AGAIN_SECONDS = 300
_WAIT_SECONDS = 20
# Frees the submission if its process is killed.
_RUNNING_SECONDS = 120
_RUNNING = b"running"


@dataclass(frozen=True)
class Receipt:
    user: int | None
    # The browser's cookies, where the form signed it in or out: it may never have got the new ones.
    cookies_replaced: list[str | None] | None
    at: float
    headers: dict[str, str]
    content: str
    cookies: list[str]

    def is_for(self, request: HttpRequest) -> bool:
        return request.user.pk == self.user or (
            self.is_recent and self.cookies_replaced == _sign_in_cookies(request)
        )

    @property
    def is_recent(self) -> bool:
        return time.time() - self.at < _SHOWN_AGAIN_SECONDS

    def response(self) -> HttpResponse:
        if "Location" in self.headers:
            response: HttpResponse = HttpResponseRedirect(self.headers["Location"])
        else:
            response = HttpResponse(self.content, status=201, headers=self.headers)
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


class Submission:
    def __init__(self, request: HttpRequest) -> None:
        files = [(name, file.name, file.size) for name, each in request.FILES.lists() for file in each]
        sent = json.dumps([request.get_full_path(), list(request.POST.lists()), files])
        secret = salted_hmac("form submissions", sent, algorithm="sha512").digest()
        self._key = f"submission:{secret[:32].hex()}"
        self._cipher = Fernet(base64.urlsafe_b64encode(secret[32:]))

    def claim(self) -> Receipt | None:
        """None when it is ours to carry out. Raises TimeoutError if a twin is still at work."""
        give_up_at = time.monotonic() + _WAIT_SECONDS
        while not cache.add(self._key, _RUNNING, _RUNNING_SECONDS) and (kept := cache.get(self._key)):
            if kept != _RUNNING:
                return Receipt(**json.loads(self._cipher.decrypt(kept)))
            if time.monotonic() > give_up_at:
                raise TimeoutError
            time.sleep(0.05)
        return None

    def finish(self, request: HttpRequest, response: HttpResponse) -> None:
        if response.status_code not in _DID_SOMETHING:
            cache.delete(self._key)
            return
        cookies = _sign_in_cookies(request)
        receipt = Receipt(
            request.user.pk,
            cookies if cookies[0] != request.session.session_key else None,
            time.time(),
            dict(response.headers),
            response.text,
            [cookie.OutputString() for cookie in response.cookies.values()],
        )
        sealed = self._cipher.encrypt(json.dumps(asdict(receipt)).encode())
        cache.set(self._key, sealed, settings.SESSION_COOKIE_AGE)


class OnlyOnce:
    """Stands outside the session and message middleware, so that their cookies are part of a response."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: Any) -> HttpResponse:
        request.submission = request.receipt = None
        response = self.get_response(request)
        # An outage would only be raised again from here.
        if request.submission and response.status_code != 503:
            request.submission.finish(request, response)
        return request.receipt.response() if request.receipt else response

    def process_view(self, request: Any, view: Any, *_: Any) -> HttpResponse | None:
        exempt = getattr(view, "csrf_exempt", False) or getattr(view, "repeatable", False)
        if exempt or from_script(request) or "csrfmiddlewaretoken" not in request.POST:
            return None
        submission = Submission(request)
        try:
            receipt = submission.claim()
        except TimeoutError:
            messages.info(request, gettext("That was sent twice, and the first is still being worked on."))
            return redirect("home")
        if receipt is None:
            request.submission = submission
        elif receipt.is_for(request) and receipt.is_recent:
            request.receipt = receipt
            return HttpResponse()
        elif receipt.is_for(request):
            messages.info(request, gettext("That had been sent already, so it was not done again."))
            return redirect(receipt.headers.get("Location", "home"))
        return None


def _sign_in_cookies(request: HttpRequest) -> list[str | None]:
    return [request.COOKIES.get(name) for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
