"""Whether two records are of one child."""

from collections.abc import Callable
from typing import NamedTuple

from screening.schools.models import Student
from screening.schools.names import person_key


class Identity(NamedTuple):
    """Details are only ever compared, so they may be hashes. An unknown one is empty."""

    school_id: int | None
    roster_id: str
    name: str
    born: str

    @classmethod
    def of(cls, student: Student, disguise: Callable[[str], str] = str) -> "Identity":
        details = student.roster_id.casefold(), person_key(student.name), str(student.birth_date or "")
        return cls(student.school_id, *(each and disguise(each) for each in details))

    def is_same_child(self, other: "Identity") -> bool:
        """Two details agree. Within a school, an ID or a name is enough while no other detail differs."""
        same_id = _agree(self.roster_id, other.roster_id)
        same_name = _agree(self.name, other.name)
        same_birth = _agree(self.born, other.born)
        if [same_id, same_name, same_birth].count(True) >= 2:
            return True
        # Names are spelt in many ways, so a different one does not outweigh the school's own ID.
        return (
            self.school_id == other.school_id
            and bool(same_id or same_name)
            and False not in (same_id, same_birth)
        )


def _agree(one: str, other: str) -> bool | None:
    return one == other if one and other else None
