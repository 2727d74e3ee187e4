import os
import shutil
import sys
import tempfile
import time
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from config.backup.archive import Manifest
from config.backup.saving import back_up
from screening.health.outage import is_disk_full
from screening.refusal import Refused

_DRAFTS = ".unfinished-"
_LONGEST_COPY_SECONDS = 600


class Command(BaseCommand):
    help = "Write every record, and the key that decrypts them, to one file. The site can stay in use."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="where to write it, or - for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            if file == "-":
                back_up(sys.stdout.buffer, self.stderr.write)
                return
            manifest = self.write_whole(Path(file))
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        except OSError as error:
            reason = "disk full" if is_disk_full(error) else error.strerror
            raise CommandError(f"Cannot write {file}: {reason}.") from error
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.stdout.write(f"Saved {rows:,} rows to {file}. It holds children's records: keep it safe.")

    def write_whole(self, path: Path) -> Manifest:
        """An earlier backup of that name stays until the new one is complete."""
        if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_backup(path))):
            raise Refused(f"{path} exists and is not a backup. Choose another name.")
        _remove_abandoned_drafts(path.parent)
        warnings: list[str] = []
        # A file without a name goes with a process that is killed. Only the quick copy needs a name.
        with tempfile.TemporaryFile(dir=path.parent) as nameless:
            manifest = back_up(nameless, warnings.append)
            nameless.seek(0)
            with tempfile.TemporaryDirectory(dir=path.parent, prefix=_DRAFTS) as scratch:
                draft = Path(scratch, path.name)
                draft.touch(mode=0o600)
                with draft.open("wb") as stream:
                    shutil.copyfileobj(nameless, stream)
                    stream.flush()
                    os.fsync(stream.fileno())
                draft.replace(path)
        for warning in warnings:
            self.stderr.write(warning)
        return manifest


def _remove_abandoned_drafts(folder: Path) -> None:
    for drafts in folder.glob(f"{_DRAFTS}????????/"):
        with suppress(OSError):
            if time.time() - drafts.stat().st_mtime > _LONGEST_COPY_SECONDS:
                shutil.rmtree(drafts)


def _is_backup(path: Path) -> bool:
    return zipfile.is_zipfile(path) and zipfile.Path(path, "secret-key").exists()
