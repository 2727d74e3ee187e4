"""The rows of a bundle's files, gathered by what they describe and not yet joined."""

import datetime as dt
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.bundle_cells import BundleFile
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.cells import settle_dates
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.formats import STUDENT_ROLES, TEACHER_ROLES, Kind
from screening.imports.rosters.reading.people import read_names, read_sexes
from screening.imports.rosters.reading.roster import Entry, Links, Options, Stay, count_of
from spreadsheets import name_key

STUDENT, TEACHER, OTHER = "student", "teacher", "other"
# Clever numbers students and teachers apart, so a person is known by their file's role and their ID.
PersonKey = tuple[str, str]
_PRIMARY = {"primary": True, "true": True, "1": True, "secondary": False, "false": False, "0": False}
_DATES = ("birth_date", "starts", "ends", "last_day")
# Classes that all ended longer ago than this are an archive's, or a sample's.
_LONG_AGO = dt.timedelta(days=366)


class Role(NamedTuple):
    name: str
    school_id: str
    days: Stay
    removed: bool
    # None when the file does not say.
    primary: bool | None
    year_group: str


@dataclass(slots=True)
class Person:
    entry: Entry
    email: str = ""
    username: str = ""
    described: bool = False
    primary_school_id: str = ""
    roles: list[Role] = field(default_factory=list)

    def held(self, name: str) -> list[Role]:
        return [role for role in self.roles if role.name == name]


@dataclass(slots=True)
class Row:
    file: BundleFile
    index: int

    def refuse(self, key: str, message: str) -> None:
        self.file.cells.refuse(self.index, key, message)

    def skip(self, reason: str) -> None:
        self.file.skip(self.index, reason)


@dataclass(slots=True)
class ClassRow(Row):
    roster_id: str
    school_id: str
    title: str
    code: str
    removed: bool
    # None when its terms are not known.
    term: Stay | None


@dataclass(slots=True)
class EnrolmentRow(Row):
    person_id: str
    role: str
    class_id: str
    school_id: str
    days: Stay = field(default_factory=Stay)
    roster_id: str = ""
    removed: bool = False
    primary: bool = False

    @property
    def person(self) -> PersonKey:
        return TEACHER if self.file.part.kind is Kind.CLASSES else self.file.part.role, self.person_id


