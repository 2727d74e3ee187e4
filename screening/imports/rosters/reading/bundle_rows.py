"""The rows of a bundle's files, gathered by what they describe and not yet joined."""

import datetime as dt
from dataclasses import dataclass, field

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.cells import Cells, settle_dates
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.formats import STUDENT_ROLES, TEACHER_ROLES, Kind, Part
from screening.imports.rosters.reading.people import read_names, read_sexes
from screening.imports.rosters.reading.roster import Entry, Links, Options
from spreadsheets import name_key

STUDENT, TEACHER, OTHER = "student", "teacher", "other"
# Clever numbers students and teachers apart, so a person is known by their file's role and their ID.
PersonKey = tuple[str, str]


@dataclass(slots=True)
class Person:
    entry: Entry
    email: str = ""
    described: bool = False
    # For each role, the IDs of the organisations where it is held, and whether it has ended there.
    roles: dict[str, dict[str, bool]] = field(default_factory=dict)


@dataclass(slots=True)
class Row:
    cells: Cells
    index: int

    def refuse(self, key: str, message: str) -> None:
        self.cells.refuse(self.index, key, message)


@dataclass(slots=True)
class ClassRow(Row):
    roster_id: str
    school_id: str
    title: str
    code: str
    closed: bool


@dataclass(slots=True)
class EnrolmentRow(Row):
    person: PersonKey
    role: str
    class_id: str
    school_id: str
    ended: bool = False
    primary: bool = False


class BundleRows:
    def __init__(self, bundle: Bundle, options: Options, links: Links, notes: list[str]) -> None:
        self.schools: dict[str, str] = {}
        self.people: dict[PersonKey, Person] = {}
        self.classes: list[ClassRow] = []
        self.enrolments: list[EnrolmentRow] = []
        self.has_unidentified_rows = False
        self._deltas, self._options, self._links, self._notes = bundle.deltas, options, links, notes
        dated = [(cells, key) for _, cells in bundle.parts for key in ("birth_date", "ends")]
        self._order: DateOrder | None = settle_dates(dated, options.date_order, notes)
        readers = {
            Kind.SCHOOLS: self._schools,
            Kind.CLASSES: self._classes,
            Kind.ENROLMENTS: self._enrolments,
        }
        for part, cells in bundle.parts:
            ids = cells.read("id", values.identifier)
            for index in range(len(ids)):
                if not ids[index] and index not in cells.problems:
                    cells.refuse(index, "id", "There is no ID.")
            self.has_unidentified_rows |= bool(cells.problems) and part.kind is not Kind.DEMOGRAPHICS
            readers.get(part.kind, self._people)(part, cells, ids)

    def _schools(self, part: Part, cells: Cells, ids: list[str]) -> None:
        for index, name in enumerate(cells.read("name", values.text)):
            if index not in cells.problems:
                self.schools[ids[index]] = name or ids[index]

    def _people(self, part: Part, cells: Cells, ids: list[str]) -> None:
        """Users, their roles and their demographics: each file adds what it knows of a person."""
        names, roles, ended = read_names(cells), _roles(part, cells), self._ended(part, cells)
        schools = cells.read("school", _id_list)
        years = cells.read("year_group", lambda cell: values.year_group(cell.split(",")[0]))
        births = cells.past_dates("birth_date", self._order, self._options.today)
        sexes = read_sexes(cells, self._notes)
        addresses = zip(
            cells.read("email", values.emails), cells.read("username", values.emails), strict=True
        )
        for index, (emails, usernames) in enumerate(addresses):
            if not ids[index] or (part.kind is Kind.DEMOGRAPHICS and ended[index]):
                continue
            person = self.person((part.role, ids[index]), cells, index)
            entry = person.entry
            if part.kind is Kind.PEOPLE:
                if not any(names[index]) and not ended[index] and index not in cells.problems:
                    cells.refuse(index, "given_name", "There is no name.")
                if person.described and names[index] != (entry.given_name, entry.family_name):
                    cells.refuse(index, "id", f"{entry.where} has the same ID and a different name.")
                entry.has_left = ended[index] and (entry.has_left or not person.described)
                entry.given_name, entry.family_name = names[index]
                person.email, person.described = "".join((emails + usernames)[:1]), True
            if roles[index]:
                held = person.roles.setdefault(roles[index], {})
                for school in schools[index] or [""]:
                    held[school] = ended[index] and held.get(school, True)
            entry.invalid |= index in cells.problems
            entry.year_group = years[index] or entry.year_group
            entry.birth_date = births[index] or entry.birth_date
            entry.sex = sexes[index] or entry.sex

    def person(self, key: PersonKey, cells: Cells, index: int) -> Person:
        if key not in self.people:
            self.people[key] = Person(Entry(cells.table.row_name(index), "", key[1]))
        return self.people[key]

    def _classes(self, part: Part, cells: Cells, ids: list[str]) -> None:
        schools, closed = cells.read("school", values.identifier), self._ended(part, cells)
        titles, courses, codes = (cells.read(key, values.text) for key in ("name", "course", "code"))
        teachers = [cells.read(key, values.identifier) for key in cells.columns if key.startswith("teacher_")]
        for index, class_id in enumerate(ids):
            if index in cells.problems:
                continue
            title = titles[index] or courses[index] or class_id
            self.classes.append(
                ClassRow(cells, index, class_id, schools[index], title, codes[index], closed[index])
            )
            self.enrolments += [
                EnrolmentRow(cells, index, (TEACHER, column[index]), TEACHER, class_id, schools[index])
                for column in teachers
                if column[index]
            ]

    def _enrolments(self, part: Part, cells: Cells, ids: list[str]) -> None:
        classes, schools = (cells.read(key, values.identifier) for key in ("class", "school"))
        roles, ended = _roles(part, cells), self._ended(part, cells)
        primary = cells.read("primary", lambda cell: cell.lower() == "true")
        self.enrolments += [
            EnrolmentRow(
                cells, at, (part.role, ids[at]), roles[at], classes[at], schools[at], ended[at], first
            )
            for at, first in enumerate(primary)
            if ids[at] and roles[at] != OTHER
        ]

    def _ended(self, part: Part, cells: Cells) -> list[bool]:
        removed = cells.read("status", values.has_left)
        ends: list[dt.date | None] = cells.dates("ends", self._order, self._options.today)
        over = [
            bool(end and end < self._today_at(ids))
            for end, ids in zip(ends, cells.raw("school"), strict=True)
        ]
        if over and all(over) and part.file not in self._deltas:
            # An export made in the holidays, or last year's: it is still the list that was asked for.
            self._notes.append(f"Every end date in {part.file} has passed, so its end dates are ignored.")
            return removed
        return [either or other for either, other in zip(removed, over, strict=True)]

    def _today_at(self, school_ids: str) -> dt.date:
        first = school_ids.partition(",")[0].strip()
        return self._options.today_at(self.schools.get(first) or self._links.schools.get(first, ""))


def _roles(part: Part, cells: Cells) -> list[str]:
    def role(cell: str) -> str:
        key = name_key(cell)
        return STUDENT if key in STUDENT_ROLES else TEACHER if key in TEACHER_ROLES else key and OTHER

    return [each or part.role for each in cells.read("role", role)]


def _id_list(cell: str) -> list[str]:
    return [values.identifier(each.strip()) for each in cell.split(",") if each.strip()]
