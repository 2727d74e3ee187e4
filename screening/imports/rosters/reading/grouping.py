"""Lists that name a class once for all its students: on a sheet's tab, in a heading or in a merged cell."""

import re
from dataclasses import replace

from screening.imports.rosters.reading.roster import Options
from spreadsheets import Spreadsheet

_HEADING = re.compile(r"(?:class|form|homeroom|reg(?:istration)? group|tutor group)(?:\s*:\s*|\s+)(.+)", re.I)
_UNNAMED_SHEET = re.compile(r"(sheet|page|table) ?\d+", re.I)
_NAMES_A_CLASS = frozenset({"class", "subject_class", "section"})


def with_grouped_classes(
    table: Spreadsheet, columns: dict[str, int], options: Options, notes: list[str]
) -> tuple[Spreadsheet, dict[str, int]]:
    """The table with a class on every row, and its columns."""
    if "class" in columns:
        return _filled_down(table, columns["class"], notes), columns
    if options.school_class or not _NAMES_A_CLASS.isdisjoint(columns):
        return table, columns
    headings = list(map(_heading, table.rows))
    named_tabs = any(not _UNNAMED_SHEET.fullmatch(title) for title in set(table.sheets))
    if not (any(headings) or named_tabs):
        return table, columns
    notes.append(f"Each student's class is taken from the {'heading above' if any(headings) else 'sheet'}.")
    classes = _carried_down(headings) if any(headings) else table.sheets
    rows = [(*row, name) for row, name in zip(table.rows, classes, strict=True)]
    widened = replace(table, header=(*table.header, "Class"), rows=rows)
    students = [index for index, heading in enumerate(headings) if not heading]
    return widened.keeping(students), {**columns, "class": len(table.header)}


def _heading(row: tuple[str, ...]) -> str:
    found = row.count("") == len(row) - 1 and _HEADING.fullmatch("".join(row))
    return found[1] if found else ""


def _filled_down(table: Spreadsheet, column: int, notes: list[str]) -> Spreadsheet:
    """A merged cell has its text in its first row. Any other blank means that the class is not known."""
    cells = table.column(column)
    named = [index for index, cell in enumerate(cells) if cell]
    each_named_once = len(named) > 1 and len({cells[index] for index in named}) == len(named)
    each_heads_a_gap = all(cells[index + 1 : index + 2] == [""] for index in named)
    if not (each_named_once and each_heads_a_gap and cells[0]):
        return table
    notes.append("Each class is named only once, so it is taken to hold the students below it too.")
    pairs = zip(table.rows, _carried_down(cells), strict=True)
    return replace(table, rows=[(*row[:column], name, *row[column + 1 :]) for row, name in pairs])


def _carried_down(names: list[str]) -> list[str]:
    latest = ""
    return [latest := name or latest for name in names]
