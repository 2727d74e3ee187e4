from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from rules.answer_files import answer_columns, checklist_heading, read_patterns
from rules.document import MAX_BYTES, InvalidRuleSet, from_json
from rules.full_form import Counts
from rules.full_form_files import full_form_heading, has_every_item, read_full_forms
from rules.management.file_command import FileCommand
from rules.rater_files import rater_column, read_places
from rules.ruleset import RuleSet, Score
from rules.starter import STARTER
from spreadsheets import Spreadsheet, read_file

_ADDED_COLUMNS = ("level", "rule")


class Command(FileCommand):
    help = "Score a file of checklists. Writes its rows as CSV, with each one's level and rule."
    file_help = "with a column for each of the 13 items, or of the full form's 18"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--rules", metavar="RULES.json", help="a rule file (default: the starter rules)")
        parser.add_argument(
            "--rater", metavar="COLUMN", help="who rated: adds adjusted_percentile, which allows for them"
        )
        parser.add_argument(
            "--form",
            choices=["checklist", "full"],
            default="checklist",
            help="full: 18 items rated 0 to 3. Writes inattention, hyperactivity (symptoms of 9) and total",
        )

    def handle(self, *args: Any, file: str, rules: str | None, rater: str | None, **options: Any) -> None:
        if options["form"] == "full":
            if rules is not None or rater is not None:
                raise CommandError(
                    "--rules and --rater are for the 13-item checklist of whole classes. "
                    "The full form has no levels and no places: leave them out with --form full."
                )
            self._count_symptoms(file, options)
            return
        rule_set = _read_rules(rules) if rules is not None else STARTER
        with self.reading(options) as account:
            table = read_file(file, checklist_heading, account)
            if has_every_item(table):
                self.note("The file has all 18 items. If they are rated 0 to 3, use --form full.")
            patterns = read_patterns(table)
            column = None if rater is None else rater_column(table, rater, answer_columns(table).values())
        results = {each: ("", "") if each is None else _cells(rule_set.score(each)) for each in set(patterns)}
        if column is None:
            self._write(table, _ADDED_COLUMNS, patterns, results)
        else:
            places, notes = read_places(table, column, patterns)
            self._write(table, [*_ADDED_COLUMNS, "adjusted_percentile"], patterns, results, places)
            for note in notes:
                self.note(note)
        if unfinished := patterns.count(None):
            self.stderr.write(f"Rows with a blank answer, and so no level: {unfinished:,}.")

    def _count_symptoms(self, file: str, options: dict[str, Any]) -> None:
        with self.reading(options) as account:
            table = read_file(file, full_form_heading, account)
            keys, counts = read_full_forms(table)
        cells = {key: tuple("" if n is None else str(n) for n in each) for key, each in counts.items()}
        self._write(table, Counts._fields, keys, cells)
        if blank := {key for key, each in counts.items() if None in each}:
            rows = sum(map(blank.__contains__, keys))
            self.stderr.write(
                f"Rows with a blank answer, and so no total and no count for its domain: {rows:,}."
            )

    def _write(
        self,
        table: Spreadsheet,
        added: Sequence[str],
        keys: Sequence[Any],
        cells: Mapping[Any, tuple[str, ...]],
        numbers: Sequence[str] = (),
    ) -> None:
        # A file may have been scored before, or use "level" for a year group. Its columns are kept, renamed.
        header = [_free_name(name, table.header, added) for name in table.header]
        for chunk in table.csv_with([*header, *added], keys, cells, numbers):
            self.stdout.write(chunk)


@cache
def _cells(score: Score) -> tuple[str, str]:
    return score.level.value, score.explanation if score.rule else ""


def _free_name(name: str, header: tuple[str, ...], added: Sequence[str]) -> str:
    if name.lower() not in added:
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
