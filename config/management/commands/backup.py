import sys
import zipfile
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from config.backup import files, saving
from screening.backups.keys import label_of
from screening.health.outage import is_disk_full
from screening.refusal import Refused


class Command(BaseCommand):
    help = "Write every record to one file, encrypted once there is a recovery key. The site can stay in use."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="where to write it, or - for standard output")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            saving.connect_even_if_full()
            if file == "-":
                self.write_out(saving.recovery_key())
            else:
                self.write_whole(Path(file), saving.recovery_key())
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        except OSError as error:
            reason = "disk full" if is_disk_full(error) else error.strerror
            if isinstance(error, PermissionError):
                reason = f"the site's own user may not write there. Try `hcad-screen backup - > {file}`"
            raise CommandError(f"Cannot write {file}: {reason}.") from error

    def write_out(self, public_key: str) -> None:
        if not public_key:
            saving.back_up(sys.stdout.buffer, self.stderr.write)
            return
        with files.scratch() as draft:
            saving.back_up(draft, self.stderr.write)
            files.encrypt(draft, sys.stdout.buffer, public_key)

    def write_whole(self, path: Path, public_key: str) -> None:
        """An earlier backup of that name stays until the new one is complete."""
        if path.exists() and not (path.is_file() and (not path.stat().st_size or _is_backup(path))):
            raise Refused(f"{path} exists and is not a backup. Choose another name.")
        files.remove_abandoned_drafts(path.parent)
        warnings: list[str] = []
        with files.scratch(path.parent) as draft:
            manifest = saving.back_up(draft, warnings.append)
            saving.check(draft)
            files.store(draft, path, public_key)
        for warning in warnings:
            self.stderr.write(warning)
        rows = sum(table["rows"] for table in manifest["tables"].values())
        advice = (
            f"Only recovery key {label_of(public_key)} opens it."
            if public_key
            else "It holds children's records: keep it safe."
        )
        self.stdout.write(f"Saved {rows:,} rows to {path}. {advice}")


def _is_backup(path: Path) -> bool:
    with path.open("rb") as stream:
        if files.is_encrypted(stream):
            return True
    return zipfile.is_zipfile(path) and zipfile.Path(path, "secret-key").exists()
