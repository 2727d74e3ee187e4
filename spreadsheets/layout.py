"""From a grid to its tables: each row is a title, column names, a record, or skipped for a stated reason."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

from spreadsheets import furniture, limits
from spreadsheets.account import HEADER, LEFT_OUT, TITLE, Account, Skipped
from spreadsheets.cells import name_key
from spreadsheets.grid import Grid
from spreadsheets.header import (
    OPENING_ROWS,
    Header,
    Meaning,
    find_header,
    header_at,
    is_header_below,
    is_header_like,
    used_width,
)
from spreadsheets.table import Row, Spreadsheet

_MAY_NAME_A_CLASS = re.compile(r"(?i)\d|\b(class|form|year|grade|(home)?room|group|std|section|teacher)\b")
_ROWS_FOR_EVIDENCE = 1000


@dataclass
class Layout:
    grid: Grid
    # As the account knows it.
    sheet: str
    meaning: Meaning
    naming: Collection[str]
    account: Account
    # A sheet's cells cannot slip sideways, as those of a line of text can.
    is_text: bool

    def tables(self, has_header: bool) -> Iterator[Spreadsheet]:
        """One table, and another wherever different column names start further down."""
        header = self._first_header(has_header)
        titles = self._skip_titles(header)
        start, first = 0, header.positions.stop
        if not self._said(first) and any(map(furniture.is_instructions, self.grid.rows[first : first + 1])):
            self._skip(first, "instructions")
        for at in self._suspects(header, titles):
            row = self.grid.rows[at]
            if at < header.positions.stop or not any(row) or self._said(at) in ("student", "heading"):
                continue
            if self._said(at) == "skip":
                self._skip(at, LEFT_OUT)
            elif any(_keys(row) == _keys(self.grid.rows[own]) for own in header.positions):
                self._skip(at, HEADER)
            elif self._said(at) == "header" or (
                header.positions and is_header_below(row, header.names, self.meaning)
            ):
                following = header_at(self.grid, at, self.meaning, self._said)
                yield self._table(header, range(start, following.positions.start))
                header, start = following, following.positions.start
            elif row[: used_width(row)] in titles:
                self._skip(at, TITLE)
            elif reason := self._why_no_record(row, header):
                self._skip(at, reason)
        yield self._table(header, range(start, len(self.grid.rows)))

    def _first_header(self, has_header: bool) -> Header:
        opening = self.grid.rows[:OPENING_ROWS]
        found = find_header(opening, self.meaning)
        if self._said(found.position) in ("skip", "heading"):
            found = find_header(
                [() if self._said(at) else row for at, row in enumerate(opening)], self.meaning
            )
        has_header = has_header and self._said(found.position) != "student"
        chosen = [at for at in self._corrected if self._said(at) == "header"]
        # A row that is said to be the header overrules the one found, unless it plainly starts a second list.
        starts_list = has_header and is_header_like(opening[found.position], self.meaning)
        if chosen and not (starts_list and chosen[0] > found.position + 1):
            return header_at(self.grid, chosen[0], self.meaning, self._said)
        if has_header:
            return header_at(self.grid, found.position, self.meaning, self._said)
        return Header(("",) * max(map(used_width, opening)), range(0))

    def _skip_titles(self, header: Header) -> set[Row]:
        """Gives those that are no more than titles when a report repeats them on its next page."""
        titles = set()
        for at in range(header.positions.start):
            if any(row := self.grid.rows[at]) and self._said(at) != "student":
                self._skip(at, LEFT_OUT if self._said(at) == "skip" else TITLE)
                if at < OPENING_ROWS and not _MAY_NAME_A_CLASS.search(" ".join(row)):
                    titles.add(row[: used_width(row)])
        return titles

    def _suspects(self, header: Header, titles: set[Row]) -> list[int]:
        """The few rows that need a closer look."""
        repeatable = [*titles, *(self.grid.rows[at] for at in header.positions)]
        texts = {next(filter(None, row), "") for row in repeatable} | set(filter(self.meaning, header.names))
        literals = (re.sub(r"\W", ".", text[:200]) for text in texts if text)
        totals = [furniture.TOTAL_LABEL] if self.naming else []
        found = self.grid.matching(
            "|".join([furniture.TRIAL, *totals, r"([\w']+ )?name", *literals]), furniture.SUSPECT_START
        )
        return sorted({*found, *self._corrected} - self._dropped)

    def _table(self, header: Header, span: range) -> Spreadsheet:
        for at in header.positions:
            self._skip(at, HEADER)
        below = self.grid.rows[header.positions.stop : min(span.stop, header.positions.stop + OPENING_ROWS)]
        used = max(map(used_width, [header.names, *below]))
        # A column with no name counts if there is something in it and the header reaches that far.
        reach = len(header.names) if self.is_text else max(used, len(header.names))
        width = min(reach, used)
        limits.check_count(width, limits.MAX_COLUMNS, "columns")
        limits.check_count(width * len(span), limits.MAX_CELLS, "cells")
        names = (header.names + ("",) * width)[:width]
        table = self.grid.table(names, span, self._dropped, reach)
        return replace(table, header_number=header.positions.stop)

    def _skip(self, at: int, reason: str) -> None:
        self._dropped.add(at)
        self.account.skipped_rows[self.sheet, at + 1] = Skipped(reason, self.grid.rows[at])

    def _said(self, at: int) -> str | None:
        return self._answers.get(at + 1)

    def _why_no_record(self, row: Row, header: Header) -> str | None:
        name_columns = [at for at, heading in enumerate(header.names) if self.meaning(heading) in self.naming]
        return furniture.why_no_record(row, header.names, name_columns, self._is_category)

    def _is_category(self, column: int, text: str) -> bool:
        return furniture.is_category(self._evidence(column), text)

    def __post_init__(self) -> None:
        self._dropped: set[int] = set()
        self._answers = self.account.row_answers(self.sheet)
        self._evidence = cache(self._column_start)

    def _column_start(self, column: int) -> list[str]:
        return [row[column] for row in self.grid.rows[1:_ROWS_FOR_EVIDENCE] if any(row[column : column + 1])]

    @cached_property
    def _corrected(self) -> list[int]:
        return sorted(number - 1 for number in self._answers if 0 < number <= len(self.grid.rows))


def _keys(row: Row) -> list[str]:
    return [name_key(cell) or cell for cell in row[: used_width(row)]]
