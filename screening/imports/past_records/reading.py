"""From a table of past records to rows of answers and outcomes."""

import datetime as dt
import re
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.answer_files import Answers, read_answers, read_outcomes
from rules.items import ITEMS
from screening.imports.past_records.fields import RECORD_FIELDS, record_columns
from screening.imports.past_records.impacts import read_impacts
from screening.imports.past_records.other_findings import read_other_findings
from screening.imports.past_records.raters import Rater, read_raters
from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells, Problem, settle_dates
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen
from screening.imports.rosters.reading.dates import DateOrder
from screening.imports.rosters.reading.people import read_names
from screening.imports.rosters.reading.roster import Entry
from screening.imports.rosters.reading.rows import note_skipped
from screening.imports.rosters.reading.sources import Files, open_table
from screening.models.answers import Impact
from spreadsheets import Account, Question, Spreadsheet, TableError, name_key

CLINICIAN, SCHOOL_ASSESSMENT, NOT_AN_OUTCOME = "clinician", "school_assessment", "skip"
_SOURCES = {
    SCHOOL_ASSESSMENT: re.compile("(a)?(full)?school(assessment)?"),
    CLINICIAN: re.compile("(a)?(clinician|clinical|clinic|doctor|pa?ediatrician|psychiatrist|camhs)"),
}
_SOURCE_CHOICES = {
    CLINICIAN: "A clinician",
    SCHOOL_ASSESSMENT: "A full school assessment",
    NOT_AN_OUTCOME: "Neither, such as a flag that was dismissed: leave these outcomes out",
}
_UNFINISHED = "There is no answer, and unanswered is never “no”, so this checklist is unfinished."


@dataclass(frozen=True)
class RecordOptions:
    today: dt.date
    date_order: DateOrder | None = None
    # For rows that give none of their own.
    dated: dt.date | None = None
    outcome_source: str = ""
    # The `teacher_keys` of those who teach at the schools.
    teachers: frozenset[str] = frozenset()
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
    # None with no checklist, and while the rater is being asked about.
    rated_by: Rater | None
    # Only to tell one rater's row from another's. It is not stored.
    rater: str
    finding: Finding | None
    # False when the outcome's date is taken from the checklist beside it, or from the options.
    dates_its_outcome: bool
    impact: Impact | None = None
    other_findings: list[str] | None = None

    @property
    def by_parent(self) -> bool:
        return self.rated_by is not Rater.TEACHER

    @property
    def dates(self) -> list[dt.date]:
        return [day for day in (self.rated_on, self.finding.dated if self.finding else None) if day]


@dataclass
class RecordFile:
    """The rows that can be used. The others have their problems in the `cells`."""

    records: list[Record]
    cells: Cells
    notes: list[str]
    # Faults that cost a cell, a checklist or an outcome, and not the rest of the row, by its index.
    losses: dict[int, list[Problem]]

    def refuse_student(self, record: Record, message: str) -> None:
        self.cells.refuse(record.index, "student_id" if record.who.roster_id else "", message)


def open_records(files: Files, account: Account) -> Spreadsheet:
    if len(files) != 1:
        raise TableError("Choose one spreadsheet at a time.")
    return open_table(next(iter(files.values())), RECORD_FIELDS, True, account)


