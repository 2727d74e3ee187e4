"""Deciding which stored student, if any, each row is about. What is doubtful becomes a question."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations, islice

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.likeness import (
    are_one_child,
    are_two_children,
    born_apart,
    born_together,
    contradict,
    has_changed,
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

# How well a row agrees with a student. Greater is better.
Rank = tuple[bool, ...]


@dataclass(slots=True, eq=False)
class Subject:
    """One child: stored or new, with the rows that are about them."""

    key: str
    person: KnownStudent | Entry
    entries: list[Entry] = field(default_factory=list)
    # Mentioned by a row that cannot be used yet, so not to be called missing.
    spared: bool = False
    # The ID in their rows, and the student who has it now.
    id_held_by: "tuple[str, Subject] | None" = None

    def class_keys(self) -> set[str]:
        stored = [each.name for each in self.person.classes] if isinstance(self.person, KnownStudent) else []
        return {*map(place_key, stored), *(key for entry in self.entries for key in listed_classes(entry))}


@dataclass
class Question:
    key: str
    entry: Entry
    candidates: list[Subject]
    # The row's ID is a stored student's, so a different child is added without it.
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
        self._replies = replies
        self._by_id: dict[str, list[Subject]] = defaultdict(list)
        self._by_name: dict[tuple[str, str], list[Subject]] = defaultdict(list)
        for subject in self.subjects:
            self._by_name[name_in_school(subject.person)].append(subject)
            if subject.person.roster_id:
                self._by_id[subject.person.roster_id].append(subject)
        self._alike: dict[tuple[str, object], list[Subject]] | None = None
        # For the ID of each row that may be another child's, the student who has that ID now.
        self._holders: dict[tuple[str, str], Subject] = {}

        with_ids: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        without: dict[tuple[object, ...], list[Entry]] = defaultdict(list)
        for entry in roster.entries:
            if entry.roster_id:
                with_ids[_id_in_school(entry)].append(entry)
            elif entry.invalid:
                _spare(self._by_name.get(name_in_school(entry), ()))
            else:
                described = entry.birth_date, entry.sex, listed_classes(entry), entry.has_left
                without[name_in_school(entry), described].append(entry)
        # Certain matches go first, so that a student who is accounted for is not offered as a doubtful one.
        unsettled = self._match_ids(with_ids)
        doubtful = self._match_names(without.values())
        self._match_unsettled_ids(unsettled)
        for entry in sorted(doubtful, key=lambda each: (not each.has_left, not each.birth_date)):
            self._match_doubtful(entry)
        self._drop_taken_ids()

    def _match_ids(self, groups: dict[tuple[str, str], list[Entry]]) -> list[list[Entry]]:
        """Returns the rows left unsettled. An ID is a school's own, unless the name moves with it."""
        staying = {key for key, entries in groups.items() if not all(entry.has_left for entry in entries)}
        unsettled = []
        for (school, roster_id), entries in sorted(groups.items(), key=lambda group: group[0] not in staying):
            first, holders = entries[0], self._by_id.get(roster_id, [])
            found = [each for each in holders if not school or place_key(each.person.school) == school] or [
                each
                for each in holders
                if plain_name(each.person) == plain_name(first)
                and not contradict(each.person, first)
                and (school, roster_id) in staying
                and (place_key(each.person.school), roster_id) not in staying
                and not each.entries
            ]
            if not self._usable(entries):
                _spare(found)
                _spare(each for entry in entries for each in self._by_name.get(name_in_school(entry), ()))
            elif len(found) > 1:
                self._refuse(first, f'Students in several schools have the ID "{roster_id}".', found)
            elif found and self._may_be_another(found[0], first):
                self._holders[school, roster_id] = found[0]
                unsettled.append(entries)
            elif found:
                # A row that has them leave their old school gives way to one that has them at a new one.
                found[0].entries = found[0].entries or entries
            elif first.only_if_known and first.classes and not first.has_left:
                self._refuse(first, f'No student has the ID "{roster_id}". Import a full export first.', [])
            elif not first.only_if_known and (school, roster_id) in staying:
                unsettled.append(entries)
        return unsettled

    def _may_be_another(self, holder: Subject, entry: Entry) -> bool:
        stored = holder.person
        assert isinstance(stored, KnownStudent)
        if has_changed(stored, entry):
            return True
        # Twins called Ana and Anaya: a small change of name is no proof if it is the other's name.
        namesakes = self._by_name.get(name_in_school(entry), ()) if stored.name != entry.name else ()
        return holder not in namesakes and any(not contradict(each.person, entry) for each in namesakes)

    def _match_unsettled_ids(self, groups: list[list[Entry]]) -> None:
        """A student's name under another ID counts for more than their ID beside another name."""
        displaced = set(self._holders.values())
        unnamed = []
        for entries in groups:
            first = entries[0]
            holder = self._holders.get(_id_in_school(first))
            namesakes = [
                each
                for each in (self._by_name.get(name_in_school(first), ()) if self._by_name else ())
                if not each.entries
                and not born_apart(each.person, first)
                and (not each.person.roster_id or each in displaced or _is_borne_out(each, first))
            ]
            # An earlier import may have added them without this ID, which was taken.
            added = [
                each
                for each in (namesakes if holder else ())
                if not each.person.roster_id
                and _is_borne_out(each, first)
                and not contradict(each.person, first)
            ]
            if len(added) == 1:
                added[0].entries += entries
            elif namesakes or not holder:
                self._ask_or_add(entries, namesakes)
            else:
                unnamed.append((entries, holder))
        for entries, holder in unnamed:
            self._ask_or_add(entries, [] if holder.entries else [holder], id_is_taken=True)

    def _drop_taken_ids(self) -> None:
        """A student keeps their ID unless the file gives them another, and then nobody else can have it."""
        claims = {
            subject: holder
            for subject in (self.subjects if self._holders else ())
            if subject.entries and (holder := self._holders.get(_id_in_school(subject.entries[0])))
            if holder is not subject
        }
        while blocked := [subject for subject, holder in claims.items() if not _gets_an_id(holder)]:
            for subject in blocked:
                subject.id_held_by = subject.entries[0].roster_id, claims.pop(subject)
                subject.entries = [replace(entry, roster_id="") for entry in subject.entries]

    def _usable(self, entries: list[Entry]) -> bool:
        if any(entry.invalid for entry in entries):
            return False
        if len(entries) == 1:
            return True
        ways = {(plain_name(each), each.birth_date, each.sex): each for each in reversed(entries)}
        for other, one in combinations(ways.values(), 2):
            if plain_name(one) != plain_name(other) or contradict(one, other):
                message = f"{one.where} has the same ID with a different name, sex or date of birth."
                self._refuse(other, f"{message} Neither row is used.", [])
                return False
        return True

    def _refuse(self, entry: Entry, message: str, concerned: Iterable[Subject]) -> None:
        self.problems.append(Problem(entry.where, message))
        _spare(concerned)

    def _match_names(self, groups: Iterable[list[Entry]]) -> list[Entry]:
        """A group's rows agree in name, birth date, sex and class. Returns those with no certain match."""
        doubtful = []
        claims: dict[Subject, list[tuple[Rank, Entry]]] = defaultdict(list)
        for alike in groups:
            rank, fitting = self._fitting(alike[0])
            # Which namesake gets which row matters only if the rows say different things.
            if len(fitting) > len(alike) or len({(each.consent, each.left_on) for each in alike}) > 1:
                fitting = []
            for subject, entry in zip(fitting, alike, strict=False):
                claims[subject].append((rank, entry))
            doubtful += alike[len(fitting) :]
        for subject, rivals in claims.items():
            best = max(rank for rank, _ in rivals)
            rows = [entry for rank, entry in rivals if rank == best]
            if all(_are_enrolments(one, other) for one, other in combinations(rows, 2)):
                subject.entries += rows
                rivals = [rival for rival in rivals if rival[0] != best]
            doubtful += [entry for _, entry in rivals]
        return doubtful

    def _namesakes(self, entry: Entry) -> list[Subject]:
        namesakes = self._by_name.get(name_in_school(entry), [])
        if len(namesakes) > MAX_NAMESAKES:
            raise TableError(
                f"{entry.where}: more than {MAX_NAMESAKES} students in one school have this name and no ID. "
                "Check that the right column is used for names."
            )
        # Someone who has a row of their own, under their ID, is not this child.
        return [each for each in namesakes if not (each.entries and each.entries[0].roster_id)]

    def _fitting(self, entry: Entry) -> tuple[Rank, list[Subject]]:
        """The namesakes who agree best with a row, if a birth date or a class bears the name out."""
        ranked: dict[Rank, list[Subject]] = defaultdict(list)
        wanted = listed_classes(entry)
        for subject in self._namesakes(entry):
            person, classes = subject.person, subject.class_keys()
            same_birth = born_together(person, entry)
            in_class = classes.issuperset(wanted) if wanted else not classes
            active = isinstance(person, KnownStudent) and person.is_active
            if (same_birth or (active and (in_class or not wanted))) and not contradict(person, entry):
                agreeing = person.birth_date == entry.birth_date, person.sex == entry.sex
                ranked[same_birth, in_class, active, *agreeing].append(subject)
        return max(ranked.items(), default=((), []))

    def _match_doubtful(self, entry: Entry) -> None:
        classes = set(listed_classes(entry))
        candidates = [
            each
            for each in self._namesakes(entry)
            if not any(are_two_children(row, entry) for row in each.entries)
            and (
                not born_apart(each.person, entry)
                or (not each.entries and (not classes or classes & each.class_keys()))
            )
        ]
        certain = [each for each in candidates if any(are_one_child(row, entry) for row in each.entries)]
        if len(certain) == 1:
            certain[0].entries.append(entry)
        elif not entry.has_left:
            self._ask_or_add([entry], candidates or self._spelt_otherwise(entry))
        elif self._fitting(entry)[1]:
            self._ask_or_add([entry], candidates)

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
        if not answer:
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


def _id_in_school(entry: Entry) -> tuple[str, str]:
    return place_key(entry.school), entry.roster_id


def _gets_an_id(subject: Subject) -> bool:
    return any(entry.roster_id and not entry.has_left for entry in subject.entries)


def _is_borne_out(namesake: Subject, entry: Entry) -> bool:
    """By a birth date, a class, or an ID that has only gained or lost its leading zeros."""
    stored = namesake.person
    return (
        born_together(stored, entry)
        or not namesake.class_keys().isdisjoint(listed_classes(entry))
        or (entry.classes is None and isinstance(stored, KnownStudent) and stored.is_active)
        or stored.roster_id.lstrip("0") == entry.roster_id.lstrip("0")
    )


def _are_enrolments(one: Entry, other: Entry) -> bool:
    """Whether two rows that fit one student equally well can both be theirs."""
    return listed_classes(one) != listed_classes(other) and not are_two_children(one, other)
