"""The changes that an import would make."""

import hashlib
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from screening.imports.rosters.planning.known import KnownClass, KnownStudent
from screening.imports.rosters.planning.matching import Question
from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.roster import Roster, Stay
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
    term: Stay = field(default_factory=Stay)
    # By email address: the days of teachers who join, and of those who stay with other days than before.
    stays: dict[str, Stay] = field(default_factory=dict)
    # All who are to teach it from a later day. None when that does not change.
    planned: list[tuple[str, Stay]] | None = None

    @classmethod
    def keeping(cls, known: KnownClass) -> "ClassChange":
        return cls(known.school, known.name, known, known.roster_id, term=known.term)

    @property
    def is_renamed(self) -> bool:
        return self.known is not None and self.known.name != self.name

    @property
    def changes_anything(self) -> bool:
        known = self.known
        if known is None or self.closed or self.teachers_joining or self.teachers_leaving:
            return True
        return (
            (self.name, self.roster_id, self.term[:2]) != (known.name, known.roster_id, known.term[:2])
            or self.planned is not None
            or any(stay.ends_on != known.held[email].ends_on for email, stay in self.stays.items())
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
    # As for a class's teachers.
    stays: dict[ClassChange, Stay] = field(default_factory=dict)
    planned: list[tuple[ClassChange, Stay]] | None = None
    # A parent's answer about screening, to be recorded.
    consent: bool | None = None
    # Of their parents.
    new_addresses: tuple[str, ...] = ()
    old_addresses: tuple[str, ...] = ()
    # The family's, where the roster now gives another. Empty for the school's usual one.
    language: str | None = None

    @property
    def changes_family(self) -> bool:
        return bool(self.new_addresses or self.old_addresses) or self.language is not None

    @property
    def changes_anything(self) -> bool:
        if not self.known or self.kind is not Kind.CHANGED or self.values or self.changes_family:
            return True
        held = self.known.held
        return (self.planned, self.consent) != (None, None) or any(
            each.known and stay.ends_on != held[each.known].ends_on for each, stay in self.stays.items()
        )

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
    `remarks.py` words a change's days, student number and consent, for the end of its line.
    """

    roster: Roster
    resulting_classes: list[ResultingClass] = field(default_factory=list)
    new_schools: list[str] = field(default_factory=list)
    new_staff: list[str] = field(default_factory=list)
    classes: list[ClassChange] = field(default_factory=list)
    students: list[StudentChange] = field(default_factory=list)
    # Changes only to the IDs of enrolments and terms, which are saved and not shown.
    relinked_classes: list[ClassChange] = field(default_factory=list)
    relinked_students: list[StudentChange] = field(default_factory=list)
    unchanged: int = 0
    # How many current students the file answers for, and how many of them it removes.
    covered: int = 0
    removed: int = 0
    questions: list[Question] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    teacher_notes: list[str] = field(default_factory=list)
    # Every parent's address in the file that is stored, or will be.
    parent_addresses: set[str] = field(default_factory=set)
    # Whether a yes in the file covers the use of answers in training.
    consent_to_training: bool = False
    # The positions in `students` of new ones whose parent's "no" is remembered.
    refused_before: set[int] = field(default_factory=set)
    # Stands for all that was stored when the plan was made.
    basis: int = 0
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
            who = change.known and change.known.pk, change.school, change.consent
            digest.update(repr((change.kind.value, who, change.values, classes)).encode())
            if change.changes_family:
                digest.update(repr((change.new_addresses, change.old_addresses, change.language)).encode())
            if change.stays or change.planned is not None:
                days = (*change.stays.items(), *(change.planned or ()))
                digest.update(repr([(each.name, *stay) for each, stay in days]).encode())
        return digest.hexdigest()
