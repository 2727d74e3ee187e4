"""The guardians in a bundle, and each family's language.

OneRoster makes a guardian a user, linked from either side by `agentSourcedIds`. School Data Sync has a file
of relationships. Clever repeats a student's row for each contact.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.bundle_cells import BundleFile
from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.bundle_rows import OTHER, STUDENT, TEACHER, BundleRows, PersonKey, Role
from screening.imports.rosters.reading.families import home_language, is_guardian, parent_emails
from screening.imports.rosters.reading.formats import GUARDIAN_ROLES, Kind
from spreadsheets import Spreadsheet, name_key

_LANGUAGE = ("Home_language", "metadata.homeLanguage", "metadata.language")


def read_languages(rows: BundleRows) -> None:
    for file in _files(rows, Kind.PEOPLE):
        for own_id, cell in zip(file.ids, _column(file, "home_language", *_LANGUAGE), strict=True):
            if cell and own_id:
                rows.people[file.part.role, own_id].entry.language = home_language(cell)


class Guardians:
    """Puts their addresses on the students' entries. `used` is the people whose addresses those are."""

    def __init__(self, bundle: Bundle, rows: BundleRows, is_over: Callable[[Role], bool]) -> None:
        self._rows, self._is_over = rows, is_over
        self.used: set[PersonKey] = set()
        self._found: dict[str, list[str]] = defaultdict(list)
        # Everyone with a role, ended or not, and whether they are a guardian now.
        self._is_guardian: dict[str, bool] = defaultdict(bool)
        for file in _files(rows, Kind.PEOPLE, Kind.ROLES):
            for own_id, role, removed in zip(file.ids, file.cells.raw("role"), file.removed(), strict=True):
                if role:
                    self._is_guardian[own_id] |= name_key(role) in GUARDIAN_ROLES and not removed
        for row in rows.enrolments:
            if row.role == TEACHER:
                self._is_guardian.setdefault(row.person_id, False)
        is_whole = not any(file.is_delta for file in _files(rows, Kind.PEOPLE, Kind.ROLES))
        for file in _files(rows, Kind.PEOPLE):
            if file.part.role == STUDENT:
                self._add_contacts(file)
            elif not file.part.role:
                self._add_agents(file, is_whole)
        if bundle.relationships:
            self._add_relationships(bundle.relationships)
        # An export with no guardians at all says nothing of them.
        says_all = is_whole and any(self._found.values())
        for (role, own_id), person in rows.people.items():
            if role in ("", STUDENT) and (says_all or (not is_whole and own_id in self._found)):
                own = {*values.emails(person.email), *values.emails(person.username)}
                person.entry.addresses = tuple(
                    each for each in self._found.get(own_id, ()) if each not in own
                )

    def _add_contacts(self, file: BundleFile) -> None:
        names = ("Contact_email", "Contact_type", "Contact_relationship", "Student_email")
        columns = [_column(file, name.lower(), name) for name in names]
        for own_id, email, kind, relationship, own in zip(file.ids, *columns, strict=True):
            if email and is_guardian([kind, relationship]):
                self._found[own_id] += [each for each in parent_emails(email) if each != own.lower()]

    def _add_agents(self, file: BundleFile, is_whole: bool) -> None:
        """A file of changes speaks for a student's guardians only if it describes every one of them."""
        for own_id, cell in zip(file.ids, _column(file, "guardians", "agentSourcedIds"), strict=True):
            agents = [_as_id(each.strip()) for each in cell.split(",") if each.strip()]
            if is_whole or all(self._is_described(each) for each in agents):
                for agent in agents:
                    for student, adult in [(own_id, agent), (agent, own_id)][: 1 + is_whole]:
                        self._found[student] += self._addresses_of(adult, self._is_guardian.get(adult, True))

    def _add_relationships(self, table: Spreadsheet) -> None:
        student, adult = table.find("userSourcedId", "SIS ID"), table.find("relationshipUserSourcedId")
        email, role = table.find("Email"), table.find("relationshipRole", "Role")
        for row in table.rows if student is not None else ():
            if is_guardian([] if role is None else [row[role]]):
                given = [] if email is None else parent_emails(row[email])
                found = given if adult is None else self._addresses_of(_as_id(row[adult]))
                self._found[_as_id(row[student or 0])] += found

    def _is_described(self, own_id: str) -> bool:
        person = self._rows.people.get(("", own_id))
        return bool(person and person.described)

    def _addresses_of(self, own_id: str, is_a_guardian: bool = True) -> list[str]:
        person = self._rows.people.get(("", own_id))
        if not (person and is_a_guardian) or person.held(STUDENT) or person.entry.has_left:
            return []
        if person.held(OTHER) and all(map(self._is_over, person.held(OTHER))):
            return []
        self.used.add(("", own_id))
        return parent_emails(person.email)


def _as_id(cell: str) -> str:
    """As its owner's own row has it, so that 12.0 is 12. One that cannot be read is nobody's."""
    try:
        return values.identifier(cell)
    except ValueError:
        return cell


def _files(rows: BundleRows, *kinds: Kind) -> Iterator[BundleFile]:
    return (file for file in rows.files if file.part.kind in kinds)


def _column(file: BundleFile, key: str, *names: str) -> list[str]:
    """From here on the preview shows it as used."""
    if (column := file.cells.table.find(*names)) is not None:
        file.cells.columns = {**file.cells.columns, key: column}
    return file.cells.raw(key)
