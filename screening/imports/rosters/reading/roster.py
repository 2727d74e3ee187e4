"""What every format is read into."""

import datetime as dt
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.columns import Chosen
from screening.imports.rosters.reading.dates import DateOrder
from screening.schools.names import place_key
from spreadsheets import Account


class Coverage(StrEnum):
    """Where being absent from a file means having left."""

    SCHOOLS = "schools"
    CLASSES = "classes"
    NOTHING = "nothing"


@dataclass(frozen=True)
class Options:
    # The latest date that it is at any school.
    today: dt.date
    school: str = ""
    school_class: str = ""
    date_order: DateOrder | None = None
    columns: Chosen = field(default_factory=dict)
    coverage: Coverage | None = None
    # Each stored school's own date, by its `place_key`.
    school_days: Mapping[str, dt.date] = field(default_factory=dict)

    def today_at(self, school: str) -> dt.date:
        return self.school_days.get(place_key(school)) or self.school_days.get(
            place_key(self.school), self.today
        )


class Stay(NamedTuple):
    """The days of an enrolment, a teaching or a term. `ends_on` is the first day after it."""

    starts_on: dt.date | None = None
    ends_on: dt.date | None = None
    roster_id: str = ""

    def is_over(self, today: dt.date) -> bool:
        """One that ends before it starts never happens."""
        return bool(self.ends_on and self.ends_on <= max(today, self.starts_on or today))

    def is_to_come(self, today: dt.date) -> bool:
        return bool(self.starts_on and self.starts_on > today)

    def until(self, day: dt.date | None) -> "Stay":
        return self._replace(ends_on=day) if day and day < (self.ends_on or dt.date.max) else self


@dataclass(slots=True)
class Entry:
    """What a file says of one student. A blank is unknown, and never erases what is stored."""

    where: str
    school: str
    roster_id: str = ""
    given_name: str = ""
    family_name: str = ""
    birth_date: dt.date | None = None
    sex: str = ""
    year_group: str = ""
    # None when the file does not say which classes the student is in.
    classes: tuple[str, ...] | None = None
    classes_left: tuple[str, ...] = ()
    # One of their enrolments could not be read, so its absence means nothing.
    keeps_classes: bool = False
    has_left: bool = False
    # The day that they left or, without `has_left`, will be their last.
    left_on: dt.date | None = None
    # What the file says that a parent answered about screening.
    consent: bool | None = None
    # A row with an error changes nothing, but shows that the student is still there.
    invalid: bool = False
    # A file of changes may mention someone without saying who they are. They can be updated, not added.
    only_if_known: bool = False
    student_number: str = ""
    # The ID that they are to have, when `roster_id` is the stored one that their number led to.
    new_id: str = ""
    # The days of each of `classes`. None for a format that has no days, which leaves stored ones alone.
    stays: Mapping[str, Stay] | None = None
    # Classes that they join on a later day.
    planned: tuple[tuple[str, Stay], ...] = ()
    # Their parents' email addresses. None when the file does not say.
    addresses: tuple[str, ...] | None = None
    # As `home_language` gives it.
    language: str = ""

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()


@dataclass(slots=True)
class ClassEntry:
    school: str
    name: str
    roster_id: str = ""
    former_name: str = ""
    closed: bool = False
    # Email addresses, the class teacher first. None when the file does not say who teaches it.
    teachers: list[str] | None = None
    # Teachers whom the file names without an email address.
    teacher_names: set[str] = field(default_factory=set)
    teachers_left: list[str] = field(default_factory=list)
    # Its start, if that is still to come, its end, and its terms' IDs. None when the file does not say.
    term: Stay | None = None
    # By email address, as for a student.
    stays: dict[str, Stay] = field(default_factory=dict)
    planned: list[tuple[str, Stay]] = field(default_factory=list)


@dataclass(slots=True)
class Teacher:
    name: str
    roster_id: str = ""
    has_left: bool = False


@dataclass
class Roster:
    format_name: str
    coverage: Coverage
    entries: list[Entry] = field(default_factory=list)
    classes: list[ClassEntry] = field(default_factory=list)
    teachers: dict[str, Teacher] = field(default_factory=dict)
    school_ids: dict[str, str] = field(default_factory=dict)
    terms: dict[str, Stay] = field(default_factory=dict)
    # The IDs of the enrolments in a file of changes. Whatever is stored under one of them gives way.
    restated: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    account: Account = field(default_factory=Account)
    # False for a file of changes, whose silence about an enrolment means nothing.
    lists_whole_classes: bool = True
    # A bundle lists every class that came from the school's system, so one that it omits has closed.
    lists_every_class: bool = False
    # Its classes are the students' main ones, so a different class means a move and not a second class.
    lists_main_classes: bool = False
    # Its classes are subjects, which a student can drop without leaving the school.
    lists_subjects: bool = False
    # False when only changes to students are listed, so that missing from a class is not leaving the school.
    lists_students: bool = True
    # Given and family names have columns of their own.
    splits_names: bool = True
    # Its format gives enrolments days, so it speaks for those still to come as well.
    has_days: bool = False
    # A bad row could be anyone's, so nobody can be called missing.
    has_unidentified_rows: bool = False

    def note_teachers_without_email(self, number: int) -> None:
        if number:
            self.notes.append(
                f"The file names {count_of(number, 'teacher')} without a valid email address, which staff "
                "need to sign in. Add them on the Staff page and give them their classes."
            )


@dataclass(frozen=True)
class Links:
    """What earlier imports recorded, by the IDs that the school's system uses."""

    school_names: tuple[str, ...] = ()
    schools: dict[str, list[str]] = field(default_factory=dict)
    # Each with its school, its name and its terms' IDs.
    classes: dict[str, list[tuple[str, str, str]]] = field(default_factory=dict)
    teachers: dict[str, str] = field(default_factory=dict)
    terms: dict[str, Stay] = field(default_factory=dict)
    # The name of each student with an ID, by that ID, at the school of this name.
    students_at: Callable[[str], Mapping[str, str]] = lambda school: {}
    # Whether any school stores parents' email addresses.
    stores_addresses: bool = False


def count_of(number: int, thing: str, things: str = "") -> str:
    return f"{number:,} {thing if number == 1 else things or thing + 's'}"
