from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from clustering.methods.evaluation import MEASURES, Result
from rules.comparison.files import MOST_CATEGORIES, read_study
from rules.management.file_command import FileCommand
from spreadsheets import write_csv


class Command(FileCommand):
    help = "Compare HCAD with other clustering methods on a file. Writes CSV, with a row for each method."
    file_help = "of checklists or any other numbers and categories"

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--label", metavar="COLUMN", help="the known classes (default: a column outcome, class or label)"
        )
        parser.add_argument(
            "--clusters",
            type=int,
            metavar="K",
            help="how many clusters to ask for (default: the number of classes, or 2)",
        )

    def handle(self, *args: Any, file: str, label: str | None, clusters: int | None, **options: Any) -> None:
        if clusters is not None and not 1 <= clusters <= MOST_CATEGORIES:
            raise CommandError(f"--clusters must be from 1 to {MOST_CATEGORIES}.")
        with self.reading(options) as account:
            study = read_study(file, label, account)
        for note in study.notes:
            self.note(note)
        header = ["method", "uses_labels", "seconds", "clusters", *MEASURES, "note"]
        write_csv(self.stdout, header, map(_row, study.results(clusters)))


def _row(result: Result) -> list[str]:
    figures = ("" if value is None else f"{value:z.4f}" for value in result.measures.values())
    uses_labels = "yes" if result.uses_classes else "no"
    return [result.method, uses_labels, f"{result.seconds:.4f}", str(result.clusters), *figures, result.note]
