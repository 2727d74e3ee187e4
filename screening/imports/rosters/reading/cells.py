"""Reading a table a field at a time, noting bad cells instead of stopping at them."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeVar

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.dates import DateOrder, is_eve_in_utc, parse_date, settle_order
from screening.schools.ages import is_within_a_lifetime
from spreadsheets import Question, Spreadsheet
from spreadsheets.reading import overlong_message

T = TypeVar("T")
_BLANKS_NAMED = 10


class Problem(NamedTuple):
    where: str
    message: str


class Cells:
    def __init__(self, table: Spreadsheet, columns: Mapping[str, int], optional: Iterable[str] = ()) -> None:
        """A bad cell of an `optional` field costs that cell. Any other costs its row."""
        self.table = table
        self.columns = columns
        self.problems: dict[int, list[Problem]] = {}
        self._optional = frozenset(optional)
        self._blanked: list[Problem] = []
        for index in table.overlong:
            self.refuse(index, "", f"This row {overlong_message(len(table.header))}")

    def raw(self, key: str) -> list[str]:
        return self.table.column(self.columns[key]) if key in self.columns else [""] * len(self.table.rows)

    def heading_key(self, key: str) -> str:
        return self.table.keys[self.columns[key]] if key in self.columns else ""

    def read(self, key: str, parse: Callable[[str], T]) -> list[T]:
        """Each distinct text is parsed once. A bad cell reads as a blank one, and is reported."""
        if key not in self.columns:
            return [parse("")] * len(self.table.rows)
        cells = self.raw(key)
        parsed: dict[str, T] = {}
        faults: dict[str, str] = {}
        for cell in dict.fromkeys(cells):
            try:
                parsed[cell] = parse(cell)
            except ChoiceNeeded:
                raise
            except ValueError as error:
                parsed[cell], faults[cell] = parse(""), str(error)
        for index, cell in enumerate(cells if faults else ()):
            if cell in faults and key in self._optional and index not in self.table.overlong:
                self._blanked.append(Problem(self.table.cell_name(index, self.columns[key]), faults[cell]))
            elif cell in faults:
                self.refuse(index, key, faults[cell])
        return list(map(parsed.__getitem__, cells))

    def dates(self, key: str, order: DateOrder | None, today: dt.date) -> list[dt.date | None]:
        return self.read(key, lambda cell: parse_date(values.text(cell), order, today))

    def past_dates(self, key: str, order: DateOrder | None, today: dt.date) -> list[dt.date | None]:
        def parse(cell: str) -> dt.date | None:
            date = parse_date(values.text(cell), order, today)
            if date and not is_within_a_lifetime(date, today):
                raise ValueError(f'"{cell}" is {"in the future" if date > today else "too long ago"}.')
            if date and key == "birth_date" and key in self._optional and (today - date).days < 365:
                # A spreadsheet adds this year to a birthday typed as "14 June".
                raise ValueError(f'"{cell}" is less than a year ago.')
            if date and key == "birth_date" and is_eve_in_utc(cell) and self._means_next_day(cell):
                return date + dt.timedelta(1)
            return date

        return self.read(key, parse)

    def _means_next_day(self, example: str) -> bool:
        question = Question(
            "utc-dates",
            "Some dates of birth are a time late in the day, in UTC. Which day is meant?",
            {
                "next-day": "The next day: it is midnight where the school is",
                "same-day": "The day as written",
            },
            [example],
        )
        return self.table.account.ask(question, assuming="next-day") == "next-day"

    def note_blanked(self, notes: list[str]) -> None:
        notes += [f"{where}: {why} The cell is left out." for where, why in self._blanked[:_BLANKS_NAMED]]
        if len(self._blanked) > _BLANKS_NAMED:
            notes.append(f"In all, {len(self._blanked):,} cells cannot be read and are left out.")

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
