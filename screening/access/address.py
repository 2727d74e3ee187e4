"""The site's address. Every link that leaves the site starts with it, and none with a request's Host,
which a proxy may have rewritten."""

from django.conf import settings

# Where `serve` listens unless it is told otherwise.
_USUAL = "http://127.0.0.1:8000"


def site_address() -> str:
    """Scheme, host and any port, with no slash at the end."""
    return settings.SITE_URL or _USUAL


def is_guessed() -> bool:
    """True in a command or a worker that has not been told the address."""
    return not settings.SITE_URL
