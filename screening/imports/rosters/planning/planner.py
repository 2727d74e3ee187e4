"""Who is added, changed, moved or gone."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import replace

from screening.imports.rosters.planning.classes import ClassPlanner
from screening.imports.rosters.planning.consent import ConsentPlanner
from screening.imports.rosters.planning.enrolments import plan_days
from screening.imports.rosters.planning.families import FamilyPlanner
from screening.imports.rosters.planning.known import Known, KnownClass, KnownStudent
from screening.imports.rosters.planning.leaving import review_leaving_dates, unplaced_who_left
from screening.imports.rosters.planning.likeness import plain_name
from screening.imports.rosters.planning.matching import Matcher, Replies, Subject
from screening.imports.rosters.planning.numbers import under_stored_ids
from screening.imports.rosters.planning.plan import ClassChange, Kind, Plan, StudentChange
from screening.imports.rosters.planning.remarks import schedule_notes
from screening.imports.rosters.planning.result import resulting_classes
from screening.imports.rosters.planning.stays import is_ended
from screening.imports.rosters.planning.teachers import review_teachers
from screening.imports.rosters.reading.roster import Coverage, Entry, Roster, count_of
from screening.schools.names import place_key

_DETAILS = ("roster_id", "student_number", "given_name", "family_name", "birth_date", "sex", "year_group")


def make_plan(roster: Roster, known: Known, replies: Replies) -> Plan:
    return _Planner(roster, known, replies).plan


class _Planner:
    def __init__(self, roster: Roster, known: Known, replies: Replies) -> None:
        matcher = Matcher(under_stored_ids(roster, known.students), known.students, replies)
        self.roster, self.today_at = roster, known.today_at
        self.plan = plan = Plan(
            roster,
            questions=matcher.questions,
            problems=roster.problems + matcher.problems,
            notes=[*roster.notes],
        )
        self.schools = {place_key(entry.school) for entry in roster.entries if not entry.invalid}
        self.absence_counts = roster.coverage is not Coverage.NOTHING and not roster.has_unidentified_rows
        self.classes = ClassPlanner(roster, known, self.schools, self.absence_counts)
        self.consent = ConsentPlanner()
        self.families = FamilyPlanner(known, matcher.subjects)

        # A leaver who kept a reused ID would be taken for its new owner by a file that gives only IDs.
        self.ids_wanted = {each.id_held_by[1] for each in matcher.subjects if each.id_held_by}
        self.ids_given_up: set[Subject] = set()
        self.unplaced_leavers = self._unplaced_leavers(known, matcher.subjects)
        for subject in sorted(matcher.subjects, key=lambda each: each.id_held_by is not None):
            self._plan_student(subject)
        self.consent.conclude(plan)
        self.families.conclude(plan)
        review_leaving_dates(plan, known.erased_if_left_before)
        plan.teacher_notes = review_teachers(self.classes, known, plan.students)
        for each in self.classes.every:
            if each.changes_anything:
                plan.classes.append(each)
            elif each.stays or (each.known and each.term != each.known.term):
                plan.relinked_classes.append(each)
        plan.resulting_classes = resulting_classes(self.classes.listed, known.students, plan.students)
        used = [change.school for change in plan.students] + [change.school for change in plan.classes]
        stored = set(map(place_key, known.schools))
        plan.new_schools = list({place_key(n): n for n in used[::-1] if place_key(n) not in stored}.values())
        plan.new_schools.sort()
        current = [email for email, teacher in roster.teachers.items() if not teacher.has_left]
        plan.new_staff = [email for email in current if email not in known.staff]
        self._add_notes(known, current)
        plan.notes += schedule_notes(plan)

    def _plan_student(self, subject: Subject) -> None:
        stored = subject.person if isinstance(subject.person, KnownStudent) else None
        if subject.id_held_by and subject.id_held_by[1] in self.ids_given_up:
            subject.entries = [replace(each, roster_id=subject.id_held_by[0]) for each in subject.entries]
        present = [entry for entry in subject.entries if not entry.has_left]
        change: StudentChange | None
        if stored is None:
            change = self._added(present)
        elif present:
            change = self._updated(stored, present)
        elif subject.entries and stored.is_active and not subject.spared:
            change = self._left(stored, subject.entries)
        else:
            change = None if subject.spared or not stored.is_active else self._absent(stored)

        if stored and stored.is_active and (subject.entries or self._is_covered(stored)):
            self.plan.covered += 1
        change = change or StudentChange(Kind.CHANGED, stored, subject.person.school)
        has_left = stored and not present and (change.kind is Kind.GONE or not stored.is_active)
        if has_left and subject in self.ids_wanted:
            change.values["roster_id"] = ""
            self.ids_given_up.add(subject)
        change.consent = self.consent.to_record(stored, subject.entries)
        if not stored or stored.is_active or change.values:
            self.families.plan(change, present)
            says_all = self._says_all(present) if present else self._is_missed(subject)
            plan_days(change, present, self.classes, says_all and self.roster.has_days)
        if change.changes_anything:
            self.plan.students.append(change)
            left_classless = stored and not change.joins and 0 < len(stored.classes) == len(change.leaves)
            self.plan.removed += bool(change.kind is not Kind.CHANGED and (not present or left_classless))
        else:
            self.plan.unchanged += bool(present)
            if change.stays:
                self.plan.relinked_students.append(change)

    def _is_missed(self, subject: Subject) -> bool:
        return self.absence_counts and self.roster.lists_whole_classes and not subject.spared

    def _says_all(self, entries: list[Entry]) -> bool:
        return (
            self.roster.lists_whole_classes
            and self.roster.coverage is not Coverage.NOTHING
            and all(entry.classes is not None and not entry.keeps_classes for entry in entries)
        )

    def _added(self, entries: list[Entry]) -> StudentChange:
        values = _details(entries)
        if "given_name" not in values:
            values["given_name"] = values.pop("family_name")
        school = entries[0].school
        return StudentChange(Kind.ADDED, None, school, values, self._listed_classes(school, entries))

    def _listed_classes(self, school: str, entries: list[Entry]) -> list[ClassChange]:
        names = (name for entry in entries for name in entry.classes or ())
        return list(dict.fromkeys(self.classes.named(school, name) for name in names))

    def _updated(self, stored: KnownStudent, entries: list[Entry]) -> StudentChange | None:
        values = {name: value for name, value in _details(entries).items() if value != getattr(stored, name)}
        if entries[0].name == stored.name and not (self.roster.splits_names and entries[0].given_name):
            # Where a whole name divides is a guess, which must not undo what is stored.
            values.pop("given_name", None)
            values.pop("family_name", None)
        if not stored.is_active:
            if entries[0].only_if_known and not (entries[0].classes or entries[0].planned):
                return None
            values["is_active"] = True
        school = entries[0].school or stored.school
        wanted = self._listed_classes(school, entries)
        changes_school = place_key(school) != place_key(stored.school)
        staying_in = [] if changes_school else [c for c in stored.classes if not self.classes.is_closing(c)]
        held = {place_key(self.classes.name_of(each)) for each in staying_in}
        joins = [each for each in wanted if place_key(each.name) not in held]
        kept = self._kept_classes(stored, staying_in, wanted, entries)
        leaves = [each for each in stored.classes if each not in kept]
        if changes_school or joins or leaves:
            return StudentChange(Kind.MOVED, stored, school, values, joins, leaves)
        return StudentChange(Kind.CHANGED, stored, school, values) if values else None

    def _kept_classes(
        self, stored: KnownStudent, current: list[KnownClass], wanted: list[ClassChange], entries: list[Entry]
    ) -> list[KnownClass]:
        roster = self.roster
        names = {place_key(each.name) for each in wanted}
        ended = {place_key(name) for entry in entries for name in entry.classes_left}
        says_all = self._says_all(entries)
        # With one class on each side, the file's is the new one even if the old one is not in the file.
        replaces_any = roster.lists_main_classes and (
            roster.coverage is Coverage.SCHOOLS or len(current) == len(wanted) == 1
        )
        return [
            each
            for each in current
            if (key := place_key(self.classes.name_of(each))) in names
            or not (
                self._is_ended(stored, each, key in ended)
                or (says_all and (replaces_any or self.classes.is_listed(each)))
            )
        ]

    def _is_ended(self, stored: KnownStudent, each: KnownClass, is_said_to_end: bool = False) -> bool:
        later = (stay for place, stay in stored.planned if place is each)
        return is_ended(stored.held[each], later, self.classes.restated_at(each.school), is_said_to_end)

    def _left(self, stored: KnownStudent, entries: list[Entry]) -> StudentChange | None:
        """A row that says "dropped" beside a subject is about that class, if the student has others."""
        named = {place_key(name) for entry in entries for name in entry.classes or ()}
        dropped = [each for each in stored.classes if place_key(each.name) in named]
        if self.roster.lists_subjects and len(dropped) < len(stored.classes):
            return StudentChange(Kind.MOVED, stored, stored.school, leaves=dropped) if dropped else None
        days = [
            entry.left_on
            for entry in entries
            if entry.left_on and entry.left_on <= self.today_at(stored.school)
        ]
        return _gone(stored, max(days, default=None))

    def _unplaced_leavers(self, known: Known, subjects: list[Subject]) -> set[KnownStudent]:
        """After a new year has started, last year's leavers are in no class for a file to miss them from."""
        if self.roster.coverage is not Coverage.CLASSES or not self.absence_counts:
            return set()
        unplaced = [
            stored
            for each in subjects
            if isinstance(stored := each.person, KnownStudent)
            and stored.is_active
            and not (each.entries or each.spared or stored.classes or stored.planned)
            and place_key(stored.school) in self.schools
        ]
        return unplaced_who_left(self.roster, known, unplaced)

    def _is_covered(self, stored: KnownStudent) -> bool:
        if stored in self.unplaced_leavers:
            return True
        if self.roster.coverage is Coverage.SCHOOLS:
            return place_key(stored.school) in self.schools
        return self.roster.lists_whole_classes and any(map(self.classes.is_listed, stored.classes))

    def _absent(self, stored: KnownStudent) -> StudentChange | None:
        missed = self.absence_counts and self._is_covered(stored)
        leaves = [
            each
            for each in stored.classes
            if self.classes.is_closing(each)
            or self._is_ended(stored, each)
            or (missed and self.classes.is_listed(each))
        ]
        only_there = len(leaves) == len(stored.classes) and self.roster.lists_students
        if missed and (self.roster.coverage is Coverage.SCHOOLS or only_there):
            return _gone(stored)
        return StudentChange(Kind.MOVED, stored, stored.school, leaves=leaves) if leaves else None

    def _add_notes(self, known: Known, teachers: list[str]) -> None:
        notes = self.plan.notes
        if (
            self.roster.has_unidentified_rows
            and self.roster.coverage is not Coverage.NOTHING
            and known.students
        ):
            notes.append("Nobody is removed for being absent, because a row with an error could be theirs.")
        if former := sum(not known.staff.get(email, True) for email in teachers):
            notes.append(
                f"The file names {count_of(former, 'teacher')} who left the staff. A file does not bring "
                "anyone back: do that on the Staff page, then import it again."
            )
        gone = {_without_zeros(change.known) for change in self.plan.of_kind(Kind.GONE) if change.known}
        if gone and any(
            _without_zeros(e) in gone for e in self.roster.entries if e.roster_id and not e.has_left
        ):
            notes.append(
                "Some students would be removed and added again under an ID that differs only in leading "
                "zeros. A spreadsheet may have dropped the zeros: if so, export the file again."
            )


def _details(entries: Iterable[Entry]) -> dict[str, object]:
    values: dict[str, object] = {}
    for entry in entries:
        for name in _DETAILS:
            if value := getattr(entry, name):
                values.setdefault(name, value)
        if entry.new_id:
            values["roster_id"] = entry.new_id
    return values


def _gone(stored: KnownStudent, left_on: dt.date | None = None) -> StudentChange:
    values: dict[str, object] = {"left_on": left_on} if left_on else {}
    return StudentChange(Kind.GONE, stored, stored.school, values, leaves=stored.classes)


def _without_zeros(person: KnownStudent | Entry) -> tuple[str, str]:
    return person.roster_id.lstrip("0"), plain_name(person)
