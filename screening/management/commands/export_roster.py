from typing import Any

from django.core.management import BaseCommand

from screening.imports.rosters import export
from spreadsheets import write_csv


class Command(BaseCommand):
    help = "Write the current students as CSV, a row for each enrolment. import_roster reads it back."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        write_csv(self.stdout, export.HEADER, export.roster_rows(by=None))
