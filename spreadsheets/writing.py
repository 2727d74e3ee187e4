"""CSV and XLSX output in which no cell can run as a formula."""

import csv
import datetime as dt
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import IO, Protocol

from spreadsheets.cells import defuse, visible
from spreadsheets.errors import TableError

Rows = Iterable[Sequence[object]]
MAX_SHEET_ROWS = 1_048_576
_LINES_IN_A_CHUNK = 2000
# Where a spreadsheet splits on one of these, what follows it could start a formula.
_OTHER_SEPARATORS = re.compile(r"[;\t\r]")


class Writable(Protocol):
    def write(self, text: str, /) -> object: ...


def csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[str]:
    """None is an empty cell, and dates are ISO."""
    remaining = chain([header], rows)
    while chunk := list(islice(remaining, _LINES_IN_A_CHUNK)):
        text = io.StringIO()
        plain = csv.writer(text, lineterminator="\n")
        quoted = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
        # Most cells repeat.
        harmless = lru_cache(maxsize=None, typed=True)(_harmless)
        for row in chunk:
            cells = list(map(harmless, row))
            (quoted if _OTHER_SEPARATORS.search("".join(cells)) else plain).writerow(cells)
        yield text.getvalue()


def _harmless(value: object) -> str:
    text = "" if value is None else str(value)
    return text if text.isalnum() else defuse(text)


def write_csv(stream: Writable, header: Sequence[str], rows: Rows) -> None:
    for chunk in csv_chunks(header, rows):
        stream.write(chunk)


def write_xlsx(stream: IO[bytes], header: Sequence[str], rows: Rows, title: str = "Sheet1") -> None:
    """Strings are stored as text, so IDs keep their zeros; numbers and dates keep their type."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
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