class BundleRows:
    def __init__(self, bundle: Bundle, options: Options, links: Links, notes: list[str]) -> None:
        self.schools: dict[str, str] = {}
        self.terms: dict[str, Stay] = {}
        self.people: dict[PersonKey, Person] = {}
        self.classes: list[ClassRow] = []
        self.enrolments: list[EnrolmentRow] = []
        # The IDs of the enrolments in a file of changes.
        self.restated: set[str] = set()
        self._today, self._links, self._notes = options.today, links, notes
        dated = [(cells, key) for _, cells in bundle.parts for key in _DATES if key in cells.columns]
        self._order: DateOrder | None = settle_dates(dated, options.date_order, notes)
        self.files = [
            BundleFile(part, cells, bundle.account, part.file in bundle.deltas)
            for part, cells in bundle.parts
        ]
        self.has_unidentified_rows = any(
            file.cells.problems and file.part.kind not in (Kind.DEMOGRAPHICS, Kind.TERMS)
            for file in self.files
        )
        readers = {
            Kind.SCHOOLS: self._schools,
            Kind.TERMS: self._terms,
            Kind.CLASSES: self._classes,
            Kind.ENROLMENTS: self._enrolments,
        }
        for file in self.files:
            readers.get(file.part.kind, self._people)(file)

    def term_of(self, term_ids: Collection[str]) -> Stay | None:
        """From the first term's start to the last one's end, so that a holiday closes no class."""
        terms = [self.terms.get(each) or self._links.terms.get(each) for each in term_ids]
        if not all(terms):
            return None
        return span([term for term in terms if term])._replace(roster_id=",".join(term_ids))

    def person(self, key: PersonKey, file: BundleFile, index: int) -> Person:
        if key not in self.people:
            self.people[key] = Person(Entry(file.cells.table.row_name(index), "", key[1]))
        return self.people[key]

    def _schools(self, file: BundleFile) -> None:
        for index, name in enumerate(file.cells.read("name", values.text)):
            if index not in file.cells.problems:
                self.schools[file.ids[index]] = name or file.ids[index]

    def _terms(self, file: BundleFile) -> None:
        for index, days in enumerate(file.stays(self._order, self._today)):
            if index not in file.cells.problems:
                self.terms[file.ids[index]] = days._replace(roster_id=file.ids[index])

    def _people(self, file: BundleFile) -> None:
        """Users, their roles and their demographics: each file adds what it knows of a person."""
        part, cells, ids = file.part, file.cells, file.ids
        names, roles, removed = read_names(cells), _roles(file), file.removed()
        # That everybody has left is never what an export made in the holidays means.
        days = self._days(file, ignored_after=dt.timedelta())
        schools, primary = cells.read("school", _id_list), file.cells.read("primary", _is_primary)
        homes, numbers = (file.cells.read(key, values.identifier) for key in ("primary_school", "number"))
        years = file.cells.read("year_group", lambda cell: values.year_group(cell.split(",")[0].strip()))
        births = file.cells.past_dates("birth_date", self._order, self._today)
        sexes = read_sexes(file.cells, self._notes)
        emails, usernames = cells.raw("email"), cells.raw("username")
        for index, person_id in enumerate(ids):
            if part.kind is Kind.DEMOGRAPHICS and (removed[index] or index in cells.problems):
                file.skip(index, "removed")
                continue
            if not person_id:
                continue
            person = self.person((part.role, person_id), file, index)
            entry = person.entry
            if part.kind is Kind.PEOPLE:
                if not any(names[index]) and not removed[index] and index not in cells.problems:
                    cells.refuse(index, "given_name", "There is no name.")
                if person.described and names[index] != (entry.given_name, entry.family_name):
                    cells.refuse(index, "id", f"{entry.where} has the same ID and a different name.")
                entry.has_left = removed[index] and (entry.has_left or not person.described)
                entry.given_name, entry.family_name = names[index]
                entry.student_number, entry.year_group = numbers[index], years[index] or entry.year_group
                person.email, person.username = emails[index], usernames[index]
                person.primary_school_id, person.described = homes[index], True
            if roles[index]:
                person.roles += [
                    Role(roles[index], school, days[index], removed[index], primary[index], years[index])
                    for school in schools[index] or [""]
                ]
            entry.invalid |= index in cells.problems
            entry.birth_date = births[index] or entry.birth_date
            entry.sex = sexes[index] or entry.sex

    def _classes(self, file: BundleFile) -> None:
        cells = file.cells
        schools, removed = cells.read("school", values.identifier), file.removed()
        titles = cells.read("name", values.text)
        courses, codes = (file.cells.read(key, values.text) for key in ("course", "code"))
        teachers = [
            file.cells.read(key, values.identifier) for key in cells.columns if key.startswith("teacher_")
        ]
        terms: list[Stay | None] = [*file.stays(self._order, self._today)]
        if "terms" in cells.columns:
            terms = list(map(self.term_of, file.cells.read("terms", _id_list)))
        if self.terms and (undated := terms.count(None)):
            self._notes.append(
                f"{file.part.file} gives {count_of(undated, 'class', 'classes')} a term that is not known. "
                "No start or end is set from it."
            )
        if file.ignores_ends((term or Stay() for term in terms), self._today, _LONG_AGO):
            terms = [Stay()] * len(terms)
        for index, class_id in enumerate(file.ids):
            if index in cells.problems:
                continue
            title, school, term = titles[index] or courses[index] or class_id, schools[index], terms[index]
            self.classes.append(
                ClassRow(file, index, class_id, school, title, codes[index], removed[index], term)
            )
            self.enrolments += [
                EnrolmentRow(file, index, column[index], TEACHER, class_id, school)
                for column in teachers
                if column[index]
            ]

    def _enrolments(self, file: BundleFile) -> None:
        classes, schools = (file.cells.read(key, values.identifier) for key in ("class", "school"))
        own_ids, primary = (
            file.cells.read("enrolment", values.identifier),
            file.cells.read("primary", _is_primary),
        )
        if file.is_delta:
            self.restated.update(
                own for at, own in enumerate(own_ids) if own and at not in file.cells.problems
            )
        roles = _roles(file)
        columns = zip(
            file.ids,
            roles,
            classes,
            schools,
            self._days(file, _LONG_AGO),
            own_ids,
            file.removed(),
            map(bool, primary),
            strict=True,
        )
        for index, row in enumerate(columns):
            if roles[index] == OTHER:
                file.skip(index, "neither student nor teacher")
            elif file.ids[index]:
                self.enrolments.append(EnrolmentRow(file, index, *row))

    def _days(self, file: BundleFile, ignored_after: dt.timedelta) -> list[Stay]:
        days = file.stays(self._order, self._today)
        return [Stay()] * len(days) if file.ignores_ends(days, self._today, ignored_after) else days


def span(stays: Collection[Stay]) -> Stay:
    """From the first start to the last end."""
    start = min((stay.starts_on or dt.date.min for stay in stays), default=dt.date.min)
    end = max((stay.ends_on or dt.date.max for stay in stays), default=dt.date.max)
    return Stay(None if start == dt.date.min else start, None if end == dt.date.max else end)


def _roles(file: BundleFile) -> list[str]:
    def role(cell: str) -> str:
        key = name_key(cell)
        return STUDENT if key in STUDENT_ROLES else TEACHER if key in TEACHER_ROLES else key and OTHER

    return [each or file.part.role for each in file.cells.read("role", role)]


def _is_primary(cell: str) -> bool | None:
    return _PRIMARY.get(cell.lower())


def _id_list(cell: str) -> list[str]:
    return [values.identifier(each.strip()) for each in cell.split(",") if each.strip()]
