"""Joining the rows of a bundle's files by their IDs."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

from screening.imports.rosters.reading.bundle_families import Guardians, read_languages
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.bundle_rows import (
    STUDENT,
    TEACHER,
    BundleRows,
    ClassRow,
    EnrolmentRow,
    Person,
    PersonKey,
    Role,
    span,
)
from screening.imports.rosters.reading.bundle_schools import MAX_CODE, MAX_TITLE, name_schools
from screening.imports.rosters.reading.bundle_teachers import addresses
from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.formats import Kind
from screening.imports.rosters.reading.roster import (
    ClassEntry,
    Coverage,
    Links,
    Options,
    Roster,
    Stay,
    Teacher,
)
from screening.schools.names import place_key
from spreadsheets import TableError

_Joined = list[tuple[ClassEntry, EnrolmentRow]]


def read_bundle(bundle: Bundle, options: Options, links: Links) -> Roster:
    return _Join(bundle, options, links).roster


class _Join:
    def __init__(self, bundle: Bundle, options: Options, links: Links) -> None:
        changes = {part.kind for part, _ in bundle.parts if part.file in bundle.deltas}
        whole = {part.kind for part, _ in bundle.parts} - changes
        self.lists_everyone = Kind.PEOPLE in whole and Kind.ROLES not in changes
        self.lists_every_role = Kind.ROLES not in changes
        # Two schools' systems can use the same IDs, so only a file of changes leans on earlier ones.
        self.links = links if changes else replace(links, teachers={}, terms={})
        self.today_at = cache(options.today_at)
        self.roster = roster = Roster(
            bundle.name,
            Coverage.SCHOOLS if self.lists_everyone else Coverage.CLASSES,
            account=bundle.account,
            lists_whole_classes=Kind.ENROLMENTS in whole,
            lists_every_class=Kind.CLASSES in whole,
            lists_students=self.lists_everyone,
            has_days=True,
        )
        self.rows = rows = BundleRows(bundle, options, self.links, roster.notes)
        roster.terms, roster.restated = rows.terms, rows.restated
        has_teachers = any(row.role == TEACHER for row in rows.enrolments)
        self.lists_teachers = roster.lists_whole_classes and has_teachers
        self.schools = name_schools(rows, options, links, roster, bool(changes))
        self.classes: dict[str, list[ClassEntry]] = defaultdict(list)
        self.joined: dict[PersonKey, _Joined] = defaultdict(list)
        self.used: set[PersonKey] = set()

        read_languages(rows)
        unread = list(bundle.unread)
        if links.stores_addresses:
            self.used |= Guardians(bundle, rows, self._is_over).used
            unread = [
                name for name in unread if not (bundle.relationships and name == bundle.relationships.name)
            ]
        self._add_classes()
        if not roster.lists_every_class:
            self._follow_changed_terms()
        self._add_teachers(bundle)
        for row in sorted(rows.enrolments, key=lambda each: not each.primary):
            self._enrol(row)
        # Each student's rows are let go as they are used.
        rows.enrolments.clear()
        for key, person in rows.people.items():
            self._add_student(key, person, self.joined.pop(key, []))
        if self.lists_everyone and not roster.entries:
            raise TableError("Nobody in the export has the role of student.")
        roster.has_unidentified_rows |= rows.has_unidentified_rows
        roster.problems[:0] = [problem for _, cells in bundle.parts for problem in cells.listed_problems()]
        self._account_for_files()
        if unread:
            roster.notes.append(f"Not read, as not needed or marked absent: {', '.join(unread[:20])}.")

    def _account_for_files(self) -> None:
        for file in self.rows.files:
            for index, row_id in enumerate(file.ids):
                if file.part.kind is Kind.SCHOOLS and row_id not in self.schools:
                    file.skip(index, "no students or classes")
                is_personal = file.part.kind in (Kind.PEOPLE, Kind.ROLES, Kind.DEMOGRAPHICS)
                if is_personal and (file.part.role, row_id) not in self.used:
                    file.skip(index, "neither student nor teacher with an address")
            self.roster.notes.append(file.summary())
            file.cells.note_blanked(self.roster.notes)

    def _add_classes(self) -> None:
        rows = []
        for row in self.rows.classes:
            if school := self.schools.get(row.school_id):
                row.removed |= bool(row.term and row.term.is_over(self.today_at(school)))
                rows.append(row)
            else:
                row.refuse("school", f'No school has the ID "{row.school_id}".')
                self.roster.has_unidentified_rows = True
        titles = Counter((row.school_id, place_key(row.title)) for row in rows if not row.removed)
        # A name that another class keeps is not free, whether or not that class is in this file.
        listed = {row.roster_id: row for row in self.rows.classes}

        def keeps(class_id: str, name: str) -> bool:
            if row := listed.get(class_id):
                return not row.removed and name.startswith(row.title[:MAX_TITLE])
            return not self.roster.lists_every_class

        taken = {
            (place_key(school), place_key(name))
            for class_id, places in self.links.classes.items()
            for school, name, _ in places
            if keeps(class_id, name)
        }
        for row in rows:
            school = self.schools[row.school_id]
            if not any(each.school == school for each in self.classes[row.roster_id]):
                self._add_class(row, school, titles[row.school_id, place_key(row.title)] > 1, taken)

    def _add_class(self, row: ClassRow, school: str, shared: bool, taken: set[tuple[str, str]]) -> None:
        """Exports and class lists know a class by its name, so each gets one that is its own."""
        linked = self.links.classes.get(row.roster_id, ())
        former = next((name for place, name, _ in linked if place_key(place) == place_key(school)), "")
        marks = [mark[:MAX_CODE] for mark in (row.code, row.roster_id) if mark]
        choices = [row.title, *(f"{row.title[:MAX_TITLE]} ({mark})" for mark in marks)]
        if row.removed or former in choices:
            name = former
        else:
            free = (each for each in choices[shared:] if (place_key(school), place_key(each)) not in taken)
            name = next(free, choices[-1])
            taken.add((place_key(school), place_key(name)))
        entry = ClassEntry(
            school, name, row.roster_id, former, row.removed, term=self._still_due(row.term, school)
        )
        if self.lists_teachers:
            entry.teachers = []
        self.classes[row.roster_id].append(entry)
        if name:
            self.roster.classes.append(entry)
        else:
            row.skip("over or removed")

    def _still_due(self, term: Stay | None, school: str) -> Stay | None:
        return term._replace(starts_on=None) if term and not term.is_to_come(self.today_at(school)) else term

    def _follow_changed_terms(self) -> None:
        """A file of changes may give a term new days without listing its classes."""
        for class_id, places in self.links.classes.items():
            term_ids = places[0][2].split(",")
            is_meant = len(places) == 1 and not self.rows.terms.keys().isdisjoint(term_ids)
            if is_meant and not self.classes[class_id] and (term := self.rows.term_of(term_ids)):
                (entry,) = self._classes_with_id(class_id)
                entry.term = self._still_due(term, entry.school)
                entry.closed = term.is_over(self.today_at(entry.school))

    def _classes_with_id(self, class_id: str) -> list[ClassEntry]:
        if not self.classes[class_id] and not self.roster.lists_every_class:
            for school, name, _ in self.links.classes.get(class_id, ()):
                self.classes[class_id].append(ClassEntry(school, name, class_id))
                self.roster.classes.append(self.classes[class_id][-1])
        return self.classes[class_id]

    def _add_teachers(self, bundle: Bundle) -> None:
        enrolled = {row.person for row in self.rows.enrolments if row.role == TEACHER}
        people = {
            key: person
            for key, person in self.rows.people.items()
            if key in enrolled or person.held(TEACHER) or key[1] in self.links.teachers
        }
        self.addresses = addresses(people, bundle)
        without_email = 0
        for key, person in people.items():
            entry, held = person.entry, person.held(TEACHER)
            linked = "" if person.roles and not held else self.links.teachers.get(entry.roster_id, "")
            if entry.invalid or not (held or linked):
                continue
            has_left = entry.has_left or self._has_ended_all(held)
            if email := self.addresses[key] or linked:
                self.roster.teachers[email] = Teacher(entry.name[:200], entry.roster_id, has_left)
                self.used.add(key)
            else:
                without_email += not has_left
        self.roster.note_teachers_without_email(without_email)

    def _is_over(self, role: Role) -> bool:
        return role.removed or role.days.is_over(self.today_at(self.schools.get(role.school_id, "")))

    def _has_ended_all(self, roles: list[Role]) -> bool:
        """In a file of changes, the end of a secondary role says nothing about the primary one."""
        decisive = self.lists_every_role or any(role.primary is not False for role in roles)
        return bool(roles) and decisive and all(map(self._is_over, roles))

    def _days(self, row: EnrolmentRow, school: str, person: Person | None) -> Stay | None:
        """An enrolment's days, within those of the person's role at that school. None if it is over."""
        today, stay = self.today_at(school), Stay(*row.days[:2], row.roster_id)
        held = person.held(row.role or STUDENT) if person else []
        if roles := [each for each in held if self.schools.get(each.school_id) == school]:
            running = [each.days for each in roles if not each.removed]
            if not running:
                return None
            within = running[0] if len(running) == 1 else span(running)
            stay = stay.until(within.ends_on)
            if within.is_to_come(max(today, stay.starts_on or today)):
                stay = stay._replace(starts_on=within.starts_on)
        return None if row.removed or stay.is_over(today) else stay

    def _enrol(self, row: EnrolmentRow) -> None:
        found, person = self._classes_with_id(row.class_id), self.rows.people.get(row.person)
        if len(found) > 1:
            found = [each for each in found if each.school == self.schools.get(row.school_id)]
        is_stranger = self.lists_everyone and not (person and person.described)
        if not found or is_stranger:
            if row.removed or row.days.is_over(self.today_at(self.schools.get(row.school_id, ""))):
                row.skip("over or removed")
                return
            if found:
                key = "id" if row.file.part.kind is Kind.ENROLMENTS else ""
                row.refuse(key, f'Nobody has the ID "{row.person_id}".')
            else:
                row.refuse("class", f'No class has the ID "{row.class_id}".')
            # A row with an error changes nothing.
            self.roster.restated.discard(row.roster_id)
            if person:
                person.entry.keeps_classes = True
        elif found[0].closed:
            row.skip("in a class that is over")
        elif row.role == TEACHER:
            self._teach(row, found[0], person)
        elif person and person.roles and not person.held(STUDENT):
            row.skip("not a student's")
        else:
            person = self.rows.person(row.person, row.file, row.index)
            person.entry.invalid |= row.index in row.file.cells.problems
            self.joined[row.person].append((found[0], row))

    def _teach(self, row: EnrolmentRow, school_class: ClassEntry, person: Person | None) -> None:
        email = self.addresses.get(row.person) or self.links.teachers.get(row.person_id, "")
        is_student = person and person.held(STUDENT) and not person.held(TEACHER)
        if is_student or not email:
            if row.file.part.kind is Kind.ENROLMENTS:
                row.skip("a student as teacher" if is_student else "a teacher with no address")
            return
        stay = self._days(row, school_class.school, person)
        teacher = self.roster.teachers.get(email)
        if stay is None or (person and person.entry.has_left) or (teacher and teacher.has_left):
            school_class.teachers_left.append(email)
            return
        self.roster.teachers.setdefault(email, Teacher(person.entry.name if person else "", row.person_id))
        self.used.add(row.person)
        if stay.is_to_come(self.today_at(school_class.school)):
            school_class.planned.append((email, stay))
        else:
            school_class.teachers = [*(school_class.teachers or ()), email]
            school_class.stays[email] = _longer(stay, school_class.stays.get(email))

    def _add_student(self, key: PersonKey, person: Person, joined: _Joined) -> None:
        entry, held = person.entry, person.held(STUDENT)
        # In a full export, someone with no role at all is a parent.
        if not (held or joined) and (person.roles or self.lists_everyone):
            return
        self.used.add(key)
        stays = [(each, row, self._days(row, each.school, person)) for each, row in joined]
        attended = [each.school for each, _, stay in stays if stay]
        if not self.lists_every_role:
            held = [role for role in held if role.primary is not False]
        home = self._home(person, held, attended)
        entry.only_if_known = not (person.described and (held or joined))
        ends_on = span([role.days for role in held if not role.removed]).ends_on
        if self._has_ended_all(held):
            entry.has_left, entry.left_on = True, ends_on
        elif ends_on and not entry.has_left:
            entry.left_on = ends_on - dt.timedelta(1)
        entry.year_group = (home and home.year_group) or entry.year_group
        entry.school = self.schools[home.school_id] if home else "".join(attended[:1])
        if not (entry.school or entry.only_if_known or entry.has_left or entry.invalid):
            self.roster.problems.append(Problem(entry.where, "This student's school is not in the export."))
            entry.invalid = True
        entry.school = entry.school or "".join(each.school for each, _ in joined[:1])

        running: dict[str, Stay] = {}
        ended, today = [], self.today_at(entry.school)
        for school_class, row, stay in stays:
            if school_class.school != entry.school:
                row.skip("outside the student's own school")
            elif stay is None:
                ended.append(school_class.name)
            elif stay.is_to_come(today):
                entry.planned += ((school_class.name, stay),)
            else:
                running[school_class.name] = _longer(stay, running.get(school_class.name))
        entry.stays = running
        entry.classes = tuple(running) if running or self.roster.lists_whole_classes else None
        entry.classes_left = tuple(name for name in ended if name not in running)
        self.roster.entries.append(entry)

    def _home(self, person: Person, held: list[Role], attended: list[str]) -> Role | None:
        """The role at the school that keeps their record: a running one, and of those the primary."""

        def rank(role: Role) -> tuple[bool, ...]:
            school = self.schools[role.school_id]
            return (
                self._is_over(role),
                role.days.is_to_come(self.today_at(school)),
                role.school_id != person.primary_school_id,
                not role.primary,
                school not in attended,
            )

        roles = [role for role in held if role.school_id in self.schools]
        return roles[0] if len(roles) == 1 else min(roles, key=rank, default=None)


def _longer(stay: Stay, other: Stay | None) -> Stay:
    return other if other and (other.ends_on or dt.date.max) >= (stay.ends_on or dt.date.max) else stay
