"""A service's JSON, as the files of a bulk OneRoster CSV export. Fields that are not used are dropped."""

import csv
import io
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from screening.imports.rosters.reading.formats import GUARDIAN_ROLES
from screening.imports.rosters.reading.limits import MOST_BUNDLE_ROWS
from screening.imports.rosters.reading.sources import Files
from screening.imports.sync.client import DEMOGRAPHICS, Client, Record
from screening.imports.sync.guardians import storing_orgs, wanted_guardians
from screening.imports.sync.transport import Transport
from screening.models.schools import School
from screening.models.sync import SyncService
from screening.refusal import Refused
from spreadsheets.limits import MAX_BYTES, MEGABYTE

# The CSV binding's columns, in the order of fetching.
_COLUMNS = {
    "orgs": "sourcedId name",
    "academicSessions": "sourcedId startDate endDate",
    "classes": "sourcedId title classCode schoolSourcedId termSourcedIds",
    "enrollments": "sourcedId classSourcedId schoolSourcedId userSourcedId role primary beginDate endDate",
    "users": "sourcedId username givenName familyName identifier email grades",
    DEMOGRAPHICS: "sourcedId birthDate sex",
}
_USER_COLUMNS = {"1.1": " role orgSourcedIds", "1.2": " primaryOrgSourcedId"}
_FAMILY_COLUMNS = " agentSourcedIds metadata.homeLanguage"
_ROLE_COLUMNS = "userSourcedId roleType role beginDate endDate orgSourcedId"
_FAMILY = {"parent", "guardian", "relative"}
_OF_A_GUARDIAN = ("sourcedId", "status", "role", "roles", "email", "agents")
_DELETED = {"tobedeleted", "inactive"}
_WORDS = {"orgs": "schools", "academicSessions": "terms", "enrollments": "enrolments", "users": "people"}


class _Table:
    def __init__(self, columns: str) -> None:
        self.columns = ["status", *columns.split()]
        self.rows: list[tuple[str, ...]] = []
        # The column "termSourcedIds" is the field "terms".
        self._fields = [(each.replace("SourcedId", ""), each.endswith("Date")) for each in self.columns]

    def add(self, record: Record) -> int:
        """Gives the size of the row."""
        row = [
            _text(record.get(field)).partition("T")[0] if is_date else _text(record.get(field))
            for field, is_date in self._fields
        ]
        # A bulk file has no statuses. One that the standard does not know is left for the reader to judge.
        row[0] = "" if row[0].lower() == "active" else row[0]
        self.rows.append(tuple(map(sys.intern, row)))
        return sum(map(len, row)) + len(row)

    def values(self, column: str) -> set[str]:
        at = self.columns.index(column)
        return {row[at] for row in self.rows}

    def drop(self, column: str, values: set[str]) -> None:
        at = self.columns.index(column)
        self.rows = [row for row in self.rows if row[at] not in values]


def fetch_files(
    service: SyncService, progress: Callable[[float, str], None], storing_schools: Collection[School] = ()
) -> Files:
    """Guardians are kept only for the students of `storing_schools`."""
    columns = _COLUMNS | {"users": _COLUMNS["users"] + _USER_COLUMNS[service.version] + _FAMILY_COLUMNS}
    tables = {name: _Table(each) for name, each in columns.items()}
    if not service.with_demographics:
        del tables[DEMOGRAPHICS]
    roles, size = _Table(_ROLE_COLUMNS), 0
    left_out: dict[str, set[str]] = {name: set() for name in tables}
    step = (0.0, "Signing in to the service")
    with Transport(lambda: progress(*step)) as transport:
        client = Client(service, transport)
        for number, (name, table) in enumerate(tables.items()):
            step = (0.7 * number / len(tables), f"Fetching {_WORDS.get(name, name)}")
            enrolled = tables["enrollments"].values("userSourcedId") if name == "users" else set()
            records = client.records(name)
            if name == "users":
                storing = storing_orgs(storing_schools, (row[1:] for row in tables["orgs"].rows))
                records = _people(records, enrolled, storing, left_out[name])
            for record in records:
                own_id = record["sourcedId"]
                held = _roles(record) if name == "users" else []
                if _text(record.get("status")).lower() in _DELETED:
                    left_out[name].add(own_id)
                    continue
                size += table.add(record)
                for role in held if service.version == "1.2" else ():
                    size += roles.add(role | {"user": own_id})
                if size > MAX_BYTES:
                    raise Refused(f"The roster is larger than {MAX_BYTES // MEGABYTE} MB.")
            _check_count(sum(len(each.rows) for each in (*tables.values(), roles)))
            if not table.rows:
                raise Refused(f"The service marks all of its {name} as deleted.")
    tables["enrollments"].drop("userSourcedId", left_out["users"])
    tables["enrollments"].drop("classSourcedId", left_out["classes"])
    if DEMOGRAPHICS in tables:
        tables[DEMOGRAPHICS].drop("sourcedId", left_out["users"])
    return _files(tables | ({"roles": roles} if service.version == "1.2" else {}), service.version)


def _check_count(records: int) -> None:
    if records > MOST_BUNDLE_ROWS:
        raise Refused(f"The roster has more than {MOST_BUNDLE_ROWS:,} records in all.")


def _people(
    users: Iterable[Record], enrolled: set[str], storing: set[str], left_out: set[str]
) -> Iterator[Record]:
    """Relatives are left out, and so are the guardians of a school that does not store their addresses."""
    students, guardians, waiting = {}, {}, {}
    for user in users:
        own_id, held = user["sourcedId"], _roles(user)
        agents = set(_text(user.get("agents")).split(","))
        if held and own_id not in enrolled and all(_role(each) in _FAMILY for each in held):
            left_out.add(own_id)
            if storing and any(_role(each) in GUARDIAN_ROLES for each in held):
                guardians[own_id] = agents
                waiting[own_id] = {key: user[key] for key in _OF_A_GUARDIAN if key in user}
                _check_count(len(waiting))
            continue
        orgs = ",".join(
            _text(each.get("org") or each.get("orgs")) for each in held if _role(each) == "student"
        )
        if not storing.isdisjoint(orgs.split(",")):
            students[own_id] = agents
        metadata = user.get("metadata")
        language = metadata.get("homeLanguage") if isinstance(metadata, dict) else None
        yield user | {"metadata.homeLanguage": language}
    for own_id in sorted(wanted_guardians(students, guardians)):
        left_out.discard(own_id)
        # The reader wants a name, and a guardian's is never stored.
        yield waiting[own_id] | {"givenName": "Guardian"}


def _files(tables: dict[str, _Table], version: str) -> Files:
    files = {f"{name.lower()}.csv": _csv([table.columns, *table.rows]) for name, table in tables.items()}
    manifest = [("propertyName", "value"), ("manifest.version", "1.0"), ("oneroster.version", version)]
    return files | {"manifest.csv": _csv([*manifest, *((f"file.{name}", "bulk") for name in tables)])}


def _roles(user: Record) -> list[Record]:
    """In 1.1 a user has one role, among its own fields."""
    roles = user.get("roles")
    return [each for each in roles if isinstance(each, dict)] if isinstance(roles, list) else [user]


def _role(role: Record) -> str:
    return _text(role.get("role")).lower()


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, dict):
        return _text(value.get("sourcedId"))
    if isinstance(value, list):
        return ",".join(map(_text, value))
    return "" if value is None else str(value).lower()


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")
