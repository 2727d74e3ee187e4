"""Which classes are made, renamed or closed, and who teaches them."""

from screening.imports.rosters.planning.known import Known, KnownClass
from screening.imports.rosters.planning.plan import ClassChange
from screening.imports.rosters.reading.roster import ClassEntry, Roster
from screening.schools.names import place_key


class ClassPlanner:
    def __init__(self, roster: Roster, known: Known, schools: set[str], may_remove_absent: bool) -> None:
        self._roster, self._staff = roster, known.staff
        self.may_replace_teachers = roster.lists_whole_classes and may_remove_absent
        # What the file says of each stored class that it lists.
        self.entries: dict[KnownClass, ClassEntry] = {}
        self._stored = {_key(each.school, each.name): each for each in reversed(known.classes)}
        self.by_stored: dict[KnownClass, ClassChange] = {}
        self._by_name: dict[tuple[str, str], ClassChange] = {}

        # Classes that are known by ID claim theirs first: another class may be taking over the old name.
        for entry in sorted(roster.classes, key=lambda each: not each.former_name):
            self._add(entry)
        departed = {email for email, teacher in roster.teachers.items() if teacher.has_left}
        for stored in known.classes:
            dropped = roster.lists_every_class and stored.roster_id and place_key(stored.school) in schools
            if dropped and may_remove_absent and stored not in self.by_stored:
                self._add(ClassEntry(stored.school, stored.name, closed=True), stored)
            for email, from_roster in stored.teachers.items():
                if from_roster and email in departed:
                    self._remove_teacher(stored, email)

    @property
    def changes(self) -> list[ClassChange]:
        every = dict.fromkeys([*self._by_name.values(), *self.by_stored.values()])
        return [change for change in every if change.changes_anything]

    @property
    def listed(self) -> list[ClassChange]:
        return list(self._by_name.values())

    def named(self, school: str, name: str) -> ClassChange:
        return self._by_name[_key(school, name)]

    def is_listed(self, stored: KnownClass) -> bool:
        return _key(stored.school, self.name_of(stored)) in self._by_name

    def is_closing(self, stored: KnownClass) -> bool:
        return stored in self.by_stored and self.by_stored[stored].closed

    def name_of(self, stored: KnownClass) -> str:
        return self.by_stored[stored].name if stored in self.by_stored else stored.name

    def _add(self, entry: ClassEntry, stored: KnownClass | None = None) -> None:
        key = _key(entry.school, entry.name)
        change = None if entry.closed else self._by_name.get(key)
        if change is None:
            stored = stored or self._stored.get(_key(entry.school, entry.former_name or entry.name))
            if stored in self.by_stored:
                stored = None
            name = stored.name if stored and not entry.former_name else entry.name
            roster_id = entry.roster_id or (stored.roster_id if stored else "")
            change = ClassChange(entry.school, name, stored, roster_id, entry.closed)
            if stored:
                self.by_stored[stored] = change
            if entry.closed:
                return
            self._by_name[key] = change
        if change.known:
            self.entries[change.known] = entry
        self._plan_teachers(entry, change)

    def _plan_teachers(self, entry: ClassEntry, change: ClassChange) -> None:
        present = change.known.teachers if change.known else {}
        named = [email for email in entry.teachers or () if not self._roster.teachers[email].has_left]
        joining = [email for email in named if email not in present and self._staff.get(email, True)]
        change.teachers_joining = list(dict.fromkeys(change.teachers_joining + joining))
        # A co-teacher whom an admin added by hand is not the file's to take away by saying nothing.
        replaces = entry.teachers is not None and self.may_replace_teachers
        change.teachers_leaving = [
            email
            for email, from_roster in present.items()
            if email not in named and (email in entry.teachers_left or (replaces and from_roster))
        ]

    def _remove_teacher(self, stored: KnownClass, email: str) -> None:
        unchanged = ClassChange(stored.school, stored.name, stored, stored.roster_id)
        change = self.by_stored.setdefault(stored, unchanged)
        if email not in change.teachers_leaving:
            change.teachers_leaving.append(email)


def _key(school: str, name: str) -> tuple[str, str]:
    return place_key(school), place_key(name)
