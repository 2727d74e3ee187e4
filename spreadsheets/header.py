"""Which rows name a table's columns, when titles may stand above them and the names may take two rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from spreadsheets.cells import name_key
from spreadsheets.grid import Grid
from spreadsheets.limits import MAX_COLUMNS, MAX_ROWS_ABOVE_HEADER
from spreadsheets.table import Row

OPENING_ROWS = MAX_ROWS_ABOVE_HEADER + 20
# What a heading is known to stand for. "DOB" and "Date of birth" may have one meaning.
Meaning = Callable[[str], str | None]

_DATE_PARTS = frozenset({"day", "dd", "date", "month", "mm", "year", "yy", "yyyy"})
_ADULT = re.compile(
    r"(?i)[\w /]*\b(parent|guardian|father|mother|carer|contact|teacher|tutor)s?\b[\w '\u2019/]*"
)


class Found(NamedTuple):
    """Ordered by how convincing it is, to choose between separators and between sheets."""

    matches: int
    rows_fit: bool
    width: int
    position: int


class Header(NamedTuple):
    names: Row
    positions: range


def used_width(row: Sequence[str]) -> int:
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def meanings_in(row: Sequence[str], meaning: Meaning) -> frozenset[str]:
    return frozenset(filter(None, map(meaning, row[:MAX_COLUMNS])))


def is_header_like(row: Sequence[str], meaning: Meaning) -> bool:
    """Mostly known names, and no bare number or date."""
    filled = [cell for cell in row[:MAX_COLUMNS] if cell.strip()]
    if any(cell[0].isdigit() and not any(map(str.isalpha, cell)) for cell in filled):
        return False
    return len(meanings_in(filled, meaning)) > 1 and 2 * sum(map(bool, map(meaning, filled))) > len(filled)


def is_header_below(row: Row, above: Row, meaning: Meaning) -> bool:
    """A survey's record may repeat its questions as answers, but it starts with a child and not a heading."""
    starts_as_record = row and above and meaning(above[0]) and row[0] and not meaning(row[0])
    return not starts_as_record and is_header_like(row, meaning)


def find_header(opening: Sequence[Sequence[str]], meaning: Meaning) -> Found:
    """The row with most known names or, failing any, the first about as full as the rest."""
    filled = {at: count for at, row in enumerate(opening) if (count := sum(map(bool, map(str.strip, row))))}
    if not filled:
        return Found(0, False, 0, 0)
    known = {at: meanings_in(opening[at], meaning) for at in filled}
    best = max(filled, key=lambda at: (len(known[at]), filled[at]))
    if known[best]:
        # Of two lists, one under the other, the second may have a column more.
        alike = (at for at in filled if at < best - 1 and len(known[at] & known[best]) > 1)
        position = next((at for at in alike if is_header_like(opening[at], meaning)), best)
    else:
        _, usual = max((rows, count) for count, rows in Counter(filled.values()).items())
        position = next(at for at, count in filled.items() if _is_full(opening[at], count, usual))
    below = [opening[at] for at in filled if at > position]
    fitting = sum(used_width(row) <= len(opening[position]) for row in below)
    return Found(len(known[position]), 2 * fitting >= len(below), filled[position], position)


def _is_full(row: Sequence[str], filled: int, usual: int) -> bool:
    unnamed_first_column = filled > 1 and not row[0].strip()
    return filled + unnamed_first_column >= 0.75 * usual


def header_at(grid: Grid, at: int, meaning: Meaning, said: Callable[[int], str | None]) -> Header:
    """The names in this row, and in a row beside it that belongs to them. `said` gives a person's word."""

    def row(position: int) -> Row:
        usable = 0 <= position < len(grid.rows) and said(position) in (None, "header")
        return grid.rows[position] if usable else ()

    upper, own, lower = row(at - 1), grid.rows[at], row(at + 1)
    if said(at + 1) == "header" or is_import_ids(row(at + 2)) or _is_second_row(grid, at, lower, meaning):
        return Header(_combined(own, lower, meaning), range(at, at + 2))
    is_half = any(upper) and (at in grid.continued or is_import_ids(lower))
    # One cell at the left is a title, and a number or a colon marks a title's details or a record.
    if is_half or (any(upper[1:]) and not any(re.search(r":|^\W*\d", cell) for cell in upper)):
        names = _combined(upper, own, meaning)
        if is_half or names[: used_width(names)] != own[: used_width(own)]:
            return Header(names, range(at - 1, at + 1))
    return Header(own, range(at, at + 1))


def is_import_ids(row: Row) -> bool:
    """Qualtrics heads its columns with codes, then with the questions, then with these."""
    return any(cell.startswith('{"ImportId"') for cell in row)


def _is_second_row(grid: Grid, at: int, lower: Row, meaning: Meaning) -> bool:
    upper = grid.rows[at]
    if at + 1 in grid.continued:
        return True
    filled = list(filter(None, lower))
    named = [cell for cell in filled if meaning(cell) or name_key(cell) in _DATE_PARTS]
    under_gaps = [cell for column, cell in enumerate(lower) if cell and not any(upper[column : column + 1])]
    if under_gaps and len(filled) < used_width(upper) + len(under_gaps):
        # Day is a family name too, so one known word needs a gap beside it.
        has_gap = any(top and not any(lower[column : column + 1]) for column, top in enumerate(upper))
        is_named = 2 * len(named) >= len(filled) > 1 and len(named) + has_gap > 1
        return is_named and not any(cell[0].isdigit() for cell in filled)
    return lower != upper and is_header_below(lower, upper, meaning)


def _combined(upper: Row, lower: Row, meaning: Meaning) -> Row:
    """The lower name, unless it needs its group: "Father" over "Name", or "Date of birth" over "Day"."""
    width = max(len(upper), len(lower))
    upper, lower = (row + ("",) * (width - len(row)) for row in (upper, lower))
    start = 0
    groups = [start := column if cell else start for column, cell in enumerate(upper)]
    sizes, repeats = Counter(groups), Counter(map(name_key, lower))
    date_parts = Counter(
        group for group, low in zip(groups, lower, strict=True) if name_key(low) in _DATE_PARTS
    )
    names = []
    for group, own_top, low in zip(groups, upper, lower, strict=True):
        top, key = upper[group], name_key(low)
        both, is_repeated = f"{top} {low}".strip(), repeats[key] > 1
        if not low or low == top:
            names.append(own_top)
        elif (
            (key in _DATE_PARTS and date_parts[group] > 1)
            or (_ADULT.fullmatch(top) and (sizes[group] > 1 or is_repeated))
            or (not meaning(low) and (is_repeated or meaning(both)))
        ):
            names.append(both)
        else:
            is_wording_of_top = (
                sizes[group] == 1 and not meaning(low) and meaning(top) and all(upper[: used_width(lower)])
            )
            names.append(top if is_wording_of_top else low)
    return tuple(names)
