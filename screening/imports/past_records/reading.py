"""From a table of past records to rows of answers and outcomes."""

import datetime as dt
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.answer_files import item_columns, read_yes_no
from rules.items import ITEMS
from screening.imports.past_records.fields import RECORD_FIELDS, record_columns
from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells, settle_dates
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen, refuse_twin_columns
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.people import note_sheets, read_names, without_furniture
from screening.imports.rosters.reading.roster import Entry
from screening.imports.rosters.reading.sources import Files, open_table
from spreadsheets import Account, Spreadsheet, TableError, name_key

CLINICIAN, SCHOOL_ASSESSMENT = "clinician", "school_assessment"
_SOURCES = {
    SCHOOL_ASSESSMENT: re.compile("(a)?(full)?school(assessment)?"),
    CLINICIAN: re.compile("(a)?(clinician|clinical|clinic|doctor|pa?ediatrician|psychiatrist|camhs)"),
}
_PARENT = re.compile(
    r"\b(step|grand|foster)?(parent|mother|father|mum|mom|dad|guardian|carer|caregiver|aunt|uncle)s?\b", re.I
)
_RATER_KEYS = ("rater", "rater_name")
_OUTCOME_IN_WORDS = re.compile("(adhd)?(?P<denied>not)?(confirmed|diagnosed)")
_THE_STUDENT = frozenset({"self", "selfreport", "student", "pupil", "child"})
_ITEM_BY_NAME = {name_key(name): item for item in ITEMS for name in (item.key, item.label, item.wording)}
_ITEM_NAME = re.compile("|".join(sorted(_ITEM_BY_NAME, key=len, reverse=True)))


@dataclass(frozen=True)
class RecordOptions:
    today: dt.date
    date_order: DateOrder | None = None
    # For rows that give none of their own.
    dated: dt.date | None = None
    outcome_source: str = ""
    columns: Chosen = field(default_factory=dict)


class Finding(NamedTuple):
    """An outcome, under the names of the model's fields."""

    dated: dt.date
    confirmed: bool
    source: str


@dataclass(slots=True)
class Record:
    index: int
    who: Entry
    rated_on: dt.date | None
    pattern: int | None
    by_parent: bool
    # Only to tell one rater's row from another's. It is not stored.
    rater: str
    finding: Finding | None
    # False when the outcome's date is taken from the checklist beside it, or from the options.
    dates_its_outcome: bool

    @property
    def dates(self) -> list[dt.date]:
        return [day for day in (self.rated_on, self.finding.dated if self.finding else None) if day]


@dataclass
class RecordFile:
    """The rows that can be used. The others have their problems in the `cells`."""

    records: list[Record]
    cells: Cells
    notes: list[str]

    def refuse_student(self, record: Record, message: str) -> None:
        self.cells.refuse(record.index, "student_id" if record.who.roster_id else "", message)


def open_records(files: Files, has_header: bool | None, account: Account) -> Spreadsheet:
    if len(files) != 1:
        raise TableError("Choose one spreadsheet at a time.")
    return open_table(next(iter(files.values())), RECORD_FIELDS, has_header is not False, account)


def read_records(table: Spreadsheet, options: RecordOptions) -> RecordFile:
    notes: list[str] = []
    columns = record_columns(table, options.columns)
    _check_columns(table, columns, options.columns)
    note_sheets(table, notes)
    cells = Cells(without_furniture(table, notes), columns)
    date_keys = ("birth_date", "rated_on", "outcome_date")
    order = settle_dates([(cells, key) for key in date_keys], options.date_order, notes)
    births, rated, decided = (cells.past_dates(key, order, options.today) for key in date_keys)
    ids, names = cells.read("student_id", values.identifier), read_names(cells)
    schools, classes = cells.read("school", values.text), cells.read("class", values.text)
    patterns = cells.read("ticked", _ticked) if "ticked" in columns else _patterns(cells)
    outcomes, sources = _answers(cells, "outcome"), cells.read("outcome_source", _source)
    by_parent = cells.read("rater", _is_parent)
    raters = [
        "".join(parts) for parts in zip(*(cells.read(key, name_key) for key in _RATER_KEYS), strict=True)
    ]

    records = []
    for index, (pattern, confirmed) in enumerate(zip(patterns, outcomes, strict=True)):
        if index in cells.problems:
            continue
        who = Entry(cells.table.row_name(index), schools[index], ids[index], *names[index], births[index])
        who.classes = (classes[index],) if classes[index] else None
        rated_on = rated[index] or options.dated
        source = sources[index] or options.outcome_source
        if pattern is None and confirmed is None:
            cells.refuse(index, "", "This row has no answers and no outcome.")
        elif not (rated_on or (pattern is None and decided[index])):
            raise ChoiceNeeded("dated", f"{who.where} has no date. Give the date to use for such rows.")
        elif confirmed is not None and not source:
            raise ChoiceNeeded("outcome_source", f"{who.where} does not say where its outcome comes from.")
        else:
            dated = decided[index] or rated_on
            finding = Finding(dated, confirmed, source) if dated and confirmed is not None else None
            own_date = bool(decided[index] or (rated[index] and pattern is None))
            records.append(
                Record(index, who, rated_on, pattern, by_parent[index], raters[index], finding, own_date)
            )
    return RecordFile(records, cells, notes)


