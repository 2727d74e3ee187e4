"""A file's column of raters, and each row's place once they are allowed for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import repeat
from operator import add

from rules.items import ITEMS
from rules.raters import Places, Rating
from spreadsheets import Spreadsheet, TableError

_NOBODY = frozenset({"", "na", "nan", "null", "none", "unknown", "notknown", "tbc", "tbd"})
_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0+")
_SPACE_OUTSIDE_NUMBERS = re.compile(r"(?<!\d) | (?!\d)")
_NOT_PLAIN = re.compile("[^a-z0-9]")
_MOST_NAMED = 20
_UNFINISHED = len(ITEMS) + 1
_STRIDE = _UNFINISHED + 1


def rater_column(table: Spreadsheet, name: str, items: Collection[int]) -> int:
    column = table.header.index(name) if table.header.count(name) == 1 else table.find(name)
    others = [heading for at, heading in enumerate(table.header) if heading and at not in items]
    if column is None or column in items or not name.strip():
        choices = f"It could be: {', '.join(others[:_MOST_NAMED])}." if others else "Add one."
        raise TableError(f'The file has no column of raters called "{name}". {choices}')
    return column


def rater_key(name: str) -> str | None:
    """Alike for "Mrs. O'Neil" and "mrs oneil", and for 7 and 7.0, but not for 1-12 and 11-2."""
    whole = _WHOLE_NUMBER.fullmatch(name)
    text = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", whole[1] if whole else name).casefold())
    # Other scripts' marks are kept: they are vowels, and tell names apart.
    words = _NOT_PLAIN.sub(lambda at: at[0] if unicodedata.category(at[0])[0] in "LMN" else " ", text).split()
    key = _SPACE_OUTSIDE_NUMBERS.sub("", " ".join(words))
    return None if key in _NOBODY else key


def read_places(
    table: Spreadsheet, column: int, patterns: Sequence[int | None]
) -> tuple[list[str], list[str]]:
    """Each row's place as text, empty where it is unfinished; and notes for the user."""
    names, codes = table.distinct([column])
    raters = [rater_key(name) for (name,) in names]
    # A row's rater and ticks are one number, which is far quicker to count and look up than a pair.
    starts = {rater: code * _STRIDE for code, rater in enumerate(raters)}
    ticks = {each: _UNFINISHED if each is None else each.bit_count() for each in set(patterns)}
    name_starts = list(map(starts.__getitem__, raters))
    keys = list(map(add, map(name_starts.__getitem__, codes), map(ticks.__getitem__, patterns)))
    counted = {key: rows for key, rows in Counter(keys).items() if key % _STRIDE != _UNFINISHED}
    ratings: dict[Rating, int] = {
        (raters[key // _STRIDE], key % _STRIDE): rows for key, rows in counted.items()
    }
    places = Places(ratings)
    cells = dict(zip(counted, map(repr, places.percentiles.values()), strict=True))
    notes = _spellings([name for (name,) in names], raters)
    if unnamed := sum(count for (rater, _), count in ratings.items() if rater is None):
        notes.append(f"Rows with no rater, and so placed by their answers alone: {unnamed:,}.")
    if places.rater_share:
        notes.append(
            f"Raters: {places.raters:,}. The share of variance put down to them: {places.rater_share:.0%}."
        )
        if lone := places.lone_raters:
            (name,) = names[raters.index(str(lone[0]))]
            notes.append(f'Raters of one child, who get no allowance: {len(lone):,}. Is "{name}" misspelt?')
    elif ratings:
        why = (
            "they do not differ" if places.can_compare else "it takes two or more, with several children each"
        )
        notes.append(f"Raters: {places.raters:,}. No allowance was made for them: {why}.")
    return list(map(cells.get, keys, repeat(""))), notes


def _spellings(names: list[str], raters: list[str | None]) -> list[str]:
    first: dict[str | None, str] = {}
    pairs = [
        (first.setdefault(rater, name), name) for name, rater in zip(names, raters, strict=True) if rater
    ]
    joined = [f'"{one}" and "{other}" were read as one rater.' for one, other in pairs if one != other]
    more = len(joined) - _MOST_NAMED
    return joined[:_MOST_NAMED] + ([f"Other spellings that were joined: {more:,}."] if more > 0 else [])
