from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from rules.answer_files import checklist_heading, read_outcomes, read_patterns
from rules.document import to_json
from rules.learning.measures import Estimate
from rules.learning.verdicts import PRESENT
from rules.management.file_command import FileCommand
from rules.starter import STARTER
from rules.training import DEFAULT_MIN_SPECIFICITY, Report, Tally, train
from spreadsheets import Spreadsheet, read_file

_COLUMNS = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
    "flag_rate": "Flagged",
}


class Command(FileCommand):
    help = "Learn rules from a file of checklists, one row a child, and test them on unseen children."
    file_help = "with the 13 items and, if known, an outcome column"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--out", required=True, type=Path, metavar="RULES.json", help="where to write the rules"
        )
        parser.add_argument(
            "--min-specificity",
            type=float,
            default=DEFAULT_MIN_SPECIFICITY,
            metavar="X",
            help="the least share of children with a no outcome to leave unflagged (default: %(default)s)",
        )

    def handle(self, *args: Any, file: str, out: Path, min_specificity: float, **options: Any) -> None:
        if not 0 <= min_specificity <= 1:
            raise CommandError("--min-specificity must be from 0 to 1, such as 0.9.")
        with self.reading(options) as account:
            tally = self._tally(read_file(file, checklist_heading, account))
        training = train(tally, min_specificity=min_specificity)
        try:
            if Path(out).exists() and Path(out).samefile(file):
                raise CommandError(
                    "--out names the file of checklists, which would be lost. Choose another name."
                )
            Path(out).write_text(to_json(training.rule_set), encoding="utf-8")
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from error
        self.stdout.write("\n".join([*_summary(training.report), "", f"Wrote {out}."]))

    def _tally(self, table: Spreadsheet) -> Tally:
        patterns = read_patterns(table)
        column = table.find("outcome")
        if column is None:
            self.stderr.write('The file has no column headed "outcome".')
        outcomes = [None] * len(patterns) if column is None else read_outcomes(table, column)
        if (unfinished := patterns.count(None)) and not table.account.unanswered:
            self.stderr.write(f"Rows left out for a blank answer: {unfinished:,}.")
        # A file does not say who was flagged at the time, so the starter rules' levels stand in.
        return Tally.from_rows(
            (pattern, STARTER.score(pattern).level, outcome, children)
            for (pattern, outcome), children in Counter(zip(patterns, outcomes, strict=True)).items()
            if pattern is not None
        )


def _summary(report: Report) -> Iterator[str]:
    for sentence in (report["verdict"], *report["notes"]):
        yield sentence.replace(PRESENT, "the starter rules")
    yield ""
    for rule in (rule for rule in report["rules"] if not rule["implied"]):
        yield f"{rule['id']}: {rule['sentence']}"
        if rule["path"]:
            yield f"    Path in the tree: {rule['path']}."
        elif rule["for_everyone"]:
            yield "    For everyone."
        yield f"    {rule['record']}"
    if implied := [rule["id"] for rule in report["rules"] if rule["implied"]]:
        yield f"In the file too, and already covered by the rules above: {', '.join(implied)}."
    if evaluation := report["evaluation"]:
        yield f"\nPer cent, with 95% intervals, from {evaluation['folds']}-fold cross-validation:"
        yield _row("", *_COLUMNS.values())
        methods = {
            "These rules": evaluation["new"],
            "Starter rules": evaluation["starter"],
            "Best count": evaluation["count"],
        }
        for name, measures in methods.items():
            if measures:
                figures: dict[str, Any] = dict(measures)
                yield _row(name, *(_figure(figures[key]) for key in _COLUMNS))


def _row(*cells: str) -> str:
    return "".join(cell.ljust(16) for cell in cells).rstrip()


def _figure(estimate: Estimate | None) -> str:
    if estimate is None:
        return "not known"
    return f"{100 * estimate['value']:.1f} ({100 * estimate['low']:.0f}-{100 * estimate['high']:.0f})"