def read_records(table: Spreadsheet, options: RecordOptions) -> RecordFile:
    notes: list[str] = []
    columns = record_columns(table, options.columns)
    if not table.rows:
        raise TableError("The file has column names but no records.")
    # A fault in `cells` costs its row. The others cost only a detail, the checklist or the outcome.
    cells, details, checklists, outcomes = (Cells(table, columns) for _ in range(4))
    patterns, raters = _checklists(checklists, options)
    impacts = read_impacts(details, [index for index, pattern in enumerate(patterns) if pattern])
    confirmed, sources = _outcomes(outcomes, options)
    date_keys = ("birth_date", "rated_on", "outcome_date")
    order = settle_dates([(cells, key) for key in date_keys], options.date_order, notes)
    births, rated, decided = (
        part.past_dates(key, order, options.today)
        for part, key in zip((details, checklists, outcomes), date_keys, strict=True)
    )
    ids, names = cells.read("student_id", values.identifier), read_names(cells)
    schools, classes = details.read("school", values.text), details.read("class", values.text)
    others = details.read("other_findings", read_other_findings)
    roles, rater_names, written_dates = map(cells.raw, ("rater", "rater_name", "rated_on"))

    file, is_settled = RecordFile([], cells, notes, {}), not table.account.unanswered
    for index in range(len(table.rows)):
        if index in cells.problems:
            continue
        who = Entry(table.row_name(index), schools[index], ids[index], *names[index], births[index])
        who.classes = (classes[index],) if classes[index] else None
        # The date in the options never stands in for one that could not be read.
        unreadable = index in checklists.problems and written_dates[index] and not rated[index]
        rated_on = None if unreadable else rated[index] or options.dated
        usable = index not in checklists.problems and raters.get(index) is not Rater.OTHER
        pattern = patterns[index] if usable else None
        has_outcome = sources[index] in _SOURCES and index not in outcomes.problems
        dated = decided[index] or rated_on
        if not unreadable and ((pattern is not None and not rated_on) or (has_outcome and not dated)):
            raise ChoiceNeeded("dated", f"{who.where} has no date. Give the date to use for such rows.")
        finding = Finding(dated, bool(confirmed[index]), sources[index]) if has_outcome and dated else None
        if others[index] and confirmed[index] is None:
            details.refuse(index, "other_findings", "Other findings need an outcome beside them: yes or no.")
        faults = [each for part in (checklists, outcomes, details) for each in part.problems.get(index, ())]
        if pattern is not None or finding:
            own_date = bool(decided[index] or (rated[index] and patterns[index] is None))
            rater = name_key(roles[index] + rater_names[index])
            record = Record(index, who, rated_on, pattern, raters.get(index), rater, finding, own_date)
            record.impact, record.other_findings = impacts.get(index), others[index]
            file.records.append(record)
            if faults:
                file.losses[index] = faults
        elif raters.get(index) is Rater.OTHER:
            note_skipped(table, index, "its rater is neither a teacher nor a parent")
        elif sources[index] == NOT_AN_OUTCOME and not faults:
            note_skipped(table, index, "it holds no outcome, as you said")
        elif is_settled:
            cells.problems[index] = faults or [Problem(who.where, "This row has no answers and no outcome.")]
    if left_out := sum(rater is Rater.OTHER for rater in raters.values()):
        notes.append(f"Checklists left out, because neither a teacher nor a parent rated them: {left_out:,}.")
    return file


def _checklists(cells: Cells, options: RecordOptions) -> tuple[list[int | None], dict[int, Rater | None]]:
    """Each row's pattern, and the rater of each that has one."""
    answers = read_answers(cells.table, cells.columns)
    if not cells.table.account.unanswered:
        for index, each in enumerate(answers):
            if each.answered and each.pattern is None:
                cells.refuse(index, _first_unanswered(each), _UNFINISHED)
    patterns = [each.pattern for each in answers]
    keys = [key for key in ("rater", "rater_name") if key in cells.columns]
    if "teacher" in cells.heading_key("rater_name") and "rater_name" not in options.columns:
        keys.pop()  # A parent's form names the child's teacher too.
    rows = [index for index, pattern in enumerate(patterns) if pattern is not None]
    return patterns, read_raters(cells, keys, rows, options.teachers)


def _first_unanswered(answers: Answers) -> str:
    return next(item.key for item in ITEMS if not item.bit & answers.answered)


def _outcomes(cells: Cells, options: RecordOptions) -> tuple[list[bool | None], list[str]]:
    """Each row's outcome and its source, which is blank if there is no outcome or it is being asked about."""
    table, column = cells.table, cells.columns.get("outcome")
    if column is None:
        return [None] * len(table.rows), [""] * len(table.rows)
    confirmed = read_outcomes(table, column)
    written = cells.raw("outcome_source")
    meanings: dict[str, str] = {}
    for index, text in enumerate(written):
        if confirmed[index] is not None and text not in meanings:
            meanings[text] = _source(table, index, text, options.outcome_source)
    return confirmed, [
        "" if said is None else meanings[text] for said, text in zip(confirmed, written, strict=True)
    ]


def _source(table: Spreadsheet, index: int, text: str, otherwise: str) -> str:
    key, where = name_key(text[:80]), table.row_name(index)
    if key in ("", "na", "null"):
        if not otherwise:
            raise ChoiceNeeded("outcome_source", f"{where} does not say where its outcome comes from.")
        return otherwise
    known = next((source for source, words in _SOURCES.items() if words.fullmatch(key)), "")
    question = Question(f"source:{key}", f"What kind of source is “{text[:80]}”?", _SOURCE_CHOICES, [where])
    return known or table.account.ask(question) or ""
