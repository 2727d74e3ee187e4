import os
import shutil
import sys
import warnings
from contextlib import ExitStack
from getpass import GetPassWarning, getpass
from pathlib import Path
from typing import IO, Any

from django.core.management import BaseCommand, CommandError, CommandParser

from config.backup import files
from config.backup.restoring import restore
from config.database import describe_database
from screening.backups.keys import typed_identity
from screening.health.outage import is_disk_full
from screening.models.backups import BackupPlan
from screening.refusal import Refused


class Command(BaseCommand):
    help = (
        "Load a backup into an empty installation, on SQLite or PostgreSQL. "
        "For an encrypted one it asks for the recovery key, unless that is in HCAD_RECOVERY_KEY."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        try:
            with ExitStack() as stack:
                manifest = restore(*self.opened(file, stack))
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        except OSError as error:
            if is_disk_full(error):
                raise
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from error
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.stdout.write(f"Restored {rows:,} rows into {describe_database()}, as of {manifest['made_at']}.")
        self.stdout.write(
            "Changes since then are undone: erase students, record refusals and remove staff again as needed."
        )
        if BackupPlan.may_be_practice_copy():
            self.stdout.write(
                "Email, the nightly sync and the second folder wait until another device opens this copy at "
                "the site's old address, or an admin says on Home that it is now the real site."
            )

    def opened(self, file: str, stack: ExitStack) -> tuple[IO[bytes], str]:
        """The zip, and the public half of any key that opened it."""
        stream = stack.enter_context(files.scratch() if file == "-" else Path(file).open("rb"))  # noqa: SIM115
        if file == "-":
            shutil.copyfileobj(sys.stdin.buffer, stream)
        if not files.is_encrypted(stream):
            return stream, ""
        decrypted = stack.enter_context(files.scratch())
        files.decrypt(stream, decrypted, key := self.recovery_key())
        return decrypted, str(key.to_public())

    def recovery_key(self) -> Any:
        """Never an argument, which other users and the shell's history would see."""
        if given := os.environ.get("HCAD_RECOVERY_KEY"):
            return typed_identity(given)
        while True:
            try:
                with warnings.catch_warnings(action="ignore", category=GetPassWarning):
                    return typed_identity(getpass("Type the recovery key from its sheet (it is not shown): "))
            except Refused as refusal:
                self.stderr.write(str(refusal))
            except (EOFError, KeyboardInterrupt):
                raise Refused(
                    "This backup is encrypted, and nothing was restored. Type its recovery key when asked, "
                    "or put the key in the environment variable HCAD_RECOVERY_KEY."
                ) from None
