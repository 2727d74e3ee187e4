"""Running the site: waitress, with a Celery worker and scheduler beside it when there is no broker."""

import gc
import ipaddress
import select
import signal
import socket
import sys
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress import wasyncore
from waitress.server import BaseWSGIServer, create_server

from config.background import start_embedded_worker
from config.connections import SMALL_BODY, Connection, make_room
from config.environment import host_of
from screening.access.address import site_address

# Each thread keeps one database connection.
THREADS = 8
# Browsers hold connections open between requests.
CONNECTIONS = 900
# Windows has no poll(), and its select() takes 512 sockets.
CONNECTIONS_WITHOUT_POLL = 500
# For the database, the worker, mail and the like.
OTHER_OPEN_FILES = 100


def serve(host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until stopped. `announce` is given the site's address once the port is open."""
    sockets: dict[int, Any] = {}
    try:
        server = create_server(get_wsgi_application(), sockets, host=host, port=port, **_server_options())
    except (OSError, ValueError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host} port {port}: {error}. Try another --port.") from error
    for listener in sockets.values():
        if isinstance(listener, BaseWSGIServer):
            listener.channel_class = Connection
    # A proxy that rewrites Host sends the address at which it found us.
    settings.ALLOWED_HOSTS.append(host_of(f"http://{_name_of(host)}"))
    if not settings.SITE_URL:
        settings.SITE_URL = f"http://{_name_of(host)}:{getattr(server, 'effective_port', port)}"
    if settings.EMBEDDED_WORKER:
        start_embedded_worker()
    # What is loaded by now stays for good, and walking it again would stall a request.
    gc.freeze()
    # A shell starts background jobs with SIGINT ignored.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit())
    announce(site_address())
    sys.stdout.flush()
    try:
        while True:
            # Looking over every connection after each read would slow a busy site.
            look_at = time.monotonic() + 0.25
            while time.monotonic() < look_at:
                wasyncore.loop(timeout=0.25, use_poll=True, map=sockets, count=1)
            make_room(sockets, server.adj.connection_limit)
    except SystemExit:
        server.task_dispatcher.shutdown()


def _connection_limit() -> int:
    wanted = CONNECTIONS if hasattr(select, "poll") else CONNECTIONS_WITHOUT_POLL
    if sys.platform == "win32":
        return wanted
    import resource

    # Each connection may also hold a temporary file. macOS gives 256 files, and more when asked.
    needed = 2 * wanted + OTHER_OPEN_FILES
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed, obtainable = (needed if each == resource.RLIM_INFINITY else min(each, needed) for each in limits)
    if allowed < obtainable:
        resource.setrlimit(resource.RLIMIT_NOFILE, (obtainable, limits[1]))
    return max((obtainable - OTHER_OPEN_FILES) // 2, 2 * THREADS)


def _server_options() -> dict[str, Any]:
    options = {
        "threads": THREADS,
        "connection_limit": _connection_limit(),
        # `Connection` limits a body by who sends it.
        "max_request_body_size": sys.maxsize,
        "inbuf_overflow": SMALL_BODY,
        # Past this mark a thread would wait, with no time limit, for a download that has been paused.
        "outbuf_high_watermark": sys.maxsize,
        "ident": "",
        "url_scheme": "https" if settings.HTTPS else "http",
    }
    if not settings.PROXIES:
        return options
    # Only what our own proxies appended is believed, so a client cannot choose its address.
    return options | {
        "trusted_proxy": "*",
        "trusted_proxy_count": settings.PROXIES,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }


def _name_of(host: str) -> str:
    """What to type in a browser to reach a server that listens on `host`."""
    try:
        address = ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return host
    if address.is_unspecified:
        return socket.gethostname()
    return f"[{address}]" if address.version == 6 else str(address)
