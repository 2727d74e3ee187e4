"""One table with a row for each student, enrolment or parent contact."""

import re
from collections.abc import Iterator

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells, settle_dates
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen, match_columns, refuse_twin_columns
from screening.imports.rosters.reading.fields import ROSTER_FIELDS
from screening.imports.rosters.reading.formats import STUDENT_ROLES
from screening.imports.rosters.reading.grouping import with_grouped_classes
from screening.imports.rosters.reading.names import split_name
from screening.imports.rosters.reading.people import (
    note_sheets,
    read_names,
    read_sexes,
    settle_schools,
    without_furniture,
)
from screening.imports.rosters.reading.roster import (
    ClassEntry,
    Coverage,
    Entry,
    Links,
    Options,
    Roster,
    Teacher,
    count_of,
)
from screening.schools.names import person_key
from spreadsheets import Spreadsheet, TableError, name_key

_CONTACT = re.compile("parent|guardian|contact|carer|relationship")
_MAX_CLASS_NAME = 200


def class_list_columns(table: Spreadsheet, chosen: Chosen) -> dict[str, int]:
    """The columns that will be read. One that another makes needless is left out, so it cannot fail a row."""
    columns = match_columns(table, ROSTER_FIELDS, chosen)
    if len(table.header) == 1 and not columns and not chosen:
        return {"full_name": 0}
    needless = {
        "full_name": {"given_name", "family_name"} <= columns.keys(),
        "given_name": "full_name" in columns and "family_name" not in columns,
        "subject_class": "class" in columns,
        "left_on": "status" in columns and "left_on" not in chosen,
    }
    return {key: column for key, column in columns.items() if not needless.get(key)}


def read_class_list(table: Spreadsheet, options: Options, links: Links) -> Roster:
    columns = class_list_columns(table, options.columns)
    if columns.keys().isdisjoint({"given_name", "full_name"}):
        raise ChoiceNeeded(
            "columns",
            'No column was recognised as the students\' names, such as "First name" or "Name". '
            "Say which column holds them.",
        )
    refuse_twin_columns(table, columns, options.columns)
    roster = Roster("Class list", Coverage.SCHOOLS)
    roster.has_contact_rows = any(map(_CONTACT.search, table.keys))
    note_sheets(table, roster.notes)
    table = without_furniture(table, roster.notes)
    if roster.has_contact_rows:
        # Some reports name a child once, and leave those cells empty beside each further contact.
        used = columns.values()
        table = table.keeping([i for i, row in enumerate(table.rows) if any(map(row.__getitem__, used))])
    table, columns = with_grouped_classes(table, columns, options, roster.notes)
    cells = Cells(_students_only(table, columns, roster), columns)
    if not cells.table.rows:
        raise TableError("The file has column names but no students.")

    roster.entries = list(_entries(cells, options, links, roster))
    _add_classes_and_teachers(cells, roster)
    roster.problems = cells.listed_problems()
    if roster.classes or options.school_class:
        roster.coverage = Coverage.CLASSES
    roster.lists_main_classes = "class" in columns
    roster.lists_subjects = "subject_class" in columns
    roster.splits_names = "family_name" in columns
    return roster


def _students_only(table: Spreadsheet, columns: dict[str, int], roster: Roster) -> Spreadsheet:
    roles = list(map(name_key, Cells(table, columns).raw("role")))
    if STUDENT_ROLES.isdisjoint(roles):
        return table  # Then the column is about something else, such as a contact's role.
    kept = [index for index, role in enumerate(roles) if not role or role in STUDENT_ROLES]
    if adults := len(roles) - len(kept):
        roster.notes.append(f"Skipped {count_of(adults, 'row')} whose role is not student.")
    return table.keeping(kept)


