"""Which of a workbook's sheets hold the records, and how their tables become one."""

import re
from array import array
from collections.abc import Mapping, Sequence
from operator import itemgetter

from spreadsheets import limits
from spreadsheets.account import LEFT_OUT, Account, Question, sheet_key
from spreadsheets.cells import name_key
from spreadsheets.grid import Grid
from spreadsheets.header import OPENING_ROWS, Meaning, find_header, header_at, meanings_in
from spreadsheets.table import Row, Spreadsheet

_ASIDE = re.compile(
    r"(?i)\W*(all |our |teaching )?(staff|teachers?|parents?|contacts|leavers|left|withdrawn|alumni|old"
    r"|archived?|summary|totals|notes?|instructions|read ?me|examples?|sample|template)"
    r"( list| details)?[\W\d]*"
)


def wants_sheet(title: str, account: Account, assuming: str | None, reason: str, names: Row = ()) -> bool:
    question = Question(
        sheet_key(title),
        f'Should the sheet "{title}" be read?',
        {"read": "Read it", "skip": "Leave it out"},
        [", ".join(filter(None, names))[:200]] if names else (),
    )
    answer = account.ask(question, assuming)
    if answer != "read":
        account.skipped_sheets[title] = LEFT_OUT if account.answers.get(question.key) == "skip" else reason
    return answer == "read"


def chosen_sheets(grids: Mapping[str, Grid], meaning: Meaning, account: Account) -> list[str]:
    """The sheet with most known names, and those like it: a school often keeps a sheet for each class."""
    if len(grids) < 2:
        return list(grids)
    names = {title: _names(grid, meaning) for title, grid in grids.items()}
    known = {title: meanings_in(row, meaning) for title, row in names.items()}

    def merit(title: str) -> tuple[bool, bool, int, int]:
        wanted = (
            account.answers.get(sheet_key(title), "skip" if _ASIDE.fullmatch(title) else "read") == "read"
        )
        return bool(known[title]), wanted, len(known[title]), sum(map(bool, names[title]))

    best = max(grids, key=merit)

    def judge(title: str) -> tuple[str | None, str]:
        shared = len(known[title] & known[best])
        if title == best:
            return "read", ""
        if _ASIDE.fullmatch(title):
            return "skip", "its name says that it holds something else"
        if names[title] == names[best] or (shared and known[title] == known[best]):
            return "read", ""
        if shared > 1 and 2 * shared > len(known[title]) and 2 * shared >= len(known[best]):
            return "read", ""
        if shared or sum(map(bool, names[title])) == sum(map(bool, names[best])):
            return None, "it is not clear whether it holds the same kind of records"
        return "skip", "it has other columns"

    return [title for title in grids if wants_sheet(title, account, *judge(title), names[title])]


def _names(grid: Grid, meaning: Meaning) -> Row:
    position = find_header(grid.rows[:OPENING_ROWS], meaning).position
    return header_at(grid, position, meaning, lambda at: None).names


def joined(tables: Sequence[tuple[str, Spreadsheet]], meaning: Meaning) -> Spreadsheet:
    """One table with every column that any of them has. Each comes with its sheet's title, or with ""."""
    first = tables[0][1]
    if len(tables) == 1:
        return first
    header = list(next((table.header for _, table in tables if any(table.header)), first.header))
    places = [_places(table.header, header, meaning) for _, table in tables]
    limits.check_count(len(header) * sum(len(table.rows) for _, table in tables), limits.MAX_CELLS, "cells")
    rows: list[Row] = []
    overlong: set[int] = set()
    numbers, titles = array("L"), []
    for (title, table), own in zip(tables, places, strict=True):
        overlong.update(len(rows) + index for index in table.overlong)
        if list(own) == list(range(len(header))):
            rows += table.rows
        else:
            cells = itemgetter(*(own.get(column, -1) for column in range(len(header))), -1)
            rows += (cells((*row, ""))[:-1] for row in table.rows)
        numbers.extend(table.row_numbers)
        titles += [title] * len(table.rows) if title else []
    return Spreadsheet(
        tuple(header), rows, numbers, first.header_number, overlong=frozenset(overlong), sheets=titles
    )


def _places(names: Row, header: list[str], meaning: Meaning) -> dict[int, int]:
    """For each column of `header`, the one of `names` that goes there. It adds those that it lacks."""
    places: dict[int, int] = {}
    if not any(names):
        places = {column: column for column in range(min(len(names), len(header)))}
    for sameness in (name_key, meaning, lambda name: not name):
        free: dict[object, list[int]] = {}
        for column, name in enumerate(header):
            if column not in places and (key := sameness(name)):
                free.setdefault(key, []).append(column)
        for own in sorted(set(range(len(names))) - set(places.values())):
            if columns := free.get(sameness(names[own])):
                places[columns.pop(0)] = own
    for own in sorted(set(range(len(names))) - set(places.values())):
        places[len(header)] = own
        header.append(names[own])
    limits.check_count(len(header), limits.MAX_COLUMNS, "columns")
    return dict(sorted(places.items(), key=itemgetter(1)))
