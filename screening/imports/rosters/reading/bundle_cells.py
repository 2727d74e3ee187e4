"""Reading the columns of one of a bundle's files, and accounting for what was not used."""

import datetime as dt
from collections.abc import Iterable
from functools import cache

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.formats import Part
from screening.imports.rosters.reading.roster import Stay, count_of
from spreadsheets import Account, Question, name_key
from spreadsheets.account import Skipped

FOLLOW, IGNORE = "follow", "ignore"
_COLUMNS_NAMED = 12


class BundleFile:
    def __init__(self, part: Part, cells: Cells, account: Account, is_delta: bool) -> None:
        self.is_delta = is_delta
        self.part, self.cells, self._account = part, cells, account
        self._skipped = 0
        self.ids = cells.read("id", values.identifier)
        for index, row_id in enumerate(self.ids):
            if not row_id and index not in cells.problems and not self._is_bare_removal(index):
                cells.refuse(index, "id", "There is no ID.")

    def _is_bare_removal(self, index: int) -> bool:
        """A file of changes may give nothing but the ID of an enrolment that it removes."""
        row, columns = self.cells.table.rows[index], self.cells.columns
        if not {"enrolment", "status"} <= columns.keys():
            return False
        return bool(row[columns["enrolment"]]) and name_key(row[columns["status"]]) == "tobedeleted"

    def removed(self) -> list[bool]:
        def is_removed(cell: str) -> bool:
            word = values.text(cell, limit=60)
            if not word or (has_left := values.says_left(word)) is not None:
                return bool(word and has_left)
            choices = {"current": "Still here", "left": "Left, or removed"}
            question = Question(f"status:{name_key(word)}", f"What does the status “{cell}” mean?", choices)
            return self._account.ask(question) == "left"

        return self.cells.read("status", is_removed)

    def stays(self, order: DateOrder | None, today: dt.date) -> list[Stay]:
        starts, ends, last_days = (
            self.cells.dates(key, order, today) for key in ("starts", "ends", "last_day")
        )

        @cache
        def stay(start: dt.date | None, end: dt.date | None, last_day: dt.date | None) -> Stay:
            return Stay(start, last_day + dt.timedelta(1) if last_day and last_day < dt.date.max else end)

        return list(map(stay, starts, ends, last_days))

    def ignores_ends(self, stays: Iterable[Stay], today: dt.date, after: dt.timedelta) -> bool:
        """When all of an export is over, it may be an old one that is still the list asked for."""
        ends = {stay.ends_on or dt.date.max for stay in stays}
        if not ends or max(ends) > today:
            return False
        # A file of changes tells of what is over too. It is itself old only if it was written before then.
        if self.is_delta and not all("" < day[:10] < str(max(ends)) for day in self.cells.raw("modified")):
            return False
        question = Question(
            f"ended:{self.part.file.lower().removesuffix('.csv')}",
            f"Everything in {self.part.file} had ended by {max(ends)}. Do its end dates count?",
            {FOLLOW: "Follow them: none of it is current", IGNORE: "Ignore them: take all of it as current"},
            remembered=False,
        )
        return self._account.ask(question, IGNORE if today - max(ends) >= after else FOLLOW) == IGNORE

    def skip(self, index: int, reason: str) -> None:
        # With its ID alone: another cell may be a password.
        key = self.part.file, self.cells.table.row_numbers[index]
        if index not in self.cells.problems and key not in self._account.skipped_rows:
            self._account.skipped_rows[key] = Skipped(reason, (self.ids[index],))
            self._skipped += 1

    def summary(self) -> str:
        table, errors = self.cells.table, len(self.cells.problems)
        parts = [
            f"{count_of(len(table.rows) - self._skipped - errors, 'row')} used",
            *([f"{self._skipped:,} skipped"] if self._skipped else []),
            *([f"{errors:,} with an error"] if errors else []),
        ]
        sentences = [f"{self.part.file}: {', '.join(parts)}."]
        used = set(self.cells.columns.values())
        if unused := [name[:40] for at, name in enumerate(table.header) if name and at not in used]:
            more = f" and {len(unused) - _COLUMNS_NAMED} more" if len(unused) > _COLUMNS_NAMED else ""
            sentences.append(f"Columns not needed: {', '.join(unused[:_COLUMNS_NAMED])}{more}.")
        return " ".join(sentences)