def _entries(cells: Cells, options: Options, links: Links, roster: Roster) -> Iterator[Entry]:
    ids = cells.read("student_id", values.identifier)
    unreadable_ids = set(cells.problems)
    names = read_names(cells)
    order = settle_dates([(cells, "birth_date"), (cells, "left_on")], options.date_order, roster.notes)
    births = cells.past_dates("birth_date", order, options.today)
    leaving_dates = cells.dates("left_on", order, options.today)
    sexes = read_sexes(cells, roster.notes)
    years = cells.read("year_group", values.year_group)
    named_schools = cells.read("school", values.text)
    schools = settle_schools(named_schools, options, links, roster.notes)
    classes = _class_names(cells, years)
    left = cells.read("status", lambda cell: values.has_left(cell, cells.heading_key("status")))

    for index, (given, family) in enumerate(names):
        school, school_class = schools[named_schools[index]], classes[index] or options.school_class
        if not (given or family) and index not in cells.problems:
            cells.refuse(
                index, "given_name" if "given_name" in cells.columns else "full_name", "There is no name."
            )
        if not school:
            cells.refuse(index, "school", "There is no school.")
        if index in unreadable_ids or not (ids[index] or (given and family)):
            roster.has_unidentified_rows |= index in cells.problems
        left_on = leaving_dates[index]
        yield Entry(
            cells.table.row_name(index),
            school,
            ids[index],
            given,
            family,
            births[index],
            sexes[index],
            years[index],
            classes=(school_class,) if school_class else None,
            has_left=left[index] or bool(left_on and left_on < options.today_at(school)),
            invalid=index in cells.problems,
        )


def _class_names(cells: Cells, years: list[str]) -> list[str]:
    """Class 4 with section A is "4 A". A list that names only teachers has a class for each teacher."""
    main = cells.read("class" if "class" in cells.columns else "subject_class", values.text)
    if cells.columns.keys().isdisjoint({"class", "subject_class", "section"}):
        return _teacher_names(cells)
    names = []
    for name, section, year in zip(main, cells.read("section", values.text), years, strict=True):
        stem = name or (year if section and len(section) <= 2 and section.isalpha() else "")
        repeated = section.isalpha() and re.search(rf"(\d|\b){section}$", stem)
        names.append((stem if repeated else f"{stem} {section}".strip())[:_MAX_CLASS_NAME])
    return names


def _teacher_names(cells: Cells) -> list[str]:
    keys = ("teacher_name", "teacher_given_name", "teacher_family_name")
    return [
        (whole or f"{given} {family}".strip())[:_MAX_CLASS_NAME]
        for whole, given, family in zip(*(cells.read(key, _lenient_text) for key in keys), strict=True)
    ]


def _lenient_text(cell: str) -> str:
    return "" if cell.startswith("#") else values.text(cell[:_MAX_CLASS_NAME])


def _add_classes_and_teachers(cells: Cells, roster: Roster) -> None:
    classes: dict[tuple[str, str], ClassEntry] = {}
    without_email = set()
    addresses = cells.read("teacher_email", values.emails)
    written = cells.read("teacher_email", _lenient_text)
    for entry, name, emails, text in zip(
        roster.entries, _teacher_names(cells), addresses, written, strict=True
    ):
        if entry.invalid or entry.has_left:
            continue
        if (name or text) and not emails:
            without_email.add(person_key(name or text))
        for email in emails:
            if email not in roster.teachers:
                own_name = " ".join(split_name(name)).strip() if len(emails) == 1 else ""
                roster.teachers[email] = Teacher(own_name)
        for class_name in entry.classes or ():
            key = (entry.school, class_name)
            listed = classes.get(key) or classes.setdefault(key, ClassEntry(*key))
            if emails:
                listed.teachers = list(dict.fromkeys([*(listed.teachers or ()), *emails]))
            elif name:
                listed.teacher_names.add(name)
    roster.classes = list(classes.values())
    without_email -= {person_key(teacher.name) for teacher in roster.teachers.values()}
    roster.note_teachers_without_email(len(without_email))
