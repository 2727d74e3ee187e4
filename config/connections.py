"""What one connection may cost. Left alone, waitress stores any body whole before the site sees its
headers, and lets silent connections keep every new one out."""

import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from types import SimpleNamespace
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from django.db import DatabaseError, InterfaceError, close_old_connections
from django.utils.translation import gettext_noop
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from screening.refusal import Refused
from screening.web.access import bodies
from spreadsheets.limits import MEGABYTE

# A body under this size is taken from anyone, and never reaches temporary space.
SMALL_BODY = MEGABYTE // 2
# Of all the responses that wait in temporary space for readers who have stopped.
MOST_UNREAD = 256 * MEGABYTE
_SILENT_SECONDS = 1
_reserving = threading.Lock()


class Incoming(HTTPRequestParser):
    allowance: bodies.Allowance | None = None
    reserved = 0

    @property
    def size(self) -> int:
        """A chunked body states none, and is counted as it comes."""
        return max(self.content_length, self.body_bytes_received)

    def without_body(self) -> WSGIRequest:
        environ = {f"HTTP_{name}": value for name, value in self.headers.items()}
        environ |= {"REQUEST_METHOD": self.command, "PATH_INFO": self.path, "wsgi.input": BytesIO()}
        media_type = self.headers.get("CONTENT_TYPE", "").partition(";")[0]
        return WSGIRequest(environ | {"CONTENT_TYPE": media_type})


@dataclass
class Refusal:
    """Stands where waitress expects one of its own errors."""

    request: WSGIRequest
    status: int
    reason: str

    def to_response(self, ident: str) -> tuple[str, list[tuple[str, str]], bytes]:
        response = bodies.refusal(self.request, self.status, self.reason)
        return f"{self.status} {response.reason_phrase}", list(response.items()), response.content


class Connection(HTTPChannel):
    parser_class = Incoming
    request: Any
    will_close: bool
    is_being_checked = False
    must_drain = False

    def readable(self) -> bool:
        return not self.is_being_checked and super().readable()

    def received(self, data: bytes) -> bool:
        taken, request = super().received(data), self.request
        if request is None or request.size < SMALL_BODY:
            return taken
        if request.allowance is None:
            # On one of the site's threads, since every connection would wait with this one for the database.
            self.is_being_checked = True
            self.server.add_task(SimpleNamespace(service=partial(self._check, request), cancel=lambda: None))
        elif request.size > request.allowance.largest:
            self._refuse(request, 413, request.allowance.too_large)
        return taken

    def service(self) -> None:
        with self.requests_lock:
            if len(self.requests) > 1:
                # Pipelined requests would pile up responses that nobody reads. Their client sends them again.
                self.requests[0].connection_close = True
        super().service()

    def handle_close(self) -> None:
        if self.must_drain and self.will_close:
            # Closing on a sender resets the connection, and a browser then shows its own error, not ours.
            # So what still comes is read and dropped.
            self.must_drain = self.will_close = False
            with suppress(OSError):
                self.socket.shutdown(socket.SHUT_WR)
                return
        if request := self.request:
            request.close()
        super().handle_close()

    def _check(self, request: Incoming) -> None:
        try:
            close_old_connections()
            allowance = bodies.allowance_for(request.without_body())
            if request.size > allowance.largest:
                self._refuse(request, 413, allowance.too_large)
            elif not self._reserve(request, allowance):
                self._refuse(
                    request, 503, gettext_noop("The site is busy with other large uploads. Try again soon.")
                )
        except Refused as refused:
            self._refuse(request, 401, str(refused))
        except (DatabaseError, InterfaceError):
            self._refuse(request, 503, gettext_noop("The site cannot reach its records. Try again soon."))
        finally:
            if not (request.allowance or request.error):
                # The check itself failed, which must not let the body in.
                self.will_close = True
            self.is_being_checked = False
            self.server.pull_trigger()

    def _reserve(self, request: Incoming, allowance: bodies.Allowance) -> bool:
        size = request.content_length or allowance.largest
        with _reserving:
            held = [each for other in _connections(self._map) for each in (other.request, *other.requests)]
            taken = sum(each.reserved for each in held if each and each.allowance is allowance)
            if taken + size > allowance.together:
                return False
            request.allowance, request.reserved = allowance, size
            return True

    def _refuse(self, request: Incoming, status: int, reason: str) -> None:
        request.close()
        request.error = Refusal(request.without_body(), status, reason)
        with self.requests_lock:
            if self.request is not request:
                return
            self.request, self.no_more_requests, self.must_drain = None, True, True
            self.requests.append(request)
            if len(self.requests) == 1:
                self.server.add_task(self)


def make_room(sockets: dict[int, Any], limit: int) -> None:
    """When connections or temporary space run short, close those that have been silent longest."""
    connections = _connections(sockets)
    if len(sockets) >= limit:
        # An idle connection loses nothing, so it goes before an upload or a download.
        idle_first = sorted(_silent(connections), key=lambda each: bool(each.request or each.writable()))
        for each in idle_first[: limit // 4]:
            each.handle_close()
    unread = sum(each.total_outbufs_len for each in connections)
    if unread > MOST_UNREAD:
        for each in _silent(each for each in connections if each.total_outbufs_len):
            if unread > MOST_UNREAD:
                unread -= each.total_outbufs_len
                each.handle_close()


def _connections(sockets: dict[int, Any]) -> list[Connection]:
    return [each for each in list(sockets.values()) if isinstance(each, Connection)]


def _silent(connections: Iterable[Connection]) -> list[Connection]:
    since = time.time() - _SILENT_SECONDS
    waiting = [each for each in connections if not each.requests and not each.is_being_checked]
    return sorted(
        (each for each in waiting if each.last_activity < since), key=lambda each: each.last_activity
    )
