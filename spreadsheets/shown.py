"""A workbook's value as the text that its cell shows."""

import datetime as dt
import re
from functools import lru_cache

from spreadsheets.cells import RealDate

_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[[^\]]*\]|[_*].|(.)')


def cell_text(value: object, number_format: str = "") -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float() if value % 1 == 0:
            layout = id_layout(number_format) if number_format and value >= 0 else None
            return _laid_out(int(value), layout) if layout else str(int(value))
        case dt.datetime() if value.time() == dt.time():
            return RealDate(value.date())
        case dt.date():
            return RealDate(value)
        case _:
            return str(value)


@lru_cache(maxsize=1024)
def id_layout(number_format: str) -> tuple[str | None, ...] | None:
    """For a format such as 000000 or "S"00-00, its text with None for each digit. An amount has none."""
    parts: list[str | None] = []
    for quoted, escaped, bare in _FORMAT_PART.findall(number_format[:255]):
        if bare == ";":
            break
        if bare and bare in ".,%?@Eedmyhs":
            return None
        if bare != "#" and (text := quoted or escaped or bare):
            parts.append(None if bare == "0" else text)
    digits = parts.count(None)
    return tuple(parts) if digits > 1 or (digits and (parts[0] or "")[:1].isalpha()) else None


def _laid_out(number: int, layout: tuple[str | None, ...]) -> str:
    places = layout.count(None)
    digits = str(number).zfill(places)
    first = len(digits) - places + 1
    pieces = iter([digits[:first], *digits[first:]])
    return "".join(next(pieces) if part is None else part for part in layout)
