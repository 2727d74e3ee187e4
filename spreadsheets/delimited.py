"""Rows of CSV, TSV and pasted text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from spreadsheets.encodings import Encoding
from spreadsheets.errors import TableError
from spreadsheets.header import OPENING_ROWS, Meaning, find_header
from spreadsheets.limits import MEGABYTE

_SEPARATORS = "\t,;|"
_CODE_FENCE = re.compile(r"```\w*")


def text_stream(data: bytes, encoding: Encoding) -> io.TextIOWrapper:
    """Decodes as it goes: as one string, a file could take four bytes a character."""
    return io.TextIOWrapper(io.BytesIO(data), *encoding, newline="")


def separator_of(start: str, meaning: Meaning) -> str:
    openings = {each: _opening(start, each) for each in _SEPARATORS}
    found = {each: find_header(rows, meaning) for each, rows in openings.items()}
    # A form's "Fidgets;Calls out" is full of known names, but is inside an even table that starts higher.
    even = [
        header.position
        for each, header in found.items()
        if header.matches and header.width > 1 and _is_even(openings[each][header.position :])
    ]
    possible = [each for each in _SEPARATORS if not even or found[each].position <= min(even)]
    # In "Name," over "Nora,Whitlock", only the nameless second column shows the comma to be the separator.
    reach = {each: sum(map(len, openings[each][found[each].position :][:1])) for each in possible}
    return max(possible, key=lambda each: (*found[each][:3], reach[each]))


def _is_even(rows: list[list[str]]) -> bool:
    return len(rows) > 1 and len({len(row) for row in rows if row}) == 1


def text_rows(stream: io.TextIOWrapper, separator: str) -> Iterator[list[str]]:
    # Strict, because an unclosed quotation mark would otherwise swallow the rows after it.
    reader = csv.reader(_lines(stream), delimiter=separator, skipinitialspace=True, strict=True)
    finished = 0
    try:
        for row in reader:
            yield [] if len(row) == 1 and _CODE_FENCE.fullmatch(row[0]) else row
            finished += 1
    except csv.Error as error:
        raise TableError(
            f"Row {finished + 1} has a quotation mark that is not closed where its cell ends, "
            f"or a cell of more than {csv.field_size_limit():,} characters."
        ) from error


def _lines(stream: io.TextIOWrapper) -> Iterable[str]:
    line = stream.readline(MEGABYTE).lstrip("\ufeff")
    while line:
        if len(line) >= MEGABYTE:
            raise TableError("The file has a line of more than a million characters, so it is not a table.")
        yield line
        line = stream.readline(MEGABYTE)


def _opening(start: str, separator: str) -> list[list[str]]:
    lines = io.StringIO(start.lstrip("\ufeff"), newline="")
    rows: list[list[str]] = []
    try:
        rows.extend(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), OPENING_ROWS))
    except csv.Error:
        return rows  # Reading it in earnest names the row.
    return rows
