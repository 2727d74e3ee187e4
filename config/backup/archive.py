"""The backup file: a zip of a manifest, the secret key, and a member of JSON lines for each table."""

import json
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any, TypedDict

from screening.refusal import Refused

FORMAT = "hcad-screen backup"
FORMAT_VERSION = 1
DAMAGED = "This file is damaged, or is not an hcad-screen backup. Nothing was restored."
READS_WRONG = "The backup did not read back as it was written, so it was not kept. The disk may be failing."

# Each line of a table's member is a batch of rows, so neither side ever holds a whole table.
Batch = list[list[Any]]


class TableEntry(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: str
    format_version: int
    made_at: str
    # The schema that the tables follow, as [app, migration] pairs.
    migrations: list[list[str]]
    tables: dict[str, TableEntry]


class Writer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._tables: dict[str, TableEntry] = {}

    def add_table(self, name: str, columns: list[str], batches: Iterable[Batch]) -> None:
        rows = 0
        with self._archive.open(_member(name), "w", force_zip64=True) as member:
            for batch in batches:
                member.write(json.dumps(batch, separators=(",", ":")).encode() + b"\n")
                rows += len(batch)
        self._tables[name] = {"columns": columns, "rows": rows}

    def finish(self, made_at: str, migrations: Iterable[tuple[str, str]], secret_keys: list[str]) -> Manifest:
        manifest: Manifest = {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            "made_at": made_at,
            "migrations": sorted(map(list, migrations)),
            "tables": self._tables,
        }
        self._archive.writestr("secret-key", "\n".join(secret_keys))
        self._archive.writestr("manifest.json", json.dumps(manifest, indent=1))
        return manifest


@contextmanager
def writing(stream: IO[bytes]) -> Iterator[Writer]:
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        yield Writer(archive)


class Reader:
    """Opening reads every member against its checksum, so damage shows before anything is changed."""

    def __init__(self, stream: IO[bytes]) -> None:
        with _refusing_damage():
            self._archive = zipfile.ZipFile(stream)
            self.manifest: Manifest = json.loads(self._archive.read("manifest.json"))
            if self.manifest["format"] != FORMAT:
                raise Refused(DAMAGED)
            if self.manifest["format_version"] > FORMAT_VERSION:
                raise Refused("A later release of hcad-screen made this backup. Upgrade, then restore it.")
            members = {*map(_member, self.manifest["tables"]), "manifest.json", "secret-key"}
            if set(self._archive.namelist()) != members or self._archive.testzip():
                raise Refused(DAMAGED)
            self.migrations = {(app, name) for app, name in self.manifest["migrations"]}
            self.secret_keys = self._archive.read("secret-key").decode().splitlines()

    def batches(self, table: str) -> Iterator[Batch]:
        entry, rows = self.manifest["tables"][table], 0
        with _refusing_damage(), self._archive.open(_member(table)) as member:
            for line in member:
                batch = json.loads(line)
                if set(map(len, batch)) != {len(entry["columns"])}:
                    raise Refused(DAMAGED)
                rows += len(batch)
                yield batch
        if rows != entry["rows"]:
            raise Refused(DAMAGED)


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


@contextmanager
def _refusing_damage() -> Iterator[None]:
    unzipping = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)
    try:
        yield
    except (*unzipping, ValueError, KeyError, TypeError) as error:
        raise Refused(DAMAGED) from error
