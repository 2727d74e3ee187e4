from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import Any

from spreadsheets.account import Account
from spreadsheets.cells import name_key
from spreadsheets.errors import TableError
from spreadsheets.writing import csv_chunks

Row = tuple[str, ...]


@dataclass(frozen=True)
class Spreadsheet:
    """Rows of trimmed text, each as wide as the header, with the numbers that a spreadsheet shows."""

    header: Row
    rows: Sequence[Row]
    row_numbers: Sequence[int]
    header_number: int = 1
    name: str = ""
    # Indexes into `rows` of those that had more cells than the header, when the caller allowed them.
    overlong: frozenset[int] = frozenset()
    # The sheet that each row is from, when there were several.
    sheets: Sequence[str] = ()
    # The tab of the first sheet that was read, or what parts the cells of a text file.
    title: str = ""
    separator: str = ""
    account: Account = field(default_factory=Account, compare=False)

    @cached_property
    def keys(self) -> Row:
        return tuple(map(name_key, self.header))

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that is present, however it is spelt."""
        for key in map(name_key, names):
            found = [column for column, own in enumerate(self.keys) if own == key]
            if not found:
                continue
            if any(self.column(other) != self.column(found[0]) for other in found[1:]):
                letters = " and ".join(map(column_letters, found))
                raise TableError(
                    f'{self._prefix}columns {letters} are each called "{self.header[found[0]]}". '
                    "Rename or remove all but one."
                )
            return found[0]
        return None

    def column(self, column: int) -> list[str]:
        return list(map(itemgetter(column), self.rows))

    def distinct(self, columns: Sequence[int]) -> tuple[list[Row], list[int]]:
        """The different runs of cells in these columns, and which of them each row has."""
        runs: dict[Row, int] = {}
        cells = zip(*(map(itemgetter(column), self.rows) for column in columns), strict=True)
        codes = [runs.setdefault(run, len(runs)) for run in cells]
        return list(runs), codes

    def csv_with(
        self,
        header: Sequence[str],
        keys: Sequence[int | None],
        added: Mapping[Any, Row],
        numbers: Sequence[str] = (),
    ) -> Iterator[str]:
        """The table as CSV, each row followed by the cells that `added` has for its key, and any number."""
        rows = (row + added[key] for row, key in zip(self.rows, keys, strict=True))
        if numbers:
            rows = ((*row, number) for row, number in zip(rows, numbers, strict=True))
        return csv_chunks(header, rows)

    def column_name(self, column: int) -> str:
        letters = column_letters(column)
        return f"{letters} ({self.header[column]})" if self.header[column] else letters

    def row_name(self, index: int) -> str:
        sheet = f'Sheet "{self.sheets[index]}"' if self.sheets else ""
        place = ", ".join(filter(None, (self.name, sheet)))
        return f"{place}, row {self.row_numbers[index]}" if place else f"Row {self.row_numbers[index]}"

    def cell_name(self, index: int, column: int) -> str:
        """For example "Row 7, column C (listen)", where `index` counts within `rows`."""
        return f"{self.row_name(index)}, column {self.column_name(column)}"

    def keeping(self, indexes: Sequence[int]) -> "Spreadsheet":
        return replace(
            self,
            rows=[self.rows[index] for index in indexes],
            row_numbers=[self.row_numbers[index] for index in indexes],
            overlong=frozenset(new for new, old in enumerate(indexes) if old in self.overlong),
            sheets=[self.sheets[index] for index in indexes] if self.sheets else (),
        )

    def error(self, index: int, column: int, message: str) -> TableError:
        return TableError(f"{self.cell_name(index, column)}: {message}")

    @property
    def _prefix(self) -> str:
        return f"In {self.name or 'the file'}, "


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
