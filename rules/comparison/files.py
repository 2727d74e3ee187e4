"""Any table, or a file of checklists, as records to compare methods on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clustering.methods.catalogue import methods_for
from clustering.methods.evaluation import Fold, Result, compare
from clustering.methods.interface import Method
from clustering.methods.records import UNKNOWN, Records
from rules.answer_files import TICKED, answer_columns, checklist_heading, read_outcomes, read_patterns
from rules.comparison.checklists import Checklists, patterns_of, training_folds
from rules.comparison.columns import read_values
from rules.comparison.rule_methods import has_enough_outcomes, rule_methods
from rules.items import ITEMS
from rules.learning.patterns import ANSWERS
from rules.learning.tally import Tally
from rules.starter import STARTER
from rules.training import DEFAULT_MIN_SPECIFICITY
from spreadsheets import Account, Spreadsheet, TableError, name_key, read_file

MOST_CATEGORIES = 50
# A text column counts once for each of its categories.
MOST_COLUMNS = 300
MOST_DISTINCT_ROWS = 10_000
_USUAL_LABELS = ("outcome", "class", "label")
_IDENTIFIER = re.compile(r"(?i:(.*[\W_])?id)|.*[a-z]I[dD]|")


@dataclass(frozen=True)
class Study:
    records: Records
    methods: list[Method]
    # How the file was read, for whoever runs the comparison.
    notes: list[str]
    is_checklists: bool
    folds: list[Fold]

    def results(self, clusters: int | None = None) -> Iterator[Result]:
        return compare(self.records, self.methods, clusters, self.folds, balance_classes=self.is_checklists)


def read_study(path: str | Path, label: str | None = None, account: Account | None = None) -> Study:
    """Raises TableError. A file with all 13 items is compared on those alone, and on the rules too."""
    labels = set(map(name_key, [label] if label else _USUAL_LABELS))

    def meaning(heading: str) -> str | None:
        """In any other table, "Date" and "Name" are as likely to be among the titles as in the header."""
        key = name_key(heading)
        return key if key in labels else None if key in ("date", "name") else checklist_heading(heading)

    table = read_file(path, meaning, account)
    items = answer_columns(table)
    is_checklists = len(items) == len(ITEMS) or TICKED in items
    notes: list[str] = []
    # In a school's file, "class" is where the child sits.
    column = table.find(*([label] if label else ["outcome"] if is_checklists else _USUAL_LABELS))
    if label and column is None:
        raise TableError(f'The file has no column called "{label}". It has: {", ".join(table.header)[:300]}.')
    if len(table.rows) < 2:
        raise TableError("The file needs at least two rows under its header.")
    is_outcome = is_checklists and column is not None and name_key(table.header[column]) == "outcome"
    classes = _read_classes(table, column, is_outcome, notes)

    if is_checklists:
        records = _checklists(table, classes, column, notes)
    else:
        values, nominal = _features(table, column, notes)
        filled = ~np.isnan(values).all(axis=1)
        if not filled.all():
            notes.append(f"Rows left out for having no values: {(~filled).sum():,}.")
        records = Records.tally(values[filled], classes[filled], nominal)
    if len(records) > MOST_DISTINCT_ROWS:
        notes.append(f"Compared on a random sample of {MOST_DISTINCT_ROWS:,} of the {records.total:,} rows.")
        records = records.with_counts(records.sample(MOST_DISTINCT_ROWS))
    if column is not None and records.classes_present < 2:
        notes.append("The label has fewer than two values, so the measures that need it are blank.")

    methods, folds = methods_for(records), []
    if is_checklists and has_enough_outcomes(records) and (is_outcome or _is_yes_no(table, column)):
        tally = _tally_of(records)
        records, folds = Checklists.of(tally), training_folds(tally, weighted=False)
        methods += rule_methods(DEFAULT_MIN_SPECIFICITY)
    return Study(records, methods, notes, is_checklists, folds)


def _tally_of(records: Records) -> Tally:
    """A file does not say who was flagged at the time, so the starter rules' levels stand in."""
    return Tally.from_rows(
        (pattern, STARTER.score(pattern).level, outcome, children)
        for pattern, counts in zip(patterns_of(records.values).tolist(), records.counts, strict=True)
        for outcome, children in zip((False, True, None), counts, strict=True)
    )


def _read_classes(table: Spreadsheet, column: int | None, is_outcome: bool, notes: list[str]) -> np.ndarray:
    classes = np.full(len(table.rows), UNKNOWN)
    if column is None:
        notes.append("There is no label, so the measures that need one are blank. Name one with --label.")
        return classes
    if is_outcome:
        numbers = np.array(read_outcomes(table, column), dtype=float)
    else:
        numbers = read_values(table, column, mixed_is_text=True).numbers
    known = ~np.isnan(numbers)
    distinct, classes[known] = np.unique(numbers[known], return_inverse=True)
    if len(distinct) > MOST_CATEGORIES:
        raise TableError(
            f"Column {table.column_name(column)} has {len(distinct):,} different values. "
            f"A label can have at most {MOST_CATEGORIES}."
        )
    notes.append(f'The label is "{table.header[column]}", known for {known.sum():,} of {len(known):,} rows.')
    return classes


def _is_yes_no(table: Spreadsheet, column: int | None) -> bool:
    if column is None:
        return False
    values = read_values(table, column, mixed_is_text=True)
    return not values.categories and np.nanmin(values.numbers) == 0 and np.nanmax(values.numbers) == 1


def _checklists(table: Spreadsheet, classes: np.ndarray, label: int | None, notes: list[str]) -> Records:
    if label in answer_columns(table).values():
        raise TableError("The label cannot be one of the 13 items, which the methods are given.")
    patterns = np.array(read_patterns(table), dtype=float)
    finished = ~np.isnan(patterns)
    if finished.sum() < 2:
        raise TableError("The file needs at least two rows with all 13 answers.")
    notes.append("The methods are given the 13 items, and no other column.")
    if not finished.all():
        notes.append(f"Rows left out for a blank answer: {(~finished).sum():,}.")
    return Records.tally(ANSWERS[patterns[finished].astype(int)], classes[finished])


def _features(table: Spreadsheet, label: int | None, notes: list[str]) -> tuple[np.ndarray, list[bool]]:
    used, left_out, width = {}, [], 0
    for column, name in enumerate(table.header):
        if column == label:
            continue
        values = None if _IDENTIFIER.fullmatch(name) else read_values(table, column)
        if (
            values is None
            or np.isnan(values.numbers).all()
            or _names_rows(values.categories, len(table.rows))
        ):
            left_out.append(table.column_name(column))
            continue
        used[column] = values
        width += values.categories if values.categories > 2 else 1
        if width > MOST_COLUMNS:
            raise TableError(
                f"The file has more than {MOST_COLUMNS} columns to compare on, counting each category "
                "of a text column as one. Remove some."
            )
    if not used:
        raise TableError("The file has no column of numbers or categories to compare on.")
    if left_out:
        notes.append(f"Left out, as identifiers, free text or empty: {', '.join(left_out)}.")
    if text := [table.column_name(column) for column, values in used.items() if values.categories]:
        notes.append(f"Read as categories: {', '.join(text)}.")
    return np.column_stack([v.numbers for v in used.values()]), [v.categories > 0 for v in used.values()]


def _names_rows(categories: int, rows: int) -> bool:
    return categories > MOST_CATEGORIES or categories == rows > 10
