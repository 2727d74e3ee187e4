"""Reading a table a field at a time, noting bad cells instead of stopping at them."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.dates import DateOrder, parse_date, settle_order
from screening.schools.ages import is_within_a_lifetime
from spreadsheets import Spreadsheet
from spreadsheets.reading import overlong_message

T = TypeVar("T")


class Problem(NamedTuple):
    where: str
    message: str


class Cells:
    def __init__(self, table: Spreadsheet, columns: Mapping[str, int]) -> None:
        self.table = table
        self.columns = columns
        self.problems: dict[int, list[Problem]] = {}
        for index in table.overlong:
            self.refuse(index, "", f"This row {overlong_message(len(table.header))}")

    def raw(self, key: str) -> list[str]:
        return self.table.column(self.columns[key]) if key in self.columns else [""] * len(self.table.rows)

    def heading_key(self, key: str) -> str:
        return self.table.keys[self.columns[key]] if key in self.columns else ""

    def read(self, key: str, parse: Callable[[str], T]) -> list[T]:
        """Each distinct text is parsed once. A bad cell reads as a blank one, and its row gets a problem."""
        cells = self.raw(key)
        parsed: dict[str, T] = {}
        faults: dict[str, str] = {}
        for cell in set(cells):
            try:
                parsed[cell] = parse(cell)
            except ValueError as error:
                parsed[cell], faults[cell] = parse(""), str(error)
        if faults:
            for index, cell in enumerate(cells):
                if cell in faults:
                    self.refuse(index, key, faults[cell])
        return [parsed[cell] for cell in cells]

    def dates(self, key: str, order: DateOrder | None, today: dt.date) -> list[dt.date | None]:
        return self.read(key, lambda cell: parse_date(values.text(cell), order, today))

    def past_dates(self, key: str, order: DateOrder | None, today: dt.date) -> list[dt.date | None]:
        def parse(cell: str) -> dt.date | None:
            date = parse_date(values.text(cell), order, today)
            if date and not is_within_a_lifetime(date, today):
                raise ValueError(f'"{cell}" is {"in the future" if date > today else "too long ago"}.')
            return date

        return self.read(key, parse)

    def refuse(self, index: int, key: str, message: str) -> None:
        if key and index in self.table.overlong:
            return  # Its cells are in the wrong columns, which has been said.
        where = (
            self.table.cell_name(index, self.columns[key])
            if key in self.columns
            else self.table.row_name(index)
        )
        self.problems.setdefault(index, []).append(Problem(where, message))

    def listed_problems(self) -> list[Problem]:
        return [problem for index in sorted(self.problems) for problem in self.problems[index]]


def settle_dates(
    columns: Iterable[tuple[Cells, str]], stated: DateOrder | None, notes: list[str]
) -> DateOrder | None:
    order = settle_order(dict.fromkeys(cell for cells, key in columns for cell in cells.raw(key)), stated)
    if order:
        overruled = ", as its own dates show, and not as you chose" if stated and stated != order else ""
        notes.append(f"The file's dates are read {order.words}{overruled}.")
    return order
