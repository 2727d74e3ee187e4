"""One HTTP exchange, with its retries and limits.

A refusal is stored and shown, so it never quotes the service, which may echo a secret or a child.
"""

import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
from django.conf import settings
from urllib3 import Retry
from urllib3.exceptions import HTTPError, InvalidHeader, MaxRetryError

from screening.imports.sync.credentials import check_address
from screening.refusal import Refused

SILENCE_SECONDS = 60
REPLY_SECONDS = 90
LONGEST_WAIT_SECONDS = 300
RUN_MINUTES = 60
REPLY_MEGABYTES = 20
RETRY = Retry(total=4, backoff_factor=2, status_forcelist=(429, 500, 502, 503, 504), allowed_methods=None)
IN_DEMO = "The demo never contacts another system, so a sync cannot be set up or run here."


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Transport(requests.Session):
    def __init__(self, still_wanted: Callable[[], None]) -> None:
        """`still_wanted` is called between tries and while waiting, and raises if the run was stopped."""
        super().__init__()
        self.headers["Accept"] = "application/json"
        self._still_wanted = still_wanted
        self._ends_at = time.monotonic() + RUN_MINUTES * 60

    def get_redirect_target(self, resp: requests.Response) -> None:
        """No redirect is followed, so a secret or token goes only to the address that the admin gave."""

    def exchange(self, method: str, address: str, **request: Any) -> Reply:
        if settings.DEMO:
            raise Refused(IN_DEMO)
        check_address(address)
        # Plain HTTP is for this machine alone, and must not leave it through a proxy.
        self.trust_env = urlsplit(address).scheme == "https"
        host, retry = urlsplit(address).hostname, RETRY
        self._wait(0)
        while True:
            asked_wait = 0.0
            try:
                reply = self._once(method, address, **request)
            except requests.exceptions.SSLError:
                raise Refused(
                    f"No secure connection could be made to {host}. Check its certificate."
                ) from None
            except (OSError, HTTPError):
                fault = f"{host} could not be reached, or did not finish its reply in time."
            else:
                if not retry.is_retry(method, reply.status):
                    return reply
                asked_wait = _retry_after(reply)
                fault = f"{host} kept answering that it is busy or has a fault (HTTP {reply.status})."
            if asked_wait > LONGEST_WAIT_SECONDS:
                raise Refused(f"{host} asked for a wait of more than {LONGEST_WAIT_SECONDS // 60} minutes.")
            try:
                retry = retry.increment(method)
            except MaxRetryError:
                raise Refused(fault) from None
            self._wait(max(asked_wait, retry.get_backoff_time()))

    def _once(self, method: str, address: str, **request: Any) -> Reply:
        ends_at, body = time.monotonic() + REPLY_SECONDS, bytearray()
        with self.request(method, address, stream=True, timeout=SILENCE_SECONDS, **request) as response:
            while chunk := response.raw.read1(1 << 16, decode_content=True):
                body += chunk
                if len(body) > REPLY_MEGABYTES << 20:
                    raise Refused(f"The service sent a page of more than {REPLY_MEGABYTES} MB.")
                if time.monotonic() > ends_at:
                    raise TimeoutError
        return Reply(response.status_code, response.headers, bytes(body))

    def _wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        if until > self._ends_at:
            raise Refused(f"The service took more than {RUN_MINUTES} minutes to send the roster.")
        self._still_wanted()
        while (left := until - time.monotonic()) > 0:
            time.sleep(min(left, 2))
            self._still_wanted()


def _retry_after(reply: Reply) -> float:
    try:
        return RETRY.parse_retry_after(reply.headers.get("Retry-After", "0"))
    except (InvalidHeader, ValueError, OverflowError):
        return 0
