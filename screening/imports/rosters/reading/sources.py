"""From a path, uploads or pasted text to the table or bundle that they hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.columns import Field, expected_names, match_columns
from screening.imports.rosters.reading.fields import ROSTER_FIELDS
from screening.imports.rosters.reading.formats import (
    FORMATS,
    KNOWN_FILES,
    MANIFEST,
    ONE_ROSTER,
    SDS_2_NAME,
    Format,
    Part,
)
from spreadsheets import Spreadsheet, TableError, name_key, read_bytes, read_table
from spreadsheets.archives import is_workbook, is_zip, open_zip
from spreadsheets.limits import check_size

Files = Mapping[str, bytes]
_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".text", ".xlsx")


@dataclass(frozen=True)
class Bundle:
    name: str
    parts: list[tuple[Part, Cells]]
    # The files that hold only changes.
    deltas: frozenset[str]


def files_at(path: Path) -> Files:
    if not path.is_dir():
        return {path.name: read_bytes(path)}
    paths = {each.name: each for each in sorted(path.iterdir()) if each.is_file()}
    wanted = _wanted(paths)
    check_size(sum(paths[name].stat().st_size for name in wanted), "The folder")
    return {name: read_bytes(paths[name]) for name in wanted}


def unpacked(files: Files) -> Files:
    """A zip file's tables. They are only ever read into memory, so the paths inside it do not matter."""
    if len(files) != 1 or not is_zip(data := next(iter(files.values()))):
        return files
    with open_zip(data) as archive:
        if is_workbook(archive):
            return files
        members = _wanted(name for name in archive.namelist() if not name.startswith("__MACOSX/"))
        found = {_base_name(member): archive.read(member) for member in members}
    if len(found) < len(members):
        raise TableError("The zip file holds more than one file of the same name. Zip one export at a time.")
    return found


def _base_name(name: str) -> str:
    return PurePosixPath(name.replace("\\", "/")).name.lower()


def _wanted(names: Iterable[str]) -> list[str]:
    bases = {name: _base_name(name) for name in names}
    tables = [name for name, base in bases.items() if base.endswith(_TABLE_ENDINGS) and base[0] not in ".~"]
    known = [name for name in tables if bases[name] in KNOWN_FILES]
    return known if len(known) > 1 else tables


def open_source(files: Files, has_header: bool | None = None) -> Spreadsheet | Bundle:
    files = {_base_name(name): data for name, data in unpacked(files).items()}
    if len(files) == 1:
        return open_table(next(iter(files.values())), ROSTER_FIELDS, has_header)
    if not files:
        raise TableError("There is no CSV, TSV or XLSX file in it.")
    best = max(FORMATS, key=lambda each: sum(part.file.lower() in files for part in each.parts))
    if not any(part.file.lower() in files for part in best.parts):
        raise TableError(
            "These files are not a OneRoster, Clever or School Data Sync export. Import them one at a time."
        )
    return _open_bundle(best, files)


def open_table(data: bytes, fields: Iterable[Field], has_header: bool | None = None) -> Spreadsheet:
    """Unless told otherwise, a table in which no column name is known is taken to have none."""
    expected = expected_names(fields)
    table = read_table(data, expected, allow_overlong=True, has_header=has_header is not False)
    if has_header is None and not match_columns(table, fields, {}):
        table = read_table(data, allow_overlong=True, has_header=False)
        if b"\t" not in data and _is_list_of_names(table) and not is_zip(data):
            return replace(table, header=("",), rows=[(", ".join(filter(None, row)),) for row in table.rows])
    return table


def _is_list_of_names(table: Spreadsheet) -> bool:
    """Lines of "Lee, Ana" look like two columns."""
    return len(table.header) == 2 and not any(char.isdigit() for row in table.rows for char in "".join(row))


def _open_bundle(bundle_format: Format, files: Files) -> Bundle:
    manifest = _manifest(files)
    parts = []
    for part in bundle_format.parts:
        mode = _mode(part, manifest)
        if part.file.lower() in files and mode != "absent":
            parts.append((part, _open_part(part, files[part.file.lower()])))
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
    return Bundle(name, parts, frozenset(deltas))


def _mode(part: Part, manifest: Mapping[str, str]) -> str:
    return manifest.get(name_key(f"file.{part.file.removesuffix('.csv')}"), "")


def _manifest(files: Files) -> dict[str, str]:
    if MANIFEST not in files:
        return {}
    table = read_table(files[MANIFEST], ["propertyName", "value"], name=MANIFEST)
    key, value = table.find("propertyName"), table.find("value")
    if key is None or value is None:
        raise TableError(f"{MANIFEST} needs the columns propertyName and value.")
    return {name_key(row[key]): row[value].lower() for row in table.rows}


def _open_part(part: Part, data: bytes) -> Cells:
    expected = [name for names in part.names.values() for name in names]
    table = read_table(data, expected, name=part.file, allow_overlong=True)
    found = {key: table.find(*names) for key, names in part.names.items()}
    if missing := [part.names[key][0] for key in part.needed if found[key] is None]:
        raise TableError(f"{part.file} has no column called {' or '.join(missing)}.")
    if len(table.overlong) == len(table.rows) > 0:
        raise TableError(f"The header of {part.file} does not line up with its rows, which have more cells.")
    return Cells(table, {key: column for key, column in found.items() if column is not None})
