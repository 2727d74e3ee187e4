"""The columns of a spreadsheet of past records."""

from rules.answer_files import item_columns
from rules.items import ITEMS
from screening.imports.rosters.reading import fields
from screening.imports.rosters.reading.columns import Chosen, Field, match_columns
from spreadsheets import Spreadsheet, TableError

ITEM_FIELDS = tuple(Field(item.key, item.label, f"{item.key},{item.label}") for item in ITEMS)
RECORD_FIELDS = (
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
        "date completed, completed on, date, completion time, timestamp, submitted at, submitted",
    ),
    Field("rater", "Rater (teacher or parent)", "rater type, rater, respondent, informant, completed by"),
    Field("rater_name", "Rater's name", "rater name, teacher name, teacher"),
    *ITEM_FIELDS,
    Field("ticked", "Items ticked, in one column", "ticked, items ticked, items, difficulties, symptoms"),
    Field("outcome", "Outcome (yes or no)", "outcome, adhd confirmed, confirmed, diagnosed, diagnosis, adhd"),
    Field("outcome_source", "Source of the outcome", "outcome source, source of outcome, assessed by"),
    Field(
        "outcome_date", "Date of the outcome", "outcome date, date of outcome, diagnosis date, assessed on"
    ),
)


def record_columns(table: Spreadsheet, chosen: Chosen) -> dict[str, int]:
    try:
        items: dict[str, int | None] = {item.key: column for item, column in item_columns(table).items()}
    except TableError:
        items = {}  # Two columns claim one item: matching by name leaves that for a person to settle.
    columns = match_columns(table, RECORD_FIELDS, {**items, **chosen})
    if all(item.key in columns for item in ITEMS):
        columns.pop("ticked", None)
    if {"given_name", "family_name"} <= columns.keys():
        columns.pop("full_name", None)
    return columns
