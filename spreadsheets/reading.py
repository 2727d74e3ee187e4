"""From a file, an upload or pasted text to a `Spreadsheet`."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from spreadsheets import limits
from spreadsheets.account import Account
from spreadsheets.archives import is_zip
from spreadsheets.cells import TidyCells, name_key
from spreadsheets.delimited import decode, text_rows
from spreadsheets.errors import TableError
from spreadsheets.header import OPENING_ROWS, find_header, used_width
from spreadsheets.table import Row, Spreadsheet, joined
from spreadsheets.workbooks import Sheets, workbook_sheets

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Excel file (.xls) or has a password",
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed with gzip",
}


def read_bytes(path: str | Path) -> bytes:
    try:
        limits.check_size(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            data = file.read(limits.MAX_BYTES + 1)  # A pipe has no size to ask for.
    except OSError as error:
        raise TableError(f"Cannot read {path}: {error.strerror}.") from error
    limits.check_size(len(data))
    return data


def read_file(path: str | Path, expected: Iterable[str] = (), account: Account | None = None) -> Spreadsheet:
    return read_table(read_bytes(path), expected, account=account)


def read_table(
    content: bytes | str,
    expected: Iterable[str] = (),
    *,
    name: str = "",
    allow_overlong: bool = False,
    has_header: bool = True,
    account: Account | None = None,
) -> Spreadsheet:
    """Read a file's bytes or pasted text.

    `expected` are column names that mark the header; none of them has to be there. `name` goes into messages.
    """
    keys = frozenset(map(name_key, expected)) - {""}
    try:
        limits.check_size(len(content))
        tables: dict[str, Spreadsheet] = {}
        sheets = _raw_sheets(content, keys)
        for title, raw in sheets.rows_by_title.items():
            earlier_cells = sum(len(each.rows) * len(each.header) for each in tables.values())
            tables[title] = _tabulate(raw, keys, name, allow_overlong, has_header, earlier_cells)
        if not tables:
            raise TableError("The file is empty.")
        return replace(joined(tables), unread_sheets=sheets.unread, account=account or Account())
    except TableError as error:
        if name:
            raise TableError(f"{name}: {error}") from error
        raise


def _raw_sheets(content: bytes | str, expected: frozenset[str]) -> Sheets:
    if isinstance(content, str):
        return Sheets({"": text_rows(content, expected)})
    if is_zip(content):
        return workbook_sheets(content, expected)
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise TableError(f"The file is {kind}. Save the table as CSV, or as .xlsx without a password.")
    if content.count(b"\n") > limits.MAX_ROWS:
        raise _too_many(limits.MAX_ROWS, "rows")
    return Sheets({"": text_rows(decode(content), expected)})


def _tabulate(
    raw: Iterator[Sequence[str]],
    expected: frozenset[str],
    name: str,
    allow_overlong: bool,
    has_header: bool,
    earlier_cells: int,
) -> Spreadsheet:
    opening = list(islice(raw, OPENING_ROWS))
    found = find_header(opening, expected)
    if not found.width:
        raise TableError("The file is empty.")
    if has_header:
        header_number, named = found.position + 1, opening[found.position]
    else:
        header_number, named = 0, [""] * max(map(used_width, opening))
    below = opening[header_number:]
    tidy = TidyCells().__getitem__
    # A column with no name counts if there is something in it and the header reaches that far.
    width = min(len(named), max(map(used_width, [named, *below])))
    if width > limits.MAX_COLUMNS:
        raise _too_many(limits.MAX_COLUMNS, "columns")
    header = tuple(map(tidy, named[:width]))

    rows: list[Row] = []
    numbers = array("L")
    overlong = set()
    cells_left = limits.MAX_CELLS - earlier_cells
    for number, cells in enumerate(chain(below, raw), header_number + 1):
        if number > limits.MAX_ROWS:
            raise _too_many(limits.MAX_ROWS, "rows")
        row = tuple(map(tidy, cells))
        cells_left -= width
        keep = any(row)
        if len(row) != width:
            cells_left -= max(len(row) - width, 0)
            if any(row[len(named) :]):
                if not allow_overlong:
                    raise TableError(f"Row {number} {overlong_message(width)}")
                overlong.add(len(rows))
            row = row[:width] + ("",) * (width - len(row))
        if cells_left < 0:
            raise _too_many(limits.MAX_CELLS, "cells")
        # Reports repeat their header on every page.
        if keep and row != header:
            rows.append(row)
            numbers.append(number)
    return Spreadsheet(header, rows, numbers, header_number, name, frozenset(overlong))


def overlong_message(width: int) -> str:
    return (
        f"has more cells than the {width} in the header, so its values may be in the wrong columns. "
        "Look for a comma in a value without quotation marks, or a column with no name."
    )


def _too_many(limit: int, things: str) -> TableError:
    return TableError(f"The file has more than {limit:,} {things}. Split it into smaller files.")
