"""Taking a request as proof that the site's address works from elsewhere."""

from django.http import HttpRequest

from screening.access.address import site_address
from screening.access.networks import Network, network_of_visitor
from screening.access.reach import note_visit


def visitor_of(request: HttpRequest) -> Network:
    """The server has already replaced our own proxies' addresses with the one that they were asked from."""
    return network_of_visitor(request.META.get("REMOTE_ADDR", ""))


def note_if_at_address(request: HttpRequest) -> None:
    # Behind a proxy that rewrites Host, only the page that the browser came from shows what it typed.
    typed = (f"{request.scheme}://{request.get_host()}/".lower(), request.headers.get("Referer", ""))
    if any(each.startswith(f"{site_address()}/") for each in typed):
        note_visit(visitor_of(request))