def _check_columns(table: Spreadsheet, columns: dict[str, int], chosen: Chosen) -> None:
    if columns.keys().isdisjoint({"student_id", "given_name", "full_name"}):
        raise ChoiceNeeded("columns", "No column was recognised as the student's ID or name. Choose one.")
    if not chosen:
        try:
            item_columns(table)
        except TableError as error:
            raise ChoiceNeeded("columns", str(error)) from error
    refuse_twin_columns(table, columns, chosen)
    missing = [item.label for item in ITEMS if item.key not in columns]
    only_outcomes = len(missing) == len(ITEMS) and "outcome" in columns
    if missing and "ticked" not in columns and not only_outcomes:
        raise ChoiceNeeded(
            "columns",
            f"The file has columns for {len(ITEMS) - len(missing)} of the {len(ITEMS)} items. "
            "A checklist needs them all, because unanswered is never “no”. "
            f"Choose the columns for: {', '.join(missing)}.",
        )
    if not table.rows:
        raise TableError("The file has column names but no records.")


def _answers(cells: Cells, key: str) -> list[bool | None]:
    texts = cells.raw(key)
    example = {text: index for index, text in enumerate(texts)}

    def parse(text: str) -> bool | None:
        if not values.text(text):
            return None
        if key == "outcome" and (words := _OUTCOME_IN_WORDS.fullmatch(name_key(text))) and "?" not in text:
            return not words["denied"]
        try:
            return read_yes_no(cells.table, example[text], cells.columns[key])
        except TableError as error:
            where = cells.table.cell_name(example[text], cells.columns[key])
            raise ValueError(str(error).removeprefix(f"{where}: ")) from None

    return cells.read(key, parse)


def _patterns(cells: Cells) -> list[int | None]:
    patterns: list[int | None] = []
    for index, answers in enumerate(zip(*(_answers(cells, item.key) for item in ITEMS), strict=True)):
        blanks = answers.count(None)
        if 0 < blanks < len(ITEMS) and index not in cells.problems:
            message = "There is no answer, and unanswered is never “no”, so this checklist is unfinished."
            cells.refuse(index, ITEMS[answers.index(None)].key, message)
        ticked = (item.bit for item, answer in zip(ITEMS, answers, strict=True) if answer)
        patterns.append(None if blanks else sum(ticked))
    return patterns


def _ticked(cell: str) -> int | None:
    """A form's "tick all that apply" question. Only "none of these" means no difficulties, not a blank."""
    key = name_key(cell)
    if key in ("none", "noneofthese", "noneoftheabove"):
        return 0
    if _ITEM_NAME.sub("", key):
        raise ValueError(f'"{cell[:60]}" lists something that is not one of the {len(ITEMS)} items.')
    return sum({_ITEM_BY_NAME[name].bit for name in _ITEM_NAME.findall(key)}) or None


def _is_parent(rater: str) -> bool:
    """Anything else is a teacher, because forms put the rater's own name here."""
    if name_key(rater) in _THE_STUDENT:
        raise ValueError("Only a teacher's or a parent's checklist can be imported.")
    return bool(_PARENT.search(rater))


def _source(cell: str) -> str:
    key = name_key(values.text(cell))
    source = next((source for source, words in _SOURCES.items() if words.fullmatch(key)), "")
    if key and not source:
        raise ValueError(
            f'"{cell[:40]}" is not a source of outcomes. Write "clinician" or "school assessment".'
        )
    return source
