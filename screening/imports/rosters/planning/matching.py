"""Deciding which stored student, if any, each row is about. What is doubtful becomes a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.likeness import (
    born_apart,
    is_someone_else,
    listed_classes,
    name_in_school,
    plain_name,
    resembles,
    traits,
)
from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.roster import Entry, Roster
from screening.schools.names import place_key
from spreadsheets import TableError

SAME, DIFFERENT = "same", "different"
MAX_NAMESAKES = 200
_MAX_COMPARED = 40


@dataclass(slots=True, eq=False)
class Subject:
    """One child: stored or new, with the rows that are about them."""

    key: str
    person: KnownStudent | Entry
    entries: list[Entry] = field(default_factory=list)
    # Mentioned by a row that cannot be used yet, so not to be called missing.
    spared: bool = False

    def class_keys(self) -> set[str]:
        stored = [each.name for each in self.person.classes] if isinstance(self.person, KnownStudent) else []
        return {*map(place_key, stored), *(key for entry in self.entries for key in listed_classes(entry))}


@dataclass
class Question:
    key: str
    entry: Entry
    candidates: list[Subject]
    # The row's ID is a stored student's, so "different" can only leave the row out.
    id_is_taken: bool
    answer: str = ""


@dataclass(frozen=True)
class Replies:
    """For each question a candidate's key or DIFFERENT; `others` is SAME or DIFFERENT for those left."""

    chosen: Mapping[str, str] = field(default_factory=dict)
    others: str = ""


