"""Wrong passwords by address, with room for a whole staff's typos.

allauth counts them by account. Its count by address refuses anyone who waits a second for that
address's lock, which a staff meeting signing in together does. Adding rows needs no lock.
"""

from datetime import timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from django.utils import timezone

from screening.models.accounts import FailedSignIn

MOST_FAILURES = 600
WITHIN = timedelta(minutes=10)


def is_blocked(address: str) -> bool:
    return recent_failures(network_of(address)) >= MOST_FAILURES


def recent_failures(network: str) -> int:
    return FailedSignIn.objects.filter(network=network, at__gt=timezone.now() - WITHIN).count()


def count_failure(address: str) -> None:
    FailedSignIn.objects.create(network=network_of(address))


def forget_old_failures() -> None:
    FailedSignIn.objects.filter(at__lte=timezone.now() - WITHIN).delete()


def network_of(address: str) -> str:
    """One IPv6 connection can choose among a whole /64 of addresses."""
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        return str(parsed.ipv4_mapped or ip_network((parsed, 64), strict=False))
    return address
