from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from spreadsheets import Account, TableError
from spreadsheets.terminal import account_lines, add_answer_flags, parse_answers


class FileCommand(BaseCommand):
    """A command that reads one table and needs no database."""

    requires_system_checks = []
    file_help: str

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", help=f"a CSV file or a workbook, {self.file_help}")
        add_answer_flags(parser)

    @contextmanager
    def reading(self, options: dict[str, Any]) -> Iterator[Account]:
        """Prints the account afterwards, and stops the command while a question is open."""
        try:
            account = Account(parse_answers(options["answer"], options["encoding"]))
            try:
                yield account
            finally:
                # What was skipped or assumed often explains an error.
                for line in account_lines(account):
                    self.note(line)
        except TableError as error:
            raise CommandError(error) from error
        if account.unanswered:
            keys = ", ".join(question.key for question in account.unanswered)
            raise CommandError(f"Nothing was done. Run it again with --answer for: {keys}.")

    def note(self, line: str) -> None:
        self.stderr.write(line, style_func=str)