class Matcher:
    def __init__(self, roster: Roster, students: Iterable[KnownStudent], replies: Replies) -> None:
        self.subjects = [Subject(f"student-{student.pk}", student) for student in students]
        self.questions: list[Question] = []
        self.problems: list[Problem] = []
        self._roster, self._replies = roster, replies
        self._by_id: dict[str, list[Subject]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Subject]] = defaultdict(list)
        for subject in self.subjects:
            self._by_name[name_in_school(subject.person)].append(subject)
            if subject.person.roster_id:
                self._by_id[subject.person.roster_id].append(subject)
        self._alike: dict[tuple[str, object], list[Subject]] | None = None

        with_ids: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        without: dict[tuple[object, ...], list[Entry]] = defaultdict(list)
        for entry in roster.entries:
            if entry.roster_id:
                with_ids[place_key(entry.school), entry.roster_id].append(entry)
            elif entry.invalid:
                _spare(self._by_name.get(name_in_school(entry), ()))
            else:
                without[
                    name_in_school(entry), entry.birth_date, listed_classes(entry), entry.has_left
                ].append(entry)
        # Certain matches go first, so that a student who is accounted for is not offered as a doubtful one.
        new_ids = self._match_ids(with_ids)
        doubtful = [entry for entries in without.values() for entry in self._match_names(entries)]
        for entries in new_ids:
            namesakes = self._by_name.get(name_in_school(entries[0]), ())
            free = [each for each in namesakes if not each.person.roster_id and not each.entries]
            self._ask_or_add(entries, [each for each in free if not born_apart(each.person, entries[0])])
        for entry in doubtful:
            self._match_doubtful(entry)

    def _match_ids(self, groups: dict[tuple[str, str], list[Entry]]) -> list[list[Entry]]:
        """Returns the rows whose ID is new. An ID is a school's own, unless the name moves with it."""
        staying = {key for key, entries in groups.items() if not all(entry.has_left for entry in entries)}
        new = []
        for (school, roster_id), entries in sorted(groups.items(), key=lambda group: group[0] not in staying):
            first, holders = entries[0], self._by_id.get(roster_id, [])
            found = [each for each in holders if not school or place_key(each.person.school) == school] or [
                each
                for each in holders
                if plain_name(each.person) == plain_name(first)
                and not born_apart(each.person, first)
                and (school, roster_id) in staying
                and (place_key(each.person.school), roster_id) not in staying
                and not each.entries
            ]
            if not self._usable(entries):
                _spare(found)
                _spare(each for entry in entries for each in self._by_name.get(name_in_school(entry), ()))
            elif len(found) > 1:
                self._refuse(first, f'Students in several schools have the ID "{roster_id}".', found)
            elif found and is_someone_else(found[0].person, first):
                self._ask_or_add(entries, found, id_is_taken=True)
            elif found:
                # A row that has them leave their old school gives way to one that has them at a new one.
                found[0].entries = found[0].entries or entries
            elif first.only_if_known and first.classes and not first.has_left:
                self._refuse(first, f'No student has the ID "{roster_id}". Import a full export first.', [])
            elif not first.only_if_known and (school, roster_id) in staying:
                new.append(entries)
        return new

    def _usable(self, entries: list[Entry]) -> bool:
        first = entries[0]
        if any(entry.invalid for entry in entries):
            return False
        for other in entries[1:]:
            if plain_name(other) != plain_name(first) or born_apart(other, first):
                message = f"{first.where} has the same ID with a different name or date of birth."
                self._refuse(other, f"{message} Neither row is used.", [])
                return False
        return True

    def _refuse(self, entry: Entry, message: str, concerned: Iterable[Subject]) -> None:
        self.problems.append(Problem(entry.where, message))
        _spare(concerned)

    def _match_names(self, twins: list[Entry]) -> list[Entry]:
        """`twins` agree in name, birth date and class. Returns those with no certain match."""
        fitting = self._fitting(twins[0])
        if not fitting or len(fitting) > len(twins):
            return twins
        for subject, entry in zip(fitting, twins, strict=False):
            subject.entries.append(entry)
        return twins[len(fitting) :]

    def _namesakes(self, entry: Entry) -> list[Subject]:
        namesakes = self._by_name.get(name_in_school(entry), [])
        if len(namesakes) > MAX_NAMESAKES:
            raise TableError(
                f"{entry.where}: more than {MAX_NAMESAKES} students in one school have this name and no ID. "
                "Check that the right column is used for names."
            )
        # Someone who has a row of their own, under their ID, is not this child.
        return [each for each in namesakes if not (each.entries and each.entries[0].roster_id)]

    def _fitting(self, entry: Entry) -> list[Subject]:
        """The namesakes who agree best with a row, if a birth date or a class bears the name out."""
        ranked: dict[tuple[bool, ...], list[Subject]] = defaultdict(list)
        wanted = listed_classes(entry)
        for subject in self._namesakes(entry):
            person, classes = subject.person, subject.class_keys()
            same_birth = person.birth_date == entry.birth_date
            in_class = classes.issuperset(wanted) if wanted else not classes
            active = not isinstance(person, KnownStudent) or person.is_active
            borne_out = (same_birth and entry.birth_date) or (active and (in_class or not wanted))
            if borne_out and not born_apart(person, entry):
                ranked[same_birth and bool(entry.birth_date), in_class, active, same_birth].append(subject)
        return ranked[max(ranked)] if ranked else []

    def _match_doubtful(self, entry: Entry) -> None:
        fitting = self._fitting(entry)
        repeats_are_one = (
            entry.birth_date or self._roster.has_contact_rows or not _has_row_like(fitting, entry)
        )
        if len(fitting) == 1 and repeats_are_one:
            fitting[0].entries.append(entry)
        elif not entry.has_left or fitting:
            classes = set(listed_classes(entry))
            candidates = [
                each
                for each in self._namesakes(entry)
                if not born_apart(each.person, entry)
                or (not each.entries and (not classes or classes & each.class_keys()))
            ]
            self._ask_or_add([entry], candidates or self._spelt_otherwise(entry))

    def _spelt_otherwise(self, entry: Entry) -> list[Subject]:
        """Stored students, so far unmatched, who share a birth date or class and have much the same name."""
        if self._alike is None:
            self._alike = defaultdict(list)
            for subject in self.subjects:
                if isinstance(subject.person, KnownStudent) and not subject.entries:
                    for trait in traits(subject.person, subject.class_keys()):
                        self._alike[place_key(subject.person.school), trait].append(subject)
        near = (
            subject
            for trait in traits(entry, listed_classes(entry))
            for subject in islice(self._alike.get((place_key(entry.school), trait), ()), _MAX_COMPARED)
        )
        return [each for each in dict.fromkeys(near) if not each.entries and resembles(each.person, entry)]

    def _ask_or_add(self, entries: list[Entry], candidates: list[Subject], id_is_taken: bool = False) -> None:
        first, answer = entries[0], DIFFERENT
        if candidates:
            by_key = {each.key: each for each in candidates}
            answer = self._replies.chosen.get(first.where) or self._replies.others
            if answer == SAME and len(candidates) == 1:
                answer = candidates[0].key
            if answer not in by_key and answer != DIFFERENT:
                answer = ""
            self.questions.append(Question(first.where, first, candidates, id_is_taken, answer))
            if answer in by_key:
                self._join(by_key[answer], entries)
                return
        if not answer or id_is_taken:
            _spare(candidates)
        elif not first.has_left:
            subject = Subject(f"new-{first.where}", first, entries)
            self.subjects.append(subject)
            if not first.roster_id:
                self._by_name[name_in_school(first)].append(subject)

    def _join(self, subject: Subject, entries: list[Entry]) -> None:
        if subject.entries and subject.entries[0].roster_id != entries[0].roster_id:
            self._refuse(entries[0], f"{subject.entries[0].where} is the same student, under another ID.", [])
            return
        subject.entries += entries
        namesakes = self._by_name[name_in_school(entries[0])]
        if subject not in namesakes:
            namesakes.append(subject)


def _spare(subjects: Iterable[Subject]) -> None:
    for subject in subjects:
        subject.spared = True


def _has_row_like(subjects: list[Subject], entry: Entry) -> bool:
    return any(
        listed_classes(row) == listed_classes(entry) for subject in subjects for row in subject.entries
    )
