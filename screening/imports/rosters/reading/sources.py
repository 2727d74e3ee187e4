"""From a path, uploads or pasted text to the table or bundle that they hold."""

from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from rules.item_headings import item_named
from rules.items import BY_KEY
from screening.imports.rosters.reading.bundle_files import Bundle, open_bundle
from screening.imports.rosters.reading.columns import Field, expected_names
from screening.imports.rosters.reading.fields import FAMILY_NAME_FIRST, ROSTER_FIELDS
from screening.imports.rosters.reading.formats import (
    FORMATS,
    KNOWN_FILES,
)
from screening.imports.rosters.reading.limits import MOST_LIST_ROWS
from screening.imports.rosters.reading.typed_lines import read_lines
from spreadsheets import Account, Spreadsheet, TableError, read_bytes, read_table
from spreadsheets.archives import is_workbook, is_zip, open_zip
from spreadsheets.cells import bare_key, name_key
from spreadsheets.header import Meaning
from spreadsheets.limits import check_size

Files = Mapping[str, bytes]
_TABLE_ENDINGS = (".csv", ".tsv", ".txt", ".text", ".xlsx", ".xlsm", ".xls", ".ods", ".htm", ".html")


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


def open_source(
    files: Files, has_header: bool | None = None, account: Account | None = None
) -> Spreadsheet | Bundle:
    account = account or Account()
    files = {_base_name(name): data for name, data in unpacked(files).items()}
    if len(files) == 1:
        return open_table(next(iter(files.values())), ROSTER_FIELDS, has_header, account)
    if not files:
        raise TableError("There is no CSV file or workbook in it.")
    best = max(FORMATS, key=lambda each: sum(part.file.lower() in files for part in each.parts))
    if not any(part.file.lower() in files for part in best.parts):
        raise TableError(
            "These files are not a OneRoster, Clever or School Data Sync export. Import them one at a time."
        )
    return open_bundle(best, files, account)


def open_table(
    data: bytes, fields: Iterable[Field], has_header: bool | None = None, account: Account | None = None
) -> Spreadsheet:
    """Unless told otherwise, a table in which no column name is known is taken to have none."""
    table = read_table(
        data,
        _meaning_among(fields),
        naming={"student_id", "full_name", "given_name", "family_name", "family_name_first"},
        allow_overlong=True,
        has_header=has_header,
        account=account,
        most_rows=MOST_LIST_ROWS,
    )
    if has_header is None and not table.header_number:
        return read_lines(table, has_spaced_commas=b", " in data)
    return table


def _meaning_among(fields: Iterable[Field]) -> Meaning:
    """So that "DOB" on one sheet and "Date of birth" on the next are one column."""
    known = {name: field.key for field in reversed(list(fields)) for name in expected_names([field])}
    # These cannot share a column with names that are the other way round.
    known |= dict.fromkeys(expected_names([Field("", "", FAMILY_NAME_FIRST)]), "family_name_first")
    has_items = not BY_KEY.keys().isdisjoint(known.values())

    def meaning(heading: str) -> str | None:
        if has_items and (item := item_named(heading)):
            return item.key
        return known.get(name_key(heading)) or known.get(bare_key(heading))

    return meaning
