"""Lists that name a class once for all its students: in a title, in a heading row or on a sheet's tab."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from screening.imports.rosters.reading.headings import MAY_BE_HEADING, read_heading
from screening.imports.rosters.reading.rows import HEADING, corrections, place_of
from screening.imports.rosters.reading.values import leading_year
from spreadsheets import Question, Skipped, Spreadsheet
from spreadsheets.account import TITLE
from spreadsheets.table import Row

_UNNAMED_SHEET = re.compile(r"(sheet|page|table)? ?\d{3,}|(sheet|page|table) ?\d+( \(\d+\))?|", re.I)
_NO_CLASS = re.compile(
    r"\b(boys|girls|all|master|list|data|students?|pupils?|term|new|old|copy|final|20\d\d|[a-z]-[a-z])\b",
    re.I,
)
# A heading that names one of these ends what earlier headings said of those after it.
_LEVELS = ("year", "name", "section", "teacher")

Said = dict[str, str]


class Group(NamedTuple):
    name: str = ""
    year: str = ""


def with_section(name: str, section: str) -> str:
    """Class 4 with section A is "4 A", and so is class 4 with section "4 A"."""
    if not name or not section:
        return name or section
    (year, rest), (own_year, own_rest) = leading_year(name), leading_year(section)
    if year and not rest:
        return section if own_year == year and own_rest else f"{name} {section}"
    said_already = re.search(rf"(\b|(?<=\d)(?=\D)){re.escape(section)}$", name, re.I)
    return name if said_already else f"{name} {section}"


class Headings:
    """`rows` are the indexes of the table's heading rows."""

    def __init__(self, table: Spreadsheet, columns: Mapping[str, int]) -> None:
        self._table = table
        self._said: dict[str, dict[int, Said]] = defaultdict(dict)
        self.rows: dict[int, str] = {}
        corrected = corrections(table)
        names = [columns[key] for key in ("given_name", "family_name", "full_name") if key in columns]
        # A heading has one cell, or else a label such as "Class:".
        blanks = len(table.header) - 1
        firsts = {
            at: next(filter(None, row), "")
            for at, row in enumerate(table.rows)
            if ":" in (row[0] or "".join(row[:3])) or row.count("") == blanks
        }
        for index in {*(at for at, first in firsts.items() if MAY_BE_HEADING.match(first)), *corrected}:
            row = table.rows[index]
            if index in corrected:
                said = _as_heading(row) if corrected[index] == HEADING else {}
            else:
                said = read_heading(row) if _holds_no_student(row, firsts[index], names) else {}
                if said.keys() == {"teacher"} and not any(":" in cell for cell in row):
                    continue  # A name alone is asked about.
            if said:
                sheet, number = place_of(table, index)
                self._said[sheet][number], self.rows[index] = said, _reason(said)
        self._read_titles()

    def _read_titles(self) -> None:
        """The rows above each header, and the tab of a lone sheet."""
        table, account = self._table, self._table.account
        if not table.sheets and (said := read_heading([table.title])):
            self._said[""][0] = said
        for (sheet, number), skipped in account.skipped_rows.items():
            if skipped.reason.startswith(TITLE):
                is_heading = account.row_answers(sheet).get(number) == HEADING
                if said := _as_heading(skipped.cells) if is_heading else read_heading(skipped.cells):
                    self._said[sheet if table.sheets else ""][number] = said
                    account.skipped_rows[sheet, number] = Skipped(
                        f"{TITLE}, and {_reason(said)}", skipped.cells
                    )

    def groups(self, students: Spreadsheet, tabs_may_be_classes: bool) -> list[Group]:
        """What the headings and tabs say of each row that is left."""
        if not (self._said or students.sheets):
            return [Group()] * len(students.rows)
        places = [place_of(students, index) for index in range(len(students.rows))]
        waiting = {sheet: sorted(said.items(), reverse=True) for sheet, said in self._said.items()}
        groups, group, standing, last_sheet = [], Group(), Said(), None
        for sheet, number in places:
            if sheet != last_sheet:
                group, standing, last_sheet = Group(), {}, sheet
            block: Said = {}
            while waiting.get(sheet) and waiting[sheet][-1][0] < number:
                block |= waiting[sheet].pop()[1]
            if block:
                above = _LEVELS[: min(map(_LEVELS.index, block))]
                standing = {level: standing[level] for level in above if level in standing} | block
                group = _group(standing)
            groups.append(group)
        return _with_tabs(students, groups, tabs_may_be_classes) if students.sheets else groups


def _holds_no_student(row: Row, first: str, name_columns: list[int]) -> bool:
    if set(row) <= {"", first}:
        return True
    return ":" in first and all(not row[at] or ":" in row[at] or first.endswith(":") for at in name_columns)


def _as_heading(cells: Sequence[str]) -> Said:
    said = read_heading(cells)
    first = next(filter(None, cells), "").strip(" :")
    return said if said and ("name" in said or MAY_BE_HEADING.match(first)) else {"name": first}


def _reason(said: Said) -> str:
    return f"a heading: {_group(said).name}"


def _group(said: Said) -> Group:
    year, name, section, teacher = (said.get(level, "") for level in _LEVELS)
    name = with_section(name or year, section)
    if not name or (leading_year(name)[0] and leading_year(name)[1].lower() in ("", "grade") and year):
        name = f"{name} {teacher}".strip()
    return Group(name, leading_year(year)[0])


def _with_tabs(table: Spreadsheet, groups: list[Group], may_be_classes: bool) -> list[Group]:
    """A tab names the class where no heading does, or where every sheet has the same one."""
    named = [tab for tab in dict.fromkeys(table.sheets) if not _UNNAMED_SHEET.fullmatch(tab)]
    alike = len(set(groups)) == 1
    bare = {tab for tab, group in zip(table.sheets, groups, strict=True) if alike or not group.name}
    tabs = {tab: Group(tab, leading_year(tab)[0]) for tab in named if tab in bare}
    if tabs and may_be_classes:
        question = Question(
            "tabs",
            "Is each sheet named after the class on it?",
            {"classes": "Yes", "other": "No, the sheets' names are not classes"},
            list(tabs)[:6],
        )
        shown = None if any(map(_NO_CLASS.search, tabs)) else "classes"
        if table.account.ask(question, assuming=shown) != "classes":
            return groups
    else:
        tabs = {tab: group for tab, group in tabs.items() if group.year}
    return [
        Group(tabs[tab].name, group.year or tabs[tab].year) if tab in tabs else group
        for tab, group in zip(table.sheets, groups, strict=True)
    ]
