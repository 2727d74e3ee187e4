"""Pages of the log that start from an entry, so that the four hundredth costs no more than the first."""

import base64
from dataclasses import dataclass

from cryptography.fernet import Fernet, InvalidToken
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from screening.models.audit import LogEntry


@dataclass(frozen=True)
class Page:
    entries: list[LogEntry]
    # Bookmarks, where there is a page on that side.
    newer: str | None
    older: str | None


def bookmarked(bookmark: str) -> LogEntry | None:
    """None for a bookmark that we did not make, or made under an earlier secret key."""
    try:
        number = int.from_bytes(_cipher().decrypt(bookmark.encode()))
    except InvalidToken:
        return None
    return LogEntry.objects.filter(pk=number).first()


def page_of(entries: QuerySet[LogEntry], size: int, start: LogEntry | None, newer: bool) -> Page:
    """The entries that are next older than `start`, or next newer. Either way, newest first."""
    entries = entries.order_by("-at", "-pk")
    if start and newer:
        entries = entries.filter(at__gte=start.at).exclude(at=start.at, pk__lte=start.pk).reverse()
    elif start:
        entries = entries.filter(at__lte=start.at).exclude(at=start.at, pk__gte=start.pk)
    found = list(entries[: size + 1])
    shown = found[:size]
    if not shown:
        return Page([], None, None)
    onward = _bookmark(shown[-1]) if len(found) > size else None
    back = _bookmark(shown[0]) if start else None
    return Page(shown[::-1], onward, back) if start and newer else Page(shown, back, onward)


def _bookmark(entry: LogEntry) -> str:
    """Encrypted, since the gap between two entries' numbers would count the veiled ones between them."""
    return _cipher().encrypt(entry.pk.to_bytes(8)).decode()


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("log bookmarks", "", algorithm="sha256").digest()))
