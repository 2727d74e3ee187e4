"""A file as the preview shows it: its cells, and what each row and column was taken for."""

import heapq
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from screening.imports.rosters.reading.cells import Problem
from spreadsheets import Account, Spreadsheet
from spreadsheets.account import HEADER, row_key
from spreadsheets.table import column_letters

FIRST_ROWS = 40
UNUSUAL_ROWS = 100
COLUMNS_SHOWN = 100
LONGEST_CELL = 60


class Tone(IntEnum):
    """Where there are too many unusual rows to show, the later kinds come first."""

    USED = 0
    SKIPPED = 1
    NOTED = 2
    ERROR = 3
    ASKED = 4


class Verdict(NamedTuple):
    taken_for: str
    tone: Tone = Tone.USED
    why: str = ""


ASKED = Verdict("Asked about", Tone.ASKED)
_HEADER = Verdict("Column names", Tone.SKIPPED)


class Column(NamedTuple):
    position: int
    letters: str
    heading: str
    taken_for: str
    why_unused: str


@dataclass(slots=True)
class Row:
    sheet: str
    number: int
    cells: Sequence[str]
    verdict: Verdict
    # These are filled in for the rows that are shown.
    correction: str = ""
    can_correct: bool = True
    rows_hidden_before: int = 0
    # A title or a total, which is not under the columns.
    text: str = ""

    @property
    def key(self) -> str:
        return row_key(self.sheet, self.number)


class Grid(NamedTuple):
    name: str
    columns: list[Column]
    rows: list[Row]
    row_count: int
    column_count: int

    @property
    def lists_people(self) -> bool:
        return any(column.taken_for == "given name" for column in self.columns)


def row_verdicts(problems: Iterable[Problem]) -> dict[str, Verdict]:
    left_out = Verdict("Left out", Tone.ERROR, "It has an error")
    return {problem.where.partition(", column ")[0]: left_out for problem in problems}


def grid_of(
    table: Spreadsheet,
    account: Account,
    verdicts: Mapping[str, Verdict],
    otherwise: Verdict,
    find: str = "",
    first_rows: int = FIRST_ROWS,
) -> Grid:
    """`verdicts` are by `row_name`. With `find`, the rows that hold that text take the place of the first."""
    corrected = any(key.startswith("row:") for key in account.answers)
    shown: dict[int, Row] = {}
    unusual: list[tuple[Tone, int, Row]] = []
    count = 0
    for count, row in enumerate(_rows(table, account, verdicts, otherwise), 1):
        if len(shown) < first_rows and find.casefold() in " ".join(row.cells).casefold():
            shown[count] = row
        elif tone := Tone.ASKED if corrected and row.key in account.answers else row.verdict.tone:
            keep = heapq.heappush if len(unusual) < UNUSUAL_ROWS else heapq.heappushpop
            keep(unusual, (tone, -count, row))
    shown |= {-place: row for _, place, row in unusual}
    columns, places = _columns(table, account), sorted(shown)
    for previous, place in pairwise([0, *places]):
        _prepare(shown[place], table, columns, account)
        shown[place].rows_hidden_before = place - previous - 1
    return Grid(table.name, columns, [shown[place] for place in places], count, len(table.header))


def _rows(
    table: Spreadsheet, account: Account, verdicts: Mapping[str, Verdict], otherwise: Verdict
) -> Iterator[Row]:
    """In the file's order, one at a time, since there may be a million."""
    skipped = [
        Row("" if table.name else sheet, number, each.cells, _skipped(each.reason))
        for (sheet, number), each in table.account.skipped_rows.items()
        # A bundle's files share an account, in which each stands as a sheet.
        if not table.name or sheet == table.name
    ]
    titles = dict.fromkeys(chain(table.sheets or [""], (row.sheet for row in skipped)))
    sheets = {title: at for at, title in enumerate(titles)}
    asked = {question.key for question in account.unanswered if question.key.startswith("row:")}

    def place(row: Row) -> tuple[int, int]:
        return sheets[row.sheet], row.number

    merged = heapq.merge(_table_rows(table, verdicts, otherwise), sorted(skipped, key=place), key=place)
    for _, same in groupby(merged, place):
        # A row that a later step skipped is in the table too.
        row, *later = same
        row.verdict = ASKED if asked and row.key in asked else (later or [row])[0].verdict
        yield row


def _skipped(reason: str) -> Verdict:
    if reason == HEADER:
        return _HEADER
    return Verdict("Class heading" if "a heading" in reason else "Skipped", Tone.SKIPPED, reason)


def _table_rows(table: Spreadsheet, verdicts: Mapping[str, Verdict], otherwise: Verdict) -> Iterator[Row]:
    for index, cells in enumerate(table.rows):
        verdict = verdicts.get(table.row_name(index), otherwise)
        yield Row(table.sheets[index] if table.sheets else "", table.row_numbers[index], cells, verdict)


def _columns(table: Spreadsheet, account: Account) -> list[Column]:
    used_first = sorted(range(len(table.header)), key=lambda at: at not in account.used_columns)
    return [
        Column(
            at,
            column_letters(at),
            table.header[at][:LONGEST_CELL],
            account.used_columns.get(at, ""),
            account.skipped_columns.get(at, ""),
        )
        for at in sorted(used_first[:COLUMNS_SHOWN])
    ]


def _prepare(row: Row, table: Spreadsheet, columns: list[Column], account: Account) -> None:
    row.correction, row.can_correct = account.answers.get(row.key, ""), row.key not in account.asked
    filled = list(filter(None, row.cells))
    is_title = row.verdict.tone is Tone.SKIPPED and len(filled) == 1 < len(columns)
    # Later lists have their cells moved under the first one's columns, which their own names do not match.
    is_first_list = row.number <= table.header_number and row.sheet == next(iter(table.sheets), "")
    has_own_order = row.verdict is _HEADER and not is_first_list and filled != list(table.header)
    if is_title or has_own_order:
        row.text = " · ".join(filled)
    cells = [*row.cells, *[""] * len(table.header)]
    row.cells = [
        "••••" if "password" in table.keys[at] and cells[at] not in ("", table.header[at]) else cells[at]
        for at, *_ in columns
    ]
