"""What is stored already, as far as an import needs to know it."""

import datetime as dt
from dataclasses import dataclass, field


@dataclass(slots=True, eq=False)
class KnownClass:
    pk: int
    school: str
    name: str
    roster_id: str = ""
    # By email address: whether it was a file that gave them the class.
    teachers: dict[str, bool] = field(default_factory=dict)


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
    classes: list[KnownClass] = field(default_factory=list)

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
