"""What a person has said of a row, and how a row is left out or filled in."""

import re
from bisect import bisect
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from spreadsheets import Question, Skipped, Spreadsheet
from spreadsheets.account import row_key

STUDENT, HEADING, SKIP = "student", "heading", "skip"
_ROW_CHOICES = {STUDENT: "A student", HEADING: "The class of the rows below it", SKIP: "Neither: skip it"}
_DITTO = re.compile(r"""["'\u201c\u201d\u3003,]{1,2}|-+ ?(do|") ?-+|ditto|(same )?as above""", re.I)


def place_of(table: Spreadsheet, index: int) -> tuple[str, int]:
    return table.sheets[index] if table.sheets else "", table.row_numbers[index]


def corrections(table: Spreadsheet) -> dict[int, str]:
    """What a person has said that rows are, by index."""
    if not any(key.startswith("row:") for key in table.account.answers):
        return {}
    places = (place_of(table, index) for index in range(len(table.rows)))
    answers = (table.account.row_answers(sheet).get(number, "") for sheet, number in places)
    return {index: answer for index, answer in enumerate(answers) if answer in _ROW_CHOICES}


def ask_about_row(table: Spreadsheet, index: int, why: str) -> None:
    """The answer comes back as one of the `corrections`."""
    text = f"{table.row_name(index)} {why}. What is it?"
    cells = ", ".join(filter(None, table.rows[index]))[:200]
    table.account.ask(
        Question(row_key(*place_of(table, index)), text, _ROW_CHOICES, [cells], remembered=False)
    )


def note_skipped(table: Spreadsheet, index: int, reason: str) -> None:
    table.account.skipped_rows[place_of(table, index)] = Skipped(reason, table.rows[index])


def skipping(table: Spreadsheet, reasons: Mapping[int, str]) -> Spreadsheet:
    """The table without these rows, which go into its account."""
    for index, reason in reasons.items():
        note_skipped(table, index, reason)
    return (
        table.keeping([index for index in range(len(table.rows)) if index not in reasons])
        if reasons
        else table
    )


def sex_headed(cells: Sequence[str]) -> str:
    return {"boys": "M", "girls": "F"}.get("".join(cells).strip(" :-").lower(), "")


def sexes_under_headings(table: Spreadsheet) -> list[str]:
    """A row that says only "Boys" or "Girls" speaks for those below it, up to the next that is skipped."""
    said = {place: sex_headed(row.cells) for place, row in table.account.skipped_rows.items()}
    if not {"F", "M"} <= set(said.values()):
        return [""] * len(table.rows)
    starts = sorted({(sheet, 0) for sheet in ("", *table.sheets)} | said.keys())
    return [said.get(starts[bisect(starts, place_of(table, at)) - 1], "") for at in range(len(table.rows))]


def without_dittos(table: Spreadsheet, columns: Iterable[int]) -> Spreadsheet:
    """A ditto mark stands for the cell above it."""
    for column in columns:
        cells = table.column(column)
        if marks := set(filter(_DITTO.fullmatch, set(cells))):
            above = ""
            filled = [above := above if cell in marks else cell for cell in cells]
            pairs = zip(table.rows, filled, strict=True)
            table = replace(table, rows=[(*row[:column], cell, *row[column + 1 :]) for row, cell in pairs])
    return table
