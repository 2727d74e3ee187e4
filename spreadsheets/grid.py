"""A sheet's tidied cells, before anything is known about its header. Every format is read into one."""

import re
from array import array
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from spreadsheets import limits
from spreadsheets.cells import RealDate, tidy
from spreadsheets.table import Row, Spreadsheet

# The bytes that it takes to keep one more text, apart from its characters.
TEXT_OVERHEAD = 150
# A text that is tidied is held twice, at up to four bytes a character.
TIDYING_COST = 8


class Merge(NamedTuple):
    """Cells that a workbook shows as one, counted from 0."""

    row: int
    column: int
    height: int


class RawSheet(NamedTuple):
    """`rows` is read only if it is needed, and `merges` is complete once it has been."""

    title: str
    rows: Iterable[Sequence[str]]
    merges: Sequence[Merge] = ()
    hidden: bool = False


@dataclass
class Grid:
    # The row that a spreadsheet numbers 1 comes first.
    rows: Sequence[Row]
    # Rows that share a merged cell with the row above.
    continued: set[int] = field(default_factory=set)

    def matching(self, anywhere: str, first: str) -> list[int]:
        """The rows in which any cell matches one pattern, or the first filled cell the other, in any case."""
        texts = set(filter(re.compile(anywhere, re.I).fullmatch, set(chain.from_iterable(self.rows))))
        firsts = [next(filter(None, row), "") for row in self.rows]
        starts = set(filter(re.compile(first, re.I).fullmatch, set(firsts)))
        return [at for at, row in enumerate(self.rows) if firsts[at] in starts or not texts.isdisjoint(row)]

    def table(self, header: Row, span: range, dropped: Collection[int], reach: int) -> Spreadsheet:
        """The rows of `span` that are not empty. One with a cell beyond `reach` is overlong."""
        rows: list[Row] = []
        numbers, overlong, width = array("L"), set(), len(header)
        for at in span:
            row = self.rows[at]
            if any(row) and at not in dropped:
                if len(row) != width:
                    if any(row[reach:]):
                        overlong.add(len(rows))
                    row = row[:width] + ("",) * (width - len(row))
                rows.append(row)
                numbers.append(at + 1)
        return Spreadsheet(header, rows, numbers, overlong=frozenset(overlong))


class Loader(dict[str, str]):
    """Holds one file to the limits. Each text is tidied once, so a million "yes" cells are one string."""

    def __init__(self, most_rows: int) -> None:
        self.most_rows = most_rows
        self.row_count = self.filled_rows = self.cell_count = self.text_memory = 0

    def __missing__(self, text: str) -> str:
        self[text] = tidied = tidy(text)
        self.text_memory += TEXT_OVERHEAD + len(text) * (
            1 if tidied is text and text.isascii() else TIDYING_COST
        )
        return tidied

    def load(self, sheet: RawSheet, is_text: bool) -> Grid:
        rows: list[Row] = []
        tidied = self.__getitem__ if is_text else self._keeping_dates
        for cells in sheet.rows:
            rows.append(row := tuple(map(tidied, cells)))
            self.filled_rows += any(row)
            self.cell_count += len(cells)
            if len(cells) > 50 or not len(rows) % 100:
                self._check(len(rows))
        self._check(len(rows))
        self.row_count += len(rows)
        return Grid(rows, self._fill_merges(rows, sheet.merges))

    def _keeping_dates(self, text: str) -> str:
        if type(text) is RealDate:
            self.text_memory += TEXT_OVERHEAD
            return text
        return self[text]

    def _check(self, new_rows: int) -> None:
        limits.check_count(self.row_count + new_rows, limits.MAX_ROWS, "rows")
        limits.check_count(self.filled_rows, self.most_rows, "rows")
        limits.check_count(self.cell_count, limits.MAX_CELLS, "cells")
        limits.check_text_memory(self.text_memory)

    def _fill_merges(self, rows: list[Row], merges: Iterable[Merge]) -> set[int]:
        """A cell merged downwards belongs to each row. One merged across is a heading, and stays one cell."""
        continued = set()
        for top, column, height in merges:
            text = "".join(rows[top][column : column + 1]) if top < len(rows) else ""
            for at in range(top + 1, min(top + height, len(rows))) if text else ():
                self.cell_count += 1 + max(0, column - len(rows[at]))
                self._check(0)
                if any(row := rows[at]):
                    rows[at] = (*row[:column], *[""] * (column - len(row)), text, *row[column + 1 :])
                    continued.add(at)
        return continued
