from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from clustering.methods.evaluation import MEASURES, Result
from rules.comparison.files import MOST_CATEGORIES, read_study
from spreadsheets import TableError, write_csv


class Command(BaseCommand):
    help = "Compare HCAD with other clustering methods on a file. Writes CSV, with a row for each method."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", help="CSV, TSV or XLSX: checklists, or any table of numbers and categories"
        )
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
        try:
            study = read_study(file, label)
        except TableError as error:
            raise CommandError(error) from error
        for note in study.notes:
            self.stderr.write(note, style_func=str)
        header = ["method", "uses_labels", "seconds", "clusters", *MEASURES, "note"]
        write_csv(self.stdout, header, map(_row, study.results(clusters)))


def _row(result: Result) -> list[str]:
    figures = ("" if value is None else f"{value:z.4f}" for value in result.measures.values())
    uses_labels = "yes" if result.uses_classes else "no"
    return [result.method, uses_labels, f"{result.seconds:.4f}", str(result.clusters), *figures, result.note]
