"""Opening the files of a bundle, as its manifest describes them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.formats import (
    DECISIVE,
    MANIFEST,
    ONE_ROSTER,
    RELATIONSHIP_FILES,
    SDS_2_NAME,
    Format,
    Part,
)
from screening.imports.rosters.reading.limits import MOST_BUNDLE_ROWS, too_large
from spreadsheets import Account, Spreadsheet, TableError, name_key, read_table

_RELATIONSHIP_COLUMNS = ("userSourcedId", "relationshipUserSourcedId", "SIS ID", "Email", "Role")


@dataclass(frozen=True)
class Bundle:
    name: str
    parts: list[tuple[Part, Cells]]
    # The files that hold only changes.
    deltas: frozenset[str]
    account: Account
    unread: Sequence[str] = ()
    # Who each student's guardians are. Its file is among the `unread`.
    relationships: Spreadsheet | None = None

    @property
    def signs_in_by_username(self) -> bool:
        """In Microsoft's formats the user name is the school's address, and the email a private one."""
        return self.name.startswith("School Data Sync")


def open_bundle(bundle_format: Format, files: Mapping[str, bytes], account: Account) -> Bundle:
    """`files` go by their names in lower case."""
    manifest = _manifest(files)
    wanted = {part.file.lower() for part in bundle_format.parts if _mode(part, manifest) != "absent"}
    if sum(files[name].count(b"\n") for name in wanted & files.keys()) > MOST_BUNDLE_ROWS:
        raise too_large(MOST_BUNDLE_ROWS, "rows in all")
    listed = {
        f"{key[4:]}.csv" for key, mode in manifest.items() if key.startswith("file") and mode != "absent"
    }
    unread = sorted((files.keys() | listed) - wanted - {MANIFEST})
    parts = []
    for part in bundle_format.parts:
        mode = _mode(part, manifest)
        if part.file.lower() in wanted & files.keys():
            parts.append((part, _open_part(part, files[part.file.lower()], account)))
        elif mode in ("bulk", "delta") or (part.required and "delta" not in manifest.values()):
            raise TableError(f"This looks like a {bundle_format.name} export, but {part.file} is missing.")

    name, deltas = bundle_format.name, set()
    if manifest:
        version = manifest.get("onerosterversion", "")
        if not version.startswith(("1.1", "1.2")):
            raise TableError(f'{MANIFEST} gives OneRoster version "{version[:20]}". Export 1.1 or 1.2.')
        deltas = {part.file for part, _ in parts if _mode(part, manifest) != "bulk"}
        name = f"{name} {version[:3]} ({'delta' if deltas else 'bulk'})"
    elif bundle_format is ONE_ROSTER:
        # With no manifest to say so, a status on every row is the mark of a delta file.
        deltas = {part.file for part, cells in parts if cells.table.rows and all(cells.raw("status"))}
        if not any("status" in cells.columns for _, cells in parts):
            name = SDS_2_NAME
    return Bundle(name, parts, frozenset(deltas), account, unread, _relationships(files))


def _relationships(files: Mapping[str, bytes]) -> Spreadsheet | None:
    for name in filter(files.__contains__, RELATIONSHIP_FILES):
        with suppress(TableError):
            return read_table(files[name], _RELATIONSHIP_COLUMNS, name=name, most_rows=MOST_BUNDLE_ROWS)
    return None


def _mode(part: Part, manifest: Mapping[str, str]) -> str:
    return manifest.get(name_key(f"file.{part.file.removesuffix('.csv')}"), "")


def _manifest(files: Mapping[str, bytes]) -> dict[str, str]:
    if MANIFEST not in files:
        return {}
    table = read_table(files[MANIFEST], ["propertyName", "value"], name=MANIFEST)
    key, value = table.find("propertyName"), table.find("value")
    if key is None or value is None:
        raise TableError(f"{MANIFEST} needs the columns propertyName and value.")
    return {name_key(row[key]): row[value].lower() for row in table.rows}


def _open_part(part: Part, data: bytes, account: Account) -> Cells:
    expected = [name for names in part.names.values() for name in names]
    table = read_table(data, expected, name=part.file, allow_overlong=True, account=account)
    found = {key: table.find(*names) for key, names in part.names.items()}
    if missing := [part.names[key][0] for key in part.needed if found[key] is None]:
        raise TableError(f"{part.file} has no column called {' or '.join(missing)}.")
    if len(table.overlong) == len(table.rows) > 0:
        raise TableError(f"The header of {part.file} does not line up with its rows, which have more cells.")
    return Cells(
        table, {key: column for key, column in found.items() if column is not None}, found.keys() - DECISIVE
    )
