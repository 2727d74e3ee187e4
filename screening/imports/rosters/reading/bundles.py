"""Joining the rows of a bundle's files by their IDs."""

from collections import Counter, defaultdict
from dataclasses import replace

from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.bundle_rows import (
    STUDENT,
    TEACHER,
    BundleRows,
    ClassRow,
    EnrolmentRow,
    Person,
    PersonKey,
)
from screening.imports.rosters.reading.cells import Problem
from screening.imports.rosters.reading.formats import Kind
from screening.imports.rosters.reading.people import settle_schools
from screening.imports.rosters.reading.roster import (
    ClassEntry,
    Coverage,
    Links,
    Options,
    Roster,
    Teacher,
    count_of,
)
from screening.schools.names import place_key
from spreadsheets import TableError

_MAX_TITLE, _MAX_CODE = 140, 55


def read_bundle(bundle: Bundle, options: Options, links: Links) -> Roster:
    return _Join(bundle, options, links).roster


class _Join:
    def __init__(self, bundle: Bundle, options: Options, links: Links) -> None:
        changes = {part.kind for part, _ in bundle.parts if part.file in bundle.deltas}
        whole = {part.kind for part, _ in bundle.parts} - changes
        self.lists_everyone = Kind.PEOPLE in whole and Kind.ROLES not in changes
        # Two schools' systems can use the same IDs, so only a file of changes leans on earlier ones.
        self.links = links if changes else replace(links, schools={}, teachers={})
        self.roster = roster = Roster(
            bundle.name,
            Coverage.SCHOOLS if self.lists_everyone else Coverage.CLASSES,
            lists_whole_classes=Kind.ENROLMENTS in whole,
            lists_every_class=Kind.CLASSES in whole,
            lists_students=self.lists_everyone,
        )
        self.rows = BundleRows(bundle, options, self.links, roster.notes)
        has_teachers = any(row.role == TEACHER for row in self.rows.enrolments)
        self.lists_teachers = roster.lists_whole_classes and has_teachers
        self.schools = self._school_names(options)
        self.classes: dict[str, list[ClassEntry]] = defaultdict(list)
        self.joined: dict[PersonKey, list[tuple[ClassEntry, bool]]] = defaultdict(list)
        self.skipped: Counter[str] = Counter()

        self._add_classes()
        self._add_teachers()
        for row in sorted(self.rows.enrolments, key=lambda each: not each.primary):
            self._enrol(row)
        for key, person in self.rows.people.items():
            self._add_student(person, self.joined.get(key, []))
        if self.lists_everyone and not roster.entries:
            raise TableError("Nobody in the export has the role of student.")
        roster.has_unidentified_rows |= self.rows.has_unidentified_rows
        roster.problems[:0] = [problem for _, cells in bundle.parts for problem in cells.listed_problems()]
        roster.notes += [f"Skipped {count_of(n, 'enrolment')} {why}." for why, n in self.skipped.items()]

    def _school_names(self, options: Options) -> dict[str, str]:
        """Only the organisations that have students or classes are schools; a district is not."""
        rows = self.rows
        used = {row.school_id for row in rows.classes}
        used.update(org for person in rows.people.values() for org in person.roles.get(STUDENT, ()))
        namesakes = Counter(place_key(rows.schools[org]) for org in used if org in rows.schools)
        names = {
            org: f"{name[:_MAX_TITLE]} ({org[:_MAX_CODE]})" if namesakes[place_key(name)] > 1 else name
            for org, name in rows.schools.items()
            if org in used
        }
        if options.school and names:
            chosen = settle_schools(names.values(), options, self.links, self.roster.notes)
            names = {org: chosen[name] for org, name in names.items()}
        self.roster.school_ids = {name: org for org, name in names.items()}
        return self.links.schools | names

    def _add_classes(self) -> None:
        titles = Counter((row.school_id, place_key(row.title)) for row in self.rows.classes if not row.closed)
        # A name that another class keeps is not free, whether or not that class is in this file.
        listed = {row.roster_id for row in self.rows.classes}
        taken = {
            (place_key(school), place_key(name)): class_id
            for class_id, places in self.links.classes.items()
            if class_id in listed or not self.roster.lists_every_class
            for school, name in places
        }
        for row in self.rows.classes:
            if school := self.schools.get(row.school_id):
                if not any(each.school == school for each in self.classes[row.roster_id]):
                    self._add_class(row, school, titles[row.school_id, place_key(row.title)] > 1, taken)
            else:
                row.refuse("school", f'No school has the ID "{row.school_id}".')
                self.roster.has_unidentified_rows = True

    def _add_class(self, row: ClassRow, school: str, shared: bool, taken: dict[tuple[str, str], str]) -> None:
        """Exports and class lists know a class by its name, so each gets one that is its own."""
        linked = self.links.classes.get(row.roster_id, ())
        former = next((name for place, name in linked if place_key(place) == place_key(school)), "")
        marks = [mark[:_MAX_CODE] for mark in (row.code, row.roster_id) if mark]
        choices = [row.title, *(f"{row.title[:_MAX_TITLE]} ({mark})" for mark in marks)]
        if row.closed or former in choices:
            name = former
        else:
            free = (each for each in choices[shared:] if (place_key(school), place_key(each)) not in taken)
            name = next(free, choices[-1])
            taken[place_key(school), place_key(name)] = row.roster_id
        entry = ClassEntry(school, name, row.roster_id, former, row.closed)
        if self.lists_teachers:
            entry.teachers = []
        self.classes[row.roster_id].append(entry)
        if name:
            self.roster.classes.append(entry)

    def _add_teachers(self) -> None:
        without_email = 0
        for person in self.rows.people.values():
            entry, held = person.entry, person.roles.get(TEACHER)
            linked = "" if person.roles and not held else self.links.teachers.get(entry.roster_id, "")
            if entry.invalid or not (held or linked):
                continue
            has_left = entry.has_left or bool(held and all(held.values()))
            if email := person.email or linked:
                self.roster.teachers[email] = Teacher(entry.name[:200], entry.roster_id, has_left)
            else:
                without_email += not has_left
        self.roster.note_teachers_without_email(without_email)

    def _find_class(self, row: EnrolmentRow) -> ClassEntry | None:
        if not self.classes[row.class_id] and not self.roster.lists_every_class:
            for school, name in self.links.classes.get(row.class_id, ()):
                self.classes[row.class_id].append(ClassEntry(school, name, row.class_id))
                self.roster.classes.append(self.classes[row.class_id][-1])
        found = self.classes[row.class_id]
        if len(found) > 1:
            found = [each for each in found if each.school == self.schools.get(row.school_id)]
        return found[0] if found else None

    def _enrol(self, row: EnrolmentRow) -> None:
        school_class, person = self._find_class(row), self.rows.people.get(row.person)
        if row.ended and (school_class is None or (person is None and self.lists_everyone)):
            return
        if school_class is None or (self.lists_everyone and not (person and person.described)):
            if school_class is None:
                row.refuse("class", f'No class has the ID "{row.class_id}".')
            else:
                row.refuse(
                    "id" if "class" in row.cells.columns else "", f'Nobody has the ID "{row.person[1]}".'
                )
            if person:
                person.entry.keeps_classes = True
        elif school_class.closed:
            return
        elif row.role == TEACHER:
            self._teach(row, school_class, person)
        elif person and person.roles and STUDENT not in person.roles:
            self.skipped["of people who are not students"] += 1
        else:
            person = self.rows.person(row.person, row.cells, row.index)
            person.roles.setdefault(STUDENT, {})
            person.entry.invalid |= row.index in row.cells.problems
            self.joined[row.person].append((school_class, row.ended))

    def _teach(self, row: EnrolmentRow, school_class: ClassEntry, person: Person | None) -> None:
        email = (person.email if person else "") or self.links.teachers.get(row.person[1], "")
        if person and STUDENT in person.roles and TEACHER not in person.roles:
            self.skipped["of students as teachers"] += 1
        elif not email:
            self.skipped["of teachers with no email address"] += 1
        elif row.ended or (person and person.entry.has_left):
            school_class.teachers_left.append(email)
        else:
            self.roster.teachers.setdefault(
                email, Teacher(person.entry.name if person else "", row.person[1])
            )
            school_class.teachers = [*(school_class.teachers or ()), email]

    def _add_student(self, person: Person, joined: list[tuple[ClassEntry, bool]]) -> None:
        entry, held = person.entry, person.roles.get(STUDENT)
        # In a full export, someone with no role at all is a parent.
        if held is None and (person.roles or self.lists_everyone):
            return
        held = held or {}
        entry.only_if_known = not (person.described and STUDENT in person.roles)
        entry.has_left |= bool(held) and all(held.values())
        own = [self.schools[org] for org in sorted(held, key=held.__getitem__) if org in self.schools]
        attended = [each.school for each, ended in joined if not ended]
        entry.school = next((each for each in own if each in attended), "".join((attended or own)[:1]))
        if not (entry.school or entry.only_if_known or entry.has_left or entry.invalid):
            self.roster.problems.append(Problem(entry.where, "This student's school is not in the export."))
            entry.invalid = True
        entry.school = entry.school or "".join(each.school for each, _ in joined[:1])

        here = [(each.name, ended) for each, ended in joined if each.school == entry.school]
        if elsewhere := sum(school != entry.school for school in attended):
            self.skipped["in a class outside the student's own school"] += elsewhere
        classes = tuple(dict.fromkeys(name for name, ended in here if not ended))
        entry.classes = classes if classes or self.roster.lists_whole_classes else None
        entry.classes_left = tuple(name for name, ended in here if ended and name not in classes)
        self.roster.entries.append(entry)
