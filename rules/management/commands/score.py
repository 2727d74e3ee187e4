from argparse import ArgumentParser
from functools import cache
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from rules.answer_files import checklist_heading, read_patterns
from rules.document import MAX_BYTES, InvalidRuleSet, from_json
from rules.management.file_command import FileCommand
from rules.ruleset import RuleSet, Score
from rules.starter import STARTER
from spreadsheets import read_file

_ADDED_COLUMNS = ("level", "rule")


class Command(FileCommand):
    help = "Score a file of checklists. Writes its rows as CSV, with each one's level and rule."
    file_help = "with a column for each of the 13 items"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--rules", metavar="RULES.json", help="a rule file (default: the starter rules)")

    def handle(self, *args: Any, file: str, rules: str | None, **options: Any) -> None:
        rule_set = _read_rules(rules) if rules is not None else STARTER
        with self.reading(options) as account:
            table = read_file(file, checklist_heading, account)
            patterns = read_patterns(table)
        results = {each: ("", "") if each is None else _cells(rule_set.score(each)) for each in set(patterns)}
        # A file may have been scored before, or use "level" for a year group. Its columns are kept, renamed.
        header = [_free_name(name, table.header) for name in table.header]
        for chunk in table.csv_with([*header, *_ADDED_COLUMNS], patterns, results):
            self.stdout.write(chunk)
        if unfinished := patterns.count(None):
            self.stderr.write(f"Rows with a blank answer, and so no level: {unfinished:,}.")


@cache
def _cells(score: Score) -> tuple[str, str]:
    return score.level.value, score.explanation if score.rule else ""


def _free_name(name: str, header: tuple[str, ...]) -> str:
    if name.lower() not in _ADDED_COLUMNS:
        return name
    while name in header:
        name = f"input_{name}"
    return name


def _read_rules(path: str) -> RuleSet:
    try:
        with Path(path).open("rb") as file:
            return from_json(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except InvalidRuleSet as error:
        raise CommandError(f"{path}: {error}") from error
