"""From a file, an upload or pasted text to a `Spreadsheet`."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from pathlib import Path

from spreadsheets import limits
from spreadsheets.account import Account
from spreadsheets.archives import OLD_EXCEL, is_zip
from spreadsheets.cells import bare_key, name_key
from spreadsheets.delimited import separator_of, text_rows, text_stream
from spreadsheets.encodings import Encoding, encoding_of
from spreadsheets.errors import TableError
from spreadsheets.grid import Grid, Loader, RawSheet
from spreadsheets.header import OPENING_ROWS, Meaning, find_header
from spreadsheets.layout import Layout
from spreadsheets.markup import is_markup, markup_sheet
from spreadsheets.sheets import chosen_sheets, joined, wants_sheet
from spreadsheets.table import Spreadsheet

LONG_FILE = 6 * limits.MEGABYTE
_NOT_TEXT = 'The file is not text that can be read. Save it as "CSV UTF-8" or .xlsx.'
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"\x1f\x8b": "compressed with gzip",
    b"{\\rtf": "a word processor's document",
    b"MIME-Version:": "an email or a web archive",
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


def read_file(
    path: str | Path, expected: Iterable[str] | Meaning = (), account: Account | None = None
) -> Spreadsheet:
    """For a command, which can afford to load polars when the file is long."""
    return read_table(read_bytes(path), expected, account=account, in_columns=True)


def read_table(
    content: bytes | str,
    expected: Iterable[str] | Meaning = (),
    *,
    name: str = "",
    naming: Collection[str] = (),
    allow_overlong: bool = False,
    has_header: bool | None = True,
    account: Account | None = None,
    most_rows: int = limits.MAX_ROWS,
    in_columns: bool = False,
) -> Spreadsheet:
    """Read a file's bytes or pasted text.

    `expected` are column names that mark the header, or a function that knows them; none has to be there.
    With `has_header` None, a table in which none is there has no header. `name` goes into messages, and
    stands for the sheet in the account. `naming` are the meanings of the columns that say whose row it is:
    "Total" there marks a total, wherever those columns stand.
    """
    meaning = lru_cache(maxsize=4096)(expected if callable(expected) else _one_of(expected))
    account = account or Account()
    try:
        limits.check_size(len(content))
        grids, separator = _grids(content, meaning, account, Loader(most_rows), in_columns)
        titles = chosen_sheets(grids, meaning, account)
        if not titles:
            raise TableError("Every sheet is left out." if grids else "The file is empty.")
        named = {title for title in titles if find_header(grids[title].rows[:OPENING_ROWS], meaning).matches}
        tables = []
        for title in titles:
            sheet = title if len(titles) > 1 else ""
            layout = Layout(grids.pop(title), sheet or name, meaning, naming, account, bool(separator))
            # Beside sheets that have column names, one that has none carries on from them.
            headed = has_header is not False and (title in named if named else bool(has_header))
            tables += [(sheet, table) for table in layout.tables(headed)]
        table = replace(
            joined(tables, meaning),
            title=titles[0],
            separator=separator,
            account=account,
        )
        if table.overlong and not allow_overlong:
            raise TableError(f"{table.row_name(min(table.overlong))} {overlong_message(len(table.header))}")
        return replace(table, name=name)
    except (TableError, UnicodeError) as error:
        message = str(error) if isinstance(error, TableError) else _NOT_TEXT
        raise TableError(f"{name}: {message}" if name else message) from error


def _one_of(names: Iterable[str]) -> Meaning:
    keys = frozenset(map(name_key, names))
    return lambda heading: next((key for key in (name_key(heading), bare_key(heading)) if key in keys), None)


def _grids(
    content: bytes | str, meaning: Meaning, account: Account, loader: Loader, in_columns: bool
) -> tuple[dict[str, Grid], str]:
    """The sheets that have anything in them, and the separator if the file is lines of text."""
    separator = ""
    if isinstance(content, bytes) and (is_zip(content) or content.startswith(OLD_EXCEL)):
        from spreadsheets.workbooks import workbook_sheets

        sheets = workbook_sheets(content)
    else:
        data, encoding = _encoded(content, account)
        start = text_stream(data, encoding).read(limits.MEGABYTE)
        if is_markup(start):
            sheets = [markup_sheet(text_stream(data, encoding))]
        else:
            lines = data.count(b"\n")
            if b'"' not in data and b"\0" not in data:  # Then each line is a row, and can be counted at once.
                limits.check_count(lines, limits.MAX_ROWS, "rows")
            separator = separator_of(start, meaning)
            if (
                in_columns
                and len(data) > LONG_FILE
                and (grid := _in_columns(data, lines, encoding, separator))
            ):
                return {"": grid}, separator
            sheets = [RawSheet("", text_rows(text_stream(data, encoding), separator))]
    grids: dict[str, Grid] = {}
    for sheet in sheets:
        if not sheet.hidden or wants_sheet(sheet.title, account, "skip", "it is hidden"):
            grid = loader.load(sheet, bool(separator))
            if any(map(any, grid.rows[:OPENING_ROWS])):
                grids[sheet.title] = grid
            elif any(map(any, grid.rows)) and (
                len(sheets) == 1 or wants_sheet(sheet.title, account, "skip", "its first rows are empty")
            ):
                raise TableError(f"There are over {OPENING_ROWS} empty rows above a table. Delete them.")
    return grids, separator


def _in_columns(data: bytes, lines: int, encoding: Encoding, separator: str) -> Grid | None:
    from spreadsheets.frames import frame_grid

    opening = list(islice(text_rows(text_stream(data, encoding), separator), OPENING_ROWS))
    if not encoding.name.startswith(("ascii", "utf-8")):
        data = data.decode(*encoding).encode()
    return frame_grid(data, lines, separator, opening) if any(map(any, opening)) else None


def _encoded(content: bytes | str, account: Account) -> tuple[bytes, Encoding]:
    if isinstance(content, str):
        return content.encode(errors="replace"), Encoding("utf-8", "strict")
    for signature, kind in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise TableError(f"The file is {kind}. Save the table as CSV or .xlsx.")
    return content, encoding_of(content, account)


def overlong_message(width: int) -> str:
    return (
        f"has more cells than the {width} in the header, so its values may be in the wrong columns. "
        "Look for a comma in a value without quotation marks, or a column with no name."
    )
