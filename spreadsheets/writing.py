"""CSV and XLSX output in which no cell can run as a formula."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Any, Protocol

from spreadsheets.cells import defuse, visible
from spreadsheets.errors import TableError

Rows = Iterable[Sequence[object]]
MAX_SHEET_ROWS = 1_048_576
_LINES_IN_A_CHUNK = 2000


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[str]:
    """None is an empty cell, and dates are ISO."""
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, _LINES_IN_A_CHUNK)):
        # Most cells repeat.
        harmless = lru_cache(maxsize=None, typed=True)(_harmless)
        cells = [list(map(harmless, row)) for row in chunk]
        text = _csv(cells)
        yield "".join(map(_guarded_line, cells)) if _has_other_separator(text) else text


def _csv(rows: Rows, quote_all: bool = False) -> str:
    text = io.StringIO()
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    csv.writer(text, lineterminator="\n", quoting=quoting).writerows(rows)
    return text.getvalue()


def _guarded_line(cells: list[str]) -> str:
    return _csv([cells], quote_all=_has_other_separator("".join(cells)))


def _has_other_separator(text: str) -> bool:
    """Where a spreadsheet splits on one of these, what follows it could start a formula."""
    return ";" in text or "\t" in text or "\r" in text


def _harmless(value: object) -> str:
    text = "" if value is None else str(value)
    return text if text.isalnum() else defuse(text)


def write_csv(stream: Writable, header: Sequence[str], rows: Rows) -> None:
    for chunk in csv_chunks(header, rows):
        stream.write(chunk)


def write_xlsx(stream: IO[bytes], header: Sequence[str], rows: Rows) -> None:
    """Strings are stored as text, so IDs keep their zeros; numbers and dates keep their type."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Sheet1")
    sheet.freeze_panes = "A2"
    for column, name in enumerate(header, 1):
        sheet.column_dimensions[get_column_letter(column)].width = max(len(name) + 3, 12)

    def text_cell(text: str, font: Font | None = None) -> object:
        cell = WriteOnlyCell(sheet, visible(text))
        cell.data_type = "s"
        if font:
            cell.font = font
        return cell

    def stored(value: object) -> object:
        if value is None or isinstance(value, int | float | dt.date):
            return value
        text = visible(str(value))
        return text_cell(text) if text.startswith(("=", "#")) else text or None

    sheet.append([text_cell(name, Font(bold=True)) for name in header])
    for number, row in enumerate(rows, 2):
        if number > MAX_SHEET_ROWS:
            raise TableError(f"An Excel sheet holds {MAX_SHEET_ROWS:,} rows. Choose CSV instead.")
        sheet.append(list(map(stored, row)))
    workbook.save(stream)
