"""What is stored already, as far as an import needs to know it."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from screening.imports.rosters.reading.roster import Stay


class Held(NamedTuple):
    """A stored enrolment or teaching."""

    pk: int
    ends_on: dt.date | None
    roster_id: str


@dataclass(slots=True, eq=False)
class KnownClass:
    pk: int
    school: str
    name: str
    roster_id: str = ""
    # By email address: whether it was a file that gave them the class.
    teachers: dict[str, bool] = field(default_factory=dict)
    term: Stay = field(default_factory=Stay)
    held: dict[str, Held] = field(default_factory=dict, repr=False)
    planned: list[tuple[str, Stay]] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class KnownStudent:
    pk: int
    school: str
    roster_id: str
    given_name: str
    family_name: str
    birth_date: dt.date | None
    sex: str
    year_group: str
    is_active: bool
    student_number: str = ""
    screening_consent: bool | None = None
    left_on: dt.date | None = None
    classes: list[KnownClass] = field(default_factory=list)
    held: dict[KnownClass, Held] = field(default_factory=dict)
    planned: tuple[tuple[KnownClass, Stay], ...] = ()

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.family_name}".strip()


@dataclass
class Known:
    schools: list[str] = field(default_factory=list)
    classes: list[KnownClass] = field(default_factory=list)
    students: list[KnownStudent] = field(default_factory=list)
    # By email address: whether they still work here.
    staff: dict[str, bool] = field(default_factory=dict)
    staff_names: dict[str, str] = field(default_factory=dict)
    # By the `place_key` of a school's name: those that store parents' addresses, and the English of those
    # whose usual language is another.
    storing: set[str] = field(default_factory=set)
    english_at: dict[str, str] = field(default_factory=dict)
    # By student: the state of each parent's address, and the language that a roster last gave.
    addresses: dict[int, dict[str, str]] = field(default_factory=dict)
    roster_languages: dict[int, str] = field(default_factory=dict)
    # The names of schools that have used "Start a new school year".
    started_a_year: set[str] = field(default_factory=set)
    # Retention has reached, or is about to reach, anyone who left before this day.
    erased_if_left_before: dt.date = dt.date.min
    # The date now at the school of that name.
    today_at: Callable[[str], dt.date] = lambda school: dt.date.max
