import secrets
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser

from config.database import prepare_database
from config.serving import serve
from screening.demo.school import ACCOUNTS, build_school
from screening.models.accounts import User


class Command(BaseCommand):
    help = "Serve a fictional school on loopback, from a data folder of its own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        if not settings.DEMO:
            raise CommandError("Run `hcad-screen demo`, which keeps the demo apart from real data.")
        prepare_database()
        if not User.objects.exists():
            build_school()
        serve("127.0.0.1", port, self.announce)

    def announce(self, address: str) -> None:
        self.stdout.write(f"A fictional school is at {address}/\n")
        for role, (email, _) in ACCOUNTS.items():
            password = secrets.token_hex(6)
            for user in User.objects.filter(email=email):
                user.set_password(password)
                user.save(update_fields=["password"])
                self.stdout.write(f"  {role:<11} {email:<24} {password}")
        self.stdout.write(f"Stop it with Ctrl+C. To start afresh, delete {settings.DATA_DIR}")
