"""The columns of a spreadsheet of past records."""

from dataclasses import replace

from rules.answer_files import TICKED, answer_columns
from rules.item_headings import item_named
from rules.items import ITEMS
from screening.imports.rosters.reading import fields
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.columns import Chosen, Field, match_columns, refuse_twin_columns
from spreadsheets import Spreadsheet, TableError

# Their names here only help to find the header row. `answer_columns` matches them, as it does for `score`.
_ANSWER_FIELDS = (
    *(Field(item.key, item.label, f"{item.key},{item.label}") for item in ITEMS),
    Field(TICKED, "Items ticked, in one column", "ticked, difficulties"),
)
_OTHER_FIELDS = (
    fields.STUDENT_ID,
    fields.GIVEN_NAME,
    fields.FAMILY_NAME,
    fields.FULL_NAME,
    fields.BIRTH_DATE,
    fields.SCHOOL,
    fields.CLASS,
    Field(
        "rated_on",
        "Date of the checklist",
        "rated on, checklist date, date rated, rating date, screening date, date of screening,"
        "date completed, completed on, date, completion time, timestamp, submitted at, submitted,"
        "recorded date, submission date, end date",
    ),
    Field(
        "rater",
        "Rater",
        "relationship to child, relationship to the child, relationship to student, relationship to pupil,"
        "relationship to the student, your relationship to the child, relationship, relation, rater type,"
        "rater role, respondent type, informant type, your role, role, rater, respondent, informant,"
        "completed by, filled in by, rated by",
    ),
    Field(
        "rater_name",
        "Rater's name",
        "rater name, raters name, name of rater, respondent name, your name, rater, completed by,"
        "filled in by, rated by, teacher name, teachers name, teacher",
    ),
    Field(
        "impact",
        "Impact",
        "impact, impact on learning or friendships, gets in the way,"
        "how much does it get in the way of learning or friendships",
    ),
    Field("outcome", "Outcome", "outcome, adhd confirmed, confirmed, diagnosed, diagnosis, adhd"),
    Field("outcome_source", "Source of the outcome", "outcome source, source of outcome, assessed by"),
    Field(
        "outcome_date", "Date of the outcome", "outcome date, date of outcome, diagnosis date, assessed on"
    ),
    Field("other_findings", "Other findings", "other findings, what else was found, also found"),
)
RECORD_FIELDS = (*_OTHER_FIELDS, *_ANSWER_FIELDS)


def record_columns(table: Spreadsheet, chosen: Chosen) -> dict[str, int]:
    """Each field's column, which the table's account is told. Raises ChoiceNeeded if they are not enough."""
    try:
        found, clash = _answer_columns(table, chosen), ""
    except TableError as error:
        found, clash = {}, f"{error} Or choose the one to use."
    unmatched = dict.fromkeys(field.key for field in _ANSWER_FIELDS)
    columns = found | match_columns(table, RECORD_FIELDS, {**unmatched, **found, **chosen})
    if {"given_name", "family_name"} <= columns.keys():
        columns.pop("full_name", None)
    labels = {field.key: field.label for field in RECORD_FIELDS}
    table.account.used_columns = {at: labels.get(key, labels[TICKED]) for key, at in columns.items()}
    table.account.skipped_columns = dict.fromkeys(
        set(range(len(table.header))) - set(columns.values()), "not needed"
    )
    if message := clash or _what_is_missing(columns):
        raise ChoiceNeeded("columns", message)
    refuse_twin_columns(table, columns, {**found, **chosen})
    return columns


def _answer_columns(table: Spreadsheet, chosen: Chosen) -> dict[str, int]:
    """Among the columns and items that a person has not settled."""
    if chosen.get(TICKED) is not None:
        return {}
    header = tuple(
        "" if at in chosen.values() or ((item := item_named(heading)) and item.key in chosen) else heading
        for at, heading in enumerate(table.header)
    )
    found = answer_columns(replace(table, header=header))
    return {
        key: at for key, at in found.items() if at not in chosen.values() and key.rstrip("+") not in chosen
    }


def _what_is_missing(columns: dict[str, int]) -> str:
    if columns.keys().isdisjoint({"student_id", "given_name", "full_name"}):
        return "No column was recognised as the student's ID or name. Choose one."
    missing = [item.label for item in ITEMS if item.key not in columns]
    if not missing or TICKED in columns or (len(missing) == len(ITEMS) and "outcome" in columns):
        return ""
    return (
        f"The file has columns for {len(ITEMS) - len(missing)} of the {len(ITEMS)} items. "
        "A checklist needs them all, because unanswered is never “no”. "
        f"Choose the columns for: {', '.join(missing)}."
    )
