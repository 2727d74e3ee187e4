"""Which classes are made, renamed or closed, and who teaches them."""

from screening.imports.rosters.planning.known import Known, KnownClass
from screening.imports.rosters.planning.plan import ClassChange
from screening.imports.rosters.planning.stays import differs, is_ended, outlasts, replanned
from screening.imports.rosters.reading.roster import ClassEntry, Roster, Stay
from screening.schools.names import place_key


class ClassPlanner:
    def __init__(self, roster: Roster, known: Known, schools: set[str], may_remove_absent: bool) -> None:
        self.roster, self._staff = roster, known.staff
        self.may_replace_teachers = roster.lists_whole_classes and may_remove_absent
        # What the file says of each stored class that it lists.
        self.entries: dict[KnownClass, ClassEntry] = {}
        self._stored = {_key(each.school, each.name): each for each in reversed(known.classes)}
        self._by_id = {
            (place_key(each.school), each.roster_id): each for each in known.classes if each.roster_id
        }
        self._closes_unlisted = roster.lists_every_class and may_remove_absent
        self._named_schools = {place_key(each.school) for each in roster.classes}
        self.by_stored: dict[KnownClass, ClassChange] = {}
        self._by_name: dict[tuple[str, str], ClassChange] = {}

        # Classes that are known by ID claim theirs first: another class may be taking over the old name.
        for entry in sorted(roster.classes, key=lambda each: not each.former_name):
            self._add(entry)
        self._departed = {email for email, teacher in roster.teachers.items() if teacher.has_left}
        for stored in known.classes:
            dropped = self._closes_unlisted and stored.roster_id and place_key(stored.school) in schools
            if dropped and stored not in self.by_stored:
                self._add(ClassEntry(stored.school, stored.name, closed=True), stored)
            change = self.by_stored.setdefault(stored, ClassChange.keeping(stored))
            if not change.closed:
                self._review_stays(stored, change)

    @property
    def every(self) -> list[ClassChange]:
        return list(dict.fromkeys([*self._by_name.values(), *self.by_stored.values()]))

    @property
    def listed(self) -> list[ClassChange]:
        return list(self._by_name.values())

    def named(self, school: str, name: str) -> ClassChange:
        return self._by_name[_key(school, name)]

    def is_listed(self, stored: KnownClass) -> bool:
        return _key(stored.school, self.name_of(stored)) in self._by_name

    def is_closing(self, stored: KnownClass) -> bool:
        return self.by_stored[stored].closed

    def name_of(self, stored: KnownClass) -> str:
        return self.by_stored[stored].name

    def restated_at(self, school: str) -> set[str]:
        """Another school's system may use the same IDs."""
        is_meant = not self._named_schools or place_key(school) in self._named_schools
        return self.roster.restated if is_meant else set()

    def _find(self, entry: ClassEntry) -> KnownClass | None:
        if stored := self._by_id.get((place_key(entry.school), entry.roster_id)):
            return stored
        stored = self._stored.get(_key(entry.school, entry.former_name or entry.name))
        is_next_years = self._closes_unlisted and entry.term and entry.term.starts_on
        return None if stored and stored.roster_id and is_next_years else stored

    def _add(self, entry: ClassEntry, stored: KnownClass | None = None) -> None:
        key = _key(entry.school, entry.name)
        change = None if entry.closed else self._by_name.get(key)
        if change is None:
            stored = stored or self._find(entry)
            if stored in self.by_stored:
                stored = None
            name = stored.name if stored and not entry.former_name else entry.name
            roster_id = entry.roster_id or (stored.roster_id if stored else "")
            term = entry.term or (stored.term if stored else Stay())
            change = ClassChange(entry.school, name, stored, roster_id, entry.closed, term=term)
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
        named = [email for email in entry.teachers or () if not self.roster.teachers[email].has_left]
        joining = [email for email in named if email not in present and self._staff.get(email, True)]
        change.teachers_joining = list(dict.fromkeys(change.teachers_joining + joining))
        held = change.known.held if change.known else {}
        for email, stay in entry.stays.items():
            if (email in held or email in joining) and differs(stay, held.get(email)):
                change.stays[email] = stay
        if not change.known:
            change.planned = self._planned(entry) or None

    def _planned(self, entry: ClassEntry) -> list[tuple[str, Stay]]:
        return [(email, stay) for email, stay in entry.planned if self._staff.get(email, True)]

    def _review_stays(self, stored: KnownClass, change: ClassChange) -> None:
        """Who stops teaching a stored class, and who is no longer to start."""
        entry = self.entries.get(stored) or ClassEntry(stored.school, stored.name)
        restated = self.restated_at(stored.school)
        # A co-teacher whom an admin added by hand is not the file's to take away by saying nothing.
        replaces = entry.teachers is not None and self.may_replace_teachers
        for email, from_roster in stored.teachers.items():
            has_gone = email in self._departed
            if has_gone or email not in (entry.teachers or ()):
                later = (stay for who, stay in stored.planned if who == email)
                ended = is_ended(stored.held[email], later, restated, email in entry.teachers_left)
                if ended or (from_roster and (replaces or has_gone)):
                    change.teachers_leaving.append(email)
        # A list without days overrules what was to come only by changing who teaches the class.
        overrules = replaces if self.roster.has_days else change.teachers_joining
        mentioned = {*change.teachers_joining, *entry.teachers_left, *dict(entry.planned)}
        standing = [
            (email, stay)
            for email, stay in stored.planned
            if not (overrules or email in self._departed) and outlasts(stay, restated, email in mentioned)
        ]
        change.planned = replanned(stored.planned, standing + self._planned(entry))


def _key(school: str, name: str) -> tuple[str, str]:
    return place_key(school), place_key(name)
