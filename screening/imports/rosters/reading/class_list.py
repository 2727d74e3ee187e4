"""One table with a row for each student, enrolment or parent contact."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from operator import itemgetter

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells, settle_dates
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.class_names import (
    NAMES_A_CLASS,
    ClassNames,
    lenient_text,
    teacher_names,
)
from screening.imports.rosters.reading.columns import refuse_twin_columns
from screening.imports.rosters.reading.families import PARENT_KEYS, join_contacts, read_families
from screening.imports.rosters.reading.grouping import Group, Headings
from screening.imports.rosters.reading.list_columns import BIRTH_PARTS, settle_columns
from screening.imports.rosters.reading.names import split_name
from screening.imports.rosters.reading.people import read_names, read_sexes, settle_schools
from screening.imports.rosters.reading.repeats import sort_out_repeats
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
from screening.imports.rosters.reading.rows import sexes_under_headings, skipping, without_dittos
from screening.imports.rosters.reading.standing import read_consents, read_leaving
from screening.imports.rosters.reading.strays import not_students, query_adults, query_names
from screening.schools.names import person_key, place_key
from spreadsheets import Question, Spreadsheet, TableError

_OPTIONAL = ("birth_date", "year_group", "class", "subject_class", "section")
_NEVER_DITTO = ("student_id", "given_name", "full_name")
# The product's own export holds what is stored already, however unlikely that looks.
_OWN_EXPORT = ("student_id", "given_name", "family_name", "birth_date", "sex", "school", "class")


def read_class_list(table: Spreadsheet, options: Options, links: Links) -> Roster:
    columns = settle_columns(table, options.columns, links.stores_addresses)
    if columns.keys().isdisjoint({"given_name", "full_name"}):
        raise ChoiceNeeded(
            "columns",
            'No column was recognised as the students\' names, such as "First name" or "Name". '
            "Say which column holds them.",
        )
    answered = {key: at for key, at in columns.items() if f"column:{table.keys[at]}" in table.account.asked}
    refuse_twin_columns(
        table, columns, {**dict.fromkeys((*PARENT_KEYS, "home_language")), **answered, **options.columns}
    )
    roster = Roster("Class list", Coverage.SCHOOLS)
    headings = Headings(table, columns)
    table = skipping(table, headings.rows)
    table = skipping(table, not_students(table, columns))
    if not table.rows:
        raise TableError("The file has column names but no students.")
    groups = headings.groups(table, NAMES_A_CLASS.isdisjoint(columns) and not options.school_class)
    if options.school_class and (table.sheets or len(set(groups)) == 1):
        groups = [Group()] * len(groups)  # The class that a person named outranks a title or a tab.
    table = without_dittos(table, (at for key, at in columns.items() if key not in _NEVER_DITTO))
    cells = Cells(*_with_birth_dates(table, columns), optional=_OPTIONAL)

    roster.entries = _entries(cells, groups, options, links, roster)
    _add_classes_and_teachers(cells, roster)
    read_families(cells, roster.entries)
    if further := sort_out_repeats(table, roster.entries):
        join_contacts(roster.entries, further)
        reason = "another contact of the student in row {}"
        skipping(table, {index: reason.format(table.row_numbers[first]) for index, first in further.items()})
        roster.entries = [entry for index, entry in enumerate(roster.entries) if index not in further]
    cells.note_blanked(roster.notes)
    roster.problems = cells.listed_problems()
    if roster.classes or options.school_class:
        roster.coverage = Coverage.CLASSES
    roster.lists_subjects = "subject_class" in columns
    roster.lists_main_classes = not roster.lists_subjects and (
        "class" in columns or {"section", "year_group"} <= columns.keys() or any(each.name for each in groups)
    )
    roster.splits_names = "family_name" in columns
    return roster


def _with_birth_dates(table: Spreadsheet, columns: dict[str, int]) -> tuple[Spreadsheet, dict[str, int]]:
    """A date in three columns is put together in the first of them."""
    if BIRTH_PARTS[0] not in columns:
        return table, columns
    day, month, year = (columns[key] for key in BIRTH_PARTS)

    def joined(row: tuple[str, ...]) -> str:
        parts = [row[at].removesuffix(".0") for at in (year, month, day)]
        return "-".join([f"20{parts[0]}"[-4:], *parts[1:]]) if any(parts) else ""

    rows = [(*row[:day], joined(row), *row[day + 1 :]) for row in table.rows]
    return replace(table, rows=rows), {**columns, "birth_date": day}


def _entries(
    cells: Cells, groups: list[Group], options: Options, links: Links, roster: Roster
) -> list[Entry]:
    table, notes, trusted = cells.table, roster.notes, cells.table.header == _OWN_EXPORT
    ids = cells.read("student_id", values.identifier if trusted else values.student_id)
    unreadable_ids = set(cells.problems)
    names = read_names(cells, as_written=trusted)
    order = settle_dates([(cells, "birth_date"), (cells, "left_on")], options.date_order, notes)
    births = cells.past_dates("birth_date", order, options.today)
    named_schools = _named_schools(cells, options, links)
    settled = settle_schools(named_schools, options, links, notes)
    schools = list(map(settled.__getitem__, named_schools))
    if not trusted:
        stored = cache(links.students_at)
        query_names(cells, names, lambda index: stored(schools[index]).get(ids[index], ""))
        query_adults(table, births, options.today)
    days = {school: options.today_at(school) for school in settled.values()}
    left, leaving_dates = read_leaving(cells, order, list(map(days.__getitem__, schools)), notes)
    if any(left):
        notes.append(f"The file has {count_of(sum(left), 'row')} of students who have left.")
    for index, (name, school) in enumerate(zip(names, schools, strict=True)):
        if name == ("", "") and index not in cells.problems:
            cells.refuse(
                index, "given_name" if "given_name" in cells.columns else "full_name", "There is no name."
            )
        if not school:
            cells.refuse(index, "school", "There is no school.")
    roster.has_unidentified_rows = any(
        index in unreadable_ids or not (ids[index] or all(names[index])) for index in cells.problems
    )
    current = [index for index, gone in enumerate(left) if not gone and index not in cells.problems]
    years = cells.read("year_group", values.year_group)
    classes = ClassNames(cells, years, groups, current, options.school_class, trusted)
    if not trusted and _are_roll_numbers(cells, ids, classes.names, schools, names):
        ids = [""] * len(ids)
    sexes = read_sexes(cells, notes) if "sex" in cells.columns else sexes_under_headings(table)
    consents = read_consents(cells)
    enrolments = {name: (name,) if name else None for name in set(classes.names)}
    details = (schools, ids, *(map(itemgetter(at), names) for at in (0, 1)), births, sexes, classes.years)
    rows = map(table.row_name, range(len(names)))
    entries = list(map(Entry, rows, *details, map(enrolments.__getitem__, classes.names)))
    for entry, gone, left_on, consent in zip(entries, left, leaving_dates, consents, strict=True):
        entry.has_left, entry.left_on, entry.consent = gone, left_on, consent
    for index in cells.problems:
        entries[index].invalid = True
    return entries


def _named_schools(cells: Cells, options: Options, links: Links) -> list[str]:
    """On a list of new starters, "School" is where each comes from."""
    schools = cells.read("school", values.text)
    own = set(schools) - {""}
    known = set(map(place_key, (*links.school_names, options.school)))
    if not options.school or len(own) < 2 or not known.isdisjoint(map(place_key, own)):
        return schools
    question = Question(
        "schools",
        f"The file names other schools than {options.school}. Where are its students now?",
        {"named": "At the schools that it names", "chosen": f"At {options.school}"},
        sorted(own)[:5],
    )
    return schools if cells.table.account.ask(question) == "named" else [""] * len(schools)


def _are_roll_numbers(
    cells: Cells, ids: list[str], classes: list[str], schools: list[str], names: list[tuple[str, str]]
) -> bool:
    """Small numbers that start again in each class are places in a register."""
    if not any(ids) or not all(len(each) <= 3 for each in ids):
        return False
    holders: dict[tuple[str, str], set[tuple[str, str]]] = defaultdict(set)
    for roster_id, school, name in zip(ids, schools, names, strict=True):
        holders[school, roster_id].add(name)
    shared = sum(len(own) > 1 for (_, roster_id), own in holders.items() if roster_id)
    if 2 * shared < len(holders) or len(set(zip(ids, classes, schools, strict=True))) < len(ids):
        return False
    account, column = cells.table.account, cells.columns["student_id"]
    question = Question(
        "ids",
        f"The numbers in column {cells.table.column_name(column)} start again in each class. What are they?",
        {"roll-numbers": "Places in the class: leave them out", "ids": "Lasting IDs"},
    )
    if account.ask(question, assuming="roll-numbers") == "ids":
        return False
    del account.used_columns[column]
    account.skipped_columns[column] = "it numbers the rows, and is no lasting ID"
    return True


def _add_classes_and_teachers(cells: Cells, roster: Roster) -> None:
    classes: dict[tuple[str, str], ClassEntry] = {}
    without_email = set()
    addresses = cells.read("teacher_email", values.emails)
    written = cells.read("teacher_email", lenient_text)
    seen = set()
    for entry, name, emails, text in zip(
        roster.entries, teacher_names(cells), addresses, written, strict=True
    ):
        if entry.invalid or entry.has_left or (entry.school, entry.classes, name, text) in seen:
            continue
        seen.add((entry.school, entry.classes, name, text))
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
