"""Dates as exports spell them. Whether the day or the month comes first is settled once for a file."""

import datetime as dt
import re
from collections.abc import Iterable
from enum import StrEnum

from screening.imports.rosters.reading.choices import ChoiceNeeded

_MONTHS = "january february march april may june july august september october november december"
_TIME = re.compile(r"(t|,?\s+(at\s+)?)\d{1,2}:\d\d.*")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*")
_FILLER = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\bof\b")
_PART = re.compile(r"\d+|[a-z]+")
_NO_DATE = re.compile(r"[0/.\- ]*|(1900-01-01|1899-12-3[01]|0001-01-01|9999-12-31|0?1/0?1/1900)\b.*")
_EVE_IN_UTC = re.compile(r"[T ](1[3-9]|2[0-3]):(00|15|30|45)(:00(\.0+)?)? ?(Z|UTC|\+00(:?00)?)$", re.I)
_MADE_A_DATE = re.compile(
    r"20\d\d-\d\d-\d\d( 00:00:00)?|\d\d?([/.-])\w{1,3}\2(20)?\d\d|4[4-9]\d{3}"
    r"|(?P<no_year>\d\d?-[A-Z][a-z]{2}|[A-Z][a-z]{2}-\d\d?)"
)
_EXCEL_DAY = re.compile(r"([1-6]\d{4})(\.\d+)?")
_EXCEL_EPOCH = dt.date(1899, 12, 30)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"

    @property
    def words(self) -> str:
        return "day first" if self is DateOrder.DAY_FIRST else "month first"


def parse_date(text: str, order: DateOrder | None, today: dt.date) -> dt.date | None:
    """None for a blank or a placeholder. Raises ValueError with words for the user."""
    if _NO_DATE.fullmatch(text):
        return None
    try:
        if serial := _EXCEL_DAY.fullmatch(text):
            return _EXCEL_EPOCH + dt.timedelta(int(serial[1]))
        year, month, day = _year_month_day(_parts(text), order)
        if len(year) not in (2, 4):
            raise ValueError(year)
        # A two-digit year is the nearest one that is at most 20 years ahead.
        latest = today.year + 20
        return dt.date(int(year) if len(year) == 4 else latest - (latest - int(year)) % 100, month, day)
    except (ValueError, OverflowError):
        read_as = f" when read {order.words}, like the rest of the file" if order and _pair(text) else ""
        raise ValueError(f'"{text[:40]}" is not a date{read_as}. Write it like 2018-04-23.') from None


def is_eve_in_utc(text: str) -> bool:
    """Midnight east of Greenwich, written in UTC, falls on the day before."""
    return bool(_EVE_IN_UTC.search(text))


def settle_order(texts: Iterable[str], stated: DateOrder | None) -> DateOrder | None:
    """What the dates themselves prove, or else what the user stated. None where the order does not matter."""
    proof: dict[DateOrder, str] = {}
    doubtful = ""
    for text in texts:
        match _pair(text):
            case (first, second) if 12 < first <= 31 and second <= 12:
                proof.setdefault(DateOrder.DAY_FIRST, text)
            case (first, second) if 12 < second <= 31 and first <= 12:
                proof.setdefault(DateOrder.MONTH_FIRST, text)
            case (first, second) if first != second and max(first, second) <= 12:
                doubtful = doubtful or text
    if len(proof) == 1:
        return next(iter(proof))
    if stated or not (proof or doubtful):
        return stated
    if proof:
        day_first, month_first = (proof[order] for order in DateOrder)
        raise ChoiceNeeded(
            "date_order",
            f'The file mixes dates with the day first ("{day_first}") and the month first ("{month_first}"). '
            "Say which order is right; dates that do not fit it will be listed as errors.",
        )
    raise ChoiceNeeded(
        "date_order",
        f'The date "{doubtful}" could have the day or the month first, and no other date in the file '
        "settles it. Say which comes first.",
    )


def _parts(text: str) -> list[str]:
    parts = _PART.findall(_FILLER.sub("", _WEEKDAY.sub("", _TIME.sub("", text[:80].lower()))))
    if len(parts) == 1 and len(digits := parts[0]) == 8:
        year_first = digits[:2] in ("19", "20") and digits[4:6] <= "12"
        return [digits[:4], digits[4:6], digits[6:]] if year_first else [digits[:2], digits[2:4], digits[4:]]
    return parts


def _pair(text: str) -> tuple[int, int] | None:
    """The two leading numbers of a date whose meaning depends on the order."""
    parts = _parts(text)
    if len(parts) == 3 and all(map(str.isdigit, parts)) and len(parts[0]) <= 2:
        first, second = int(parts[0]), int(parts[1])
        return (first, second) if first and second else None
    return None


def _year_month_day(parts: list[str], order: DateOrder | None) -> tuple[str, int, int]:
    first, second, third = parts
    if len(first) == 4 and first.isdigit():
        return first, _month(second), int(third)
    if first.isalpha() or (second.isdigit() and order is DateOrder.MONTH_FIRST):
        return third, _month(first), int(second)
    return third, _month(second), int(first)


def _month(part: str) -> int:
    if part.isdigit():
        return int(part)
    (number,) = (n for n, name in enumerate(_MONTHS.split(), 1) if len(part) > 2 and name.startswith(part))
    return number


def month_and_day(text: str) -> tuple[int, int] | None:
    """For a date that a spreadsheet has made of two small numbers: 2026-03-01, 3/1/2026, 1-Mar or 46082."""
    found = _MADE_A_DATE.fullmatch(text)
    if not found:
        return None
    try:
        date = parse_date(f"{text} 2000" if found["no_year"] else text, DateOrder.MONTH_FIRST, _EXCEL_EPOCH)
    except ValueError:
        return None
    return (date.month, date.day) if date and (date.day <= 12 or not text.isdigit()) else None
