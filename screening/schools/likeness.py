"""Whether two records are of one child."""

from collections.abc import Callable
from typing import NamedTuple

from django.db.models import Q, QuerySet

from screening.models.privacy import MergedRecord
from screening.models.schools import Student
from screening.schools.names import person_key


class Identity(NamedTuple):
    """Details are only ever compared, so they may be hashes. An unknown one is empty."""

    school_id: int | None
    roster_id: str
    name: str
    born: str

    @classmethod
    def of(cls, student: Student | MergedRecord, disguise: Callable[[str], str] = str) -> "Identity":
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


def lookalikes(student: Student, among: QuerySet[Student]) -> list[Student]:
    """Records that may be of this child, for a person to judge.

    Namesakes at their school are included, and so is a student whose merged record had these details.
    """
    identity = Identity.of(student)
    near = Q(school=student.school_id)
    if student.birth_date:
        near |= Q(birth_date=student.birth_date)
    if student.roster_id:
        near |= Q(roster_id=student.roster_id)

    def is_alike(other: Student | MergedRecord) -> bool:
        theirs = Identity.of(other)
        is_namesake = (theirs.school_id, theirs.name) == (identity.school_id, identity.name)
        return is_namesake or identity.is_same_child(theirs)

    merged = {each.student_id for each in MergedRecord.objects.filter(near) if is_alike(each)}
    others = among.filter(near | Q(pk__in=merged)).exclude(pk=student.pk).order_by("pk")
    return [other for other in others if other.pk in merged or is_alike(other)]


def _agree(one: str, other: str) -> bool | None:
    return one == other if one and other else None
