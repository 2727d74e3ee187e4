"""The changes that an import would make."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from screening.imports.rosters.planning.known import KnownClass, KnownStudent
from screening.imports.rosters.planning.matching import Question
from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.roster import Roster
from screening.schools.names import place_key

# A removal has to be confirmed from this many students, from this share of those covered, or for all.
MASS_NUMBER = 50
MASS_SHARE = 0.2
MASS_SHARE_FROM = 3


class Kind(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    MOVED = "moved"
    GONE = "gone"


@dataclass(slots=True, eq=False)
class ClassChange:
    school: str
    name: str
    known: KnownClass | None = None
    roster_id: str = ""
    closed: bool = False
    teachers_joining: list[str] = field(default_factory=list)
    teachers_leaving: list[str] = field(default_factory=list)

    @property
    def is_renamed(self) -> bool:
        return self.known is not None and self.known.name != self.name

    @property
    def changes_anything(self) -> bool:
        relinked = self.known is None or self.roster_id != self.known.roster_id
        return bool(
            relinked or self.is_renamed or self.closed or self.teachers_joining or self.teachers_leaving
        )


@dataclass(slots=True)
class StudentChange:
    kind: Kind
    known: KnownStudent | None
    school: str
    # New values, by the name of the student's field.
    values: dict[str, object] = field(default_factory=dict)
    joins: list[ClassChange] = field(default_factory=list)
    leaves: list[KnownClass] = field(default_factory=list)

    @property
    def changes_school(self) -> bool:
        return self.known is not None and place_key(self.known.school) != place_key(self.school)


class ResultingClass(NamedTuple):
    """A class that the file lists, as it will be once the plan is applied."""

    school: str
    name: str
    size: int
    # Those of its students that are known, lowest first.
    year_groups: tuple[str, ...]
    is_new: bool


@dataclass
class Plan:
    """For a preview: `roster.account` has the questions about the file, and `questions` the doubtful matches.

    Nothing is applied unless `is_settled`. `resulting_classes` is in order of school and name.
    """

    roster: Roster
    resulting_classes: list[ResultingClass] = field(default_factory=list)
    new_schools: list[str] = field(default_factory=list)
    new_staff: list[str] = field(default_factory=list)
    classes: list[ClassChange] = field(default_factory=list)
    students: list[StudentChange] = field(default_factory=list)
    unchanged: int = 0
    # How many current students the file answers for, and how many of them it removes.
    covered: int = 0
    removed: int = 0
    questions: list[Question] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    teacher_notes: list[str] = field(default_factory=list)
    applied: bool = False
    # Once applied: how many new students were erased before, and have their parent's "no" back.
    refusals_restored: int = 0

    def of_kind(self, kind: Kind) -> list[StudentChange]:
        return [change for change in self.students if change.kind is kind]

    @property
    def counts(self) -> list[tuple[str, int]]:
        return [
            *((f"Students {kind}", len(self.of_kind(kind))) for kind in Kind),
            ("Unchanged", self.unchanged),
        ]

    @property
    def unanswered(self) -> list[Question]:
        return [question for question in self.questions if not question.answer]

    @property
    def is_settled(self) -> bool:
        return not self.unanswered and not self.roster.account.unanswered

    @property
    def is_mass_removal(self) -> bool:
        large_share = self.removed >= MASS_SHARE_FROM and self.removed > MASS_SHARE * self.covered
        return large_share or self.removed == self.covered > 1 or self.removed >= MASS_NUMBER

    @property
    def changes_anything(self) -> bool:
        return bool(self.new_schools or self.new_staff or self.classes or self.students)

    @cached_property
    def fingerprint(self) -> str:
        """Equal only for the same changes and answers, so that what is applied is what was shown.

        Confirming what was assumed changes nothing, and nor does an answer to what was not asked.
        """
        account = self.roster.account
        answers = {
            key: answer for key, answer in account.answers.items() if key.startswith("row:") and answer
        }
        answers |= {key: account.answer_to(question) or "" for key, question in account.asked.items()}
        whole = sorted(answers.items()), self.new_schools, self.new_staff, self.classes
        digest = hashlib.sha256(repr(whole).encode())
        for change in self.students:
            classes = [each.name for each in change.joins], [each.pk for each in change.leaves]
            who = change.known and change.known.pk
            digest.update(repr((change.kind, who, change.school, change.values, classes)).encode())
        return digest.hexdigest()
