import sysconfig
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from config.server_files import HEADING, checked_server
from screening.refusal import Refused


class Command(BaseCommand):
    help = "Write a systemd unit and a Caddyfile for a Debian server. It installs and starts nothing."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("domain", help="the site's name, such as checklist.example.org")
        parser.add_argument("--out", type=Path, default="server", help="folder to write to (%(default)s)")
        parser.add_argument("--data-dir", default="/var/lib/hcad-screen", help="for records (%(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="on loopback, behind Caddy (%(default)s)")
        parser.add_argument(
            "--program",
            default=f"{sysconfig.get_path('scripts')}/hcad-screen",
            help="where hcad-screen is on the server (this one)",
        )

    def handle(self, *args: Any, domain: str, out: Path, **options: Any) -> None:
        try:
            server = checked_server(domain, options["program"], options["data_dir"], options["port"])
            _write(server.files, out)
        except Refused as refusal:
            raise CommandError(refusal) from refusal
        except OSError as error:
            raise CommandError(f"Cannot write to {out}: {error.strerror}.") from error
        self.stdout.write(
            f"Wrote {', '.join(server.files)} in {out}. Nothing is installed or started yet.\n"
            "Run these lines as root. Any Caddyfile that the server has is set aside.\n\n"
            f"{server.commands(out.resolve())}\n"
            "The last shows the link that creates the first admin. Leave it with Ctrl+C.\n"
            "If you have a backup to restore, do not open the link: see docs/backups.md."
        )


def _write(files: dict[str, str], folder: Path) -> None:
    for path in (folder / name for name in files):
        if path.exists() and HEADING.encode() not in path.read_bytes():
            raise Refused(f"{path} was not written by this command, so it is left alone. Give another --out.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
