"""Rows that are in a class list like any other, and may not be a child's."""

import datetime as dt
import re
from collections.abc import Callable
from itertools import chain

from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.columns import NAME_KEYS
from screening.imports.rosters.reading.formats import STUDENT_ROLES, TEACHER_ROLES
from screening.imports.rosters.reading.names import NUMBERING, is_odd, without_marks
from screening.imports.rosters.reading.repeats import has_contacts
from screening.imports.rosters.reading.roster import count_of
from screening.imports.rosters.reading.rows import STUDENT, ask_about_row, corrections, sex_headed
from screening.imports.rosters.reading.standing import Meanings
from screening.schools.names import person_key
from spreadsheets import Question, Spreadsheet, name_key

_ADULT = re.compile("staff|admin.*|parent|guardian|relative|aide|assistant|principal|counsell?or|proctor|ta")
_OLDEST_STUDENT = 22
# Past this many, such rows are the file's way and not strays.
_MOST_ASKED = 40


def not_students(table: Spreadsheet, columns: dict[str, int]) -> dict[int, str]:
    """The rows to skip, with why. One that has to be asked about is skipped until it is answered."""
    cells, used = Cells(table, columns), list(columns.values())
    reasons = dict.fromkeys(_adults(cells), "an adult's row")
    if has_contacts(table):
        # Some reports name a child once, and leave those cells empty beside each further contact.
        bare = (at for at, row in enumerate(table.rows) if not any(map(row.__getitem__, used)))
        reasons |= dict.fromkeys(bare, "another contact of the student above")
    for index, row in enumerate(table.rows):
        if row.count("") == len(row) - 1:
            if sex_headed(row):
                reasons[index] = "a heading"
            elif "".join(row).rstrip(".").isdigit() and not any(map(row.__getitem__, used)):
                reasons[index] = "it has only a number"
    lone = [index for index in _lone_cells(cells) if index not in reasons]
    for index in lone if len(lone) <= _MOST_ASKED else ():
        ask_about_row(table, index, "is not laid out like the students' rows")
        reasons[index] = "it is asked about"
    corrected = corrections(table)
    return {index: reason for index, reason in reasons.items() if index not in corrected}


def _adults(cells: Cells) -> list[int]:
    if "role" not in cells.columns or STUDENT_ROLES.isdisjoint(map(name_key, set(cells.raw("role")))):
        return []  # Then the column is about something else, such as a contact's role.
    unknown = Meanings(cells, "role", {STUDENT: "A student", "adult": "An adult: skip the row"})

    def is_adult(cell: str) -> bool:
        role = name_key(cell)
        if not role or role in STUDENT_ROLES:
            return False
        return role in TEACHER_ROLES or bool(_ADULT.fullmatch(role)) or unknown.of(cell) != STUDENT

    return [index for index, adult in enumerate(cells.read("role", is_adult)) if adult]


def _lone_cells(cells: Cells) -> list[int]:
    """Rows of one cell that may head the rows below, as "Robins" does, or be a note."""
    table = cells.table
    name_columns = [cells.columns[key] for key in NAME_KEYS if key in cells.columns]
    fewest_blanks = len(table.header) - 1
    lone = {
        index: next(filter(None, row))
        for index, row in enumerate(table.rows)
        if row.count("") == fewest_blanks
    }
    most_are_lone = 2 * len(lone) > len(table.rows)
    most_have_two_words = 2 * sum(" " in text for text in lone.values()) > len(lone)
    first_names = table.column(name_columns[0]) if lone else []
    most_are_numbered = 2 * sum(map(bool, map(NUMBERING.match, first_names))) > len(first_names)
    found = []
    for index, text in lone.items():
        name = without_marks(text)
        if not any(table.rows[index][column] for column in name_columns):
            doubtful = any(map(str.isalpha, text))
        elif is_odd(name) or name.endswith(":") or (most_are_numbered and not NUMBERING.match(text)):
            doubtful = True
        elif most_are_lone:
            doubtful = " " not in name and most_have_two_words
        else:
            doubtful = " " not in name or len(table.header) > 3 or len(name_columns) > 1
        if doubtful:
            found.append(index)
    return found


def query_names(cells: Cells, names: list[tuple[str, str]], stored_name: Callable[[int], str]) -> None:
    """A name that is stored under the row's ID has been accepted before."""
    table = cells.table
    odd_parts = set(filter(is_odd, set(chain.from_iterable(names))))
    suspects = {at for at, name in enumerate(names if odd_parts else ()) if not odd_parts.isdisjoint(name)}
    # A second line under a whole name is often a parent's, or a note.
    suspects.update(at for at, cell in enumerate(cells.raw("full_name")) if "\n" in cell and " " in cell)
    odd = [
        index
        for index in sorted(suspects.difference(corrections(table), cells.problems))
        if person_key(*names[index]) != person_key(stored_name(index))
    ]
    if not odd:
        return
    question = Question(
        "odd-names",
        f"What is written for {count_of(len(odd), 'student')} does not look like a child's name.",
        {"keep": "They are names: import them as written", "errors": "Leave those rows out, as errors"},
        [f"{table.row_name(index)}: {' '.join(names[index]).strip()}" for index in odd[:10]],
        remembered=False,
    )
    if table.account.ask(question) == "errors":
        for index in odd:
            cells.refuse(index, "", f'"{" ".join(names[index]).strip()[:60]}" is not a name.')


def query_adults(table: Spreadsheet, births: list[dt.date | None], today: dt.date) -> None:
    long_ago = {born for born in set(births) if born and today.year - born.year > _OLDEST_STUDENT}
    adults = [index for index, born in enumerate(births if long_ago else ()) if born in long_ago]
    for index in adults if len(adults) <= min(_MOST_ASKED, len(births) // 2) else ():
        ask_about_row(table, index, "has an adult's date of birth")
