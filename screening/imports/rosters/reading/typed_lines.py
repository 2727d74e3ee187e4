"""A list with no column names that was typed as lines, in a document or a message."""

import re
from dataclasses import replace

from screening.imports.rosters.reading.name_order import leaning
from screening.imports.rosters.reading.names import NUMBERING
from spreadsheets import Question, Spreadsheet
from spreadsheets.table import Row

_EMPHASIS = re.compile(r"^([*_]+)(\S[^*_]*)\1$")
_DATE_AT_END = re.compile(r"(?<=[^\W\d])[\s,:(\u2013-]{1,5}(\d\d?[./-]\w{1,9}[./-]\d{2,4})\)?$")


def read_lines(table: Spreadsheet, has_spaced_commas: bool) -> Spreadsheet:
    """A column of names, and one of the dates that follow them. Any other table is left as it is."""
    lines = [_cells(row) for row in table.rows]
    if not lines or (table.separator in ("", "\t") and max(map(len, lines)) > 1):
        return table
    dates = [_DATE_AT_END.search(line[-1]) if line else None for line in lines]
    for line, date in zip(lines, dates, strict=True):
        if date:
            line[-1] = line[-1][: date.start()]
    pairs = [line for line in lines if len(line) > 1]
    if any(
        len(pair) > 2 or re.search(r"\d", ",".join([NUMBERING.sub("", pair[0]), pair[1]])) for pair in pairs
    ):
        return table
    order = _order_of(table, pairs, has_spaced_commas) if pairs else None
    names = [_name(line, order) for line in lines]
    if not any(dates):
        return replace(table, header=("",), rows=[(name,) for name in names])
    rows = [(name, date[1] if date else "") for name, date in zip(names, dates, strict=True)]
    return replace(table, header=("Name", ""), rows=rows)


def _cells(row: Row) -> list[str]:
    """A word processor puts a tab after a bullet, and a messaging app puts stars around bold words."""
    cells = [_EMPHASIS.sub(r"\2", cell) for cell in row if cell]
    if len(cells) > 1 and not cells[0].isdigit() and NUMBERING.sub("", f"{cells[0]} x") == "x":
        return [f"{cells[0]} {cells[1]}", *cells[2:]]
    return cells


def _name(line: list[str], order: str | None) -> str:
    if order == "given-family" and len(line) > 1:
        given = NUMBERING.sub("", line[0])
        return f"{line[0].removesuffix(given)}{line[1]}, {given}"
    return ", ".join(line[:1] if order == "name-other" else line)


def _order_of(table: Spreadsheet, pairs: list[list[str]], has_spaced_commas: bool) -> str | None:
    words = [[NUMBERING.sub("", cell).casefold().split() or [""] for cell in pair] for pair in pairs]
    are_whole = 2 * sum(len(first) > 1 for first, _ in words) > len(words)
    is_plain = has_spaced_commas and not are_whole and leaning(first + last for first, last in words) >= 0
    question = Question(
        "two-names",
        "What is on each line? If it is two students, put each on a line of their own and start again.",
        {
            "family-given": "The family name, then the first name",
            "given-family": "The first name, then the family name",
            "name-other": "A student's whole name, then something to leave out",
        },
        [", ".join(pair) for pair in pairs[:3]],
        remembered=False,
    )
    return table.account.ask(question, assuming="family-given" if is_plain else None)
