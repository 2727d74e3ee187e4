"""Pages of the log that start from an entry, so that the four hundredth costs no more than the first."""

import base64
from dataclasses import dataclass

from cryptography.fernet import Fernet, InvalidToken
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from screening.models.audit import LogEntry
from screening.web.audit.presenters import lines_of

_ENOUGH_LINES = 10
_MOST_ENTRIES = 750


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
    """The entries that are next older than `start`, or next newer. Either way, newest first.

    One look at a class list is a line of many entries, so it reads `size` at a time until the page has
    enough lines.
    """
    shown: list[LogEntry] = []
    while True:
        found = list(_beyond(entries, shown[-1] if shown else start, bool(start) and newer)[: size + 1])
        shown += found[:size]
        has_more = len(found) > size
        if not has_more or len(shown) >= _MOST_ENTRIES or len(lines_of(shown)) >= min(size, _ENOUGH_LINES):
            break
    if not shown:
        return Page([], None, None)
    onward = _bookmark(shown[-1]) if has_more else None
    back = _bookmark(shown[0]) if start else None
    return Page(shown[::-1], onward, back) if start and newer else Page(shown, back, onward)


def _beyond(entries: QuerySet[LogEntry], start: LogEntry | None, newer: bool) -> QuerySet[LogEntry]:
    entries = entries.order_by("-at", "-pk")
    if start is None:
        return entries
    if newer:
        return entries.filter(at__gte=start.at).exclude(at=start.at, pk__lte=start.pk).reverse()
    return entries.filter(at__lte=start.at).exclude(at=start.at, pk__gte=start.pk)


def _bookmark(entry: LogEntry) -> str:
    """Encrypted, since the gap between two entries' numbers would count the veiled ones between them."""
    return _cipher().encrypt(entry.pk.to_bytes(8)).decode()


def _cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(salted_hmac("log bookmarks", "", algorithm="sha256").digest()))
