"""What each column of a class list is taken for. One that may decide something is asked about."""

import datetime as dt
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.columns import Chosen, is_microsoft_form, match_columns
from screening.imports.rosters.reading.dates import DateOrder, parse_date
from screening.imports.rosters.reading.families import PARENT_KEYS, parent_columns
from screening.imports.rosters.reading.fields import ROSTER_FIELDS
from screening.imports.rosters.reading.standing import REMARKS
from screening.imports.rosters.reading.values import leading_year
from spreadsheets import Question, Spreadsheet
from spreadsheets.table import column_letters

BIRTH_PARTS = ("birth_day", "birth_month", "birth_year")
_FIELDS = {field.key: field for field in ROSTER_FIELDS}
_SAMPLE = 200
_OF_BIRTH = "(dateofbirth|dob|birthdate|birth)?"
_BIRTH_PARTS = [re.compile(f"{_OF_BIRTH}({part})") for part in ("day|dd|date", "month|mm", "year|yyyy|yy")]
_NO_YEAR_GROUP = re.compile(r"(19|20)\d\d(\s*[-/]\s*\d+)?|[A-F][+-]?")
_COUNTS_ROWS = re.compile(
    r"(class)?roll(no|num|number)?|(s|sr|sl|serial|row|seat)?(no|num|number)|sn|recordid|index"
)
_ANOTHER_MATTER = re.compile(
    r"parent(?!\w* (consent|permission))|father|mother|guardian|contact|carer|emergency|sibling|teacher|staff"
    r"|prev|prior|last (year|class|school)|former|next|\bold\b|(admi|adm\b|join|entry|enrol).*(class"
    r"|grade|std|date)"
    r"|(class|grade|std|date).*(admi|adm\b|join|entry|enrol)|joined|admitted|start|\bdo[aj]\b|time"
    r"|created|updated|modified"
    r"|\bfees?\b|meal|lunch|fsm|premium|\b(sen|send|iep|504|ell?|esl|eal|lep|sped|bus|age|pin|zip|ssn|rte)\b"
    r"|special|transport|route|photo|media|trip|internet|medic|vaccin|immuni|aadh?aa?r|bank|account"
    r"|phone|mobile|\btel\b|mail|address|post ?code|blood|house|caste|categor|ethnic|race|religio|langua"
    r"|resid"
    r"|attend|score|marks|test|exam|level|reading|math|english|locker|library|login|user|password|place"
    r"|country"
    r"|certificate|in words|middle|preferred|nick|school|family (id|no|code)|gifted|marital|care\b"
)


class _Clue(NamedTuple):
    """A column may be one of `fields` if its heading has such a word, or its cells look the part."""

    fields: tuple[str, ...]
    heading: str
    cells: Callable[[list[str]], bool] = lambda cells: False


def _mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    return sum(map(bool, map(test, cells))) >= 0.8 * len(cells)


def _is_birth_date(cell: str) -> bool:
    today = dt.date.today()
    for order in DateOrder:
        try:
            date = None if cell.isdigit() else parse_date(cell, order, today)
        except ValueError:
            continue
        return bool(date and 3 <= today.year - date.year <= 20)
    return False


def _are_ids(cells: list[str]) -> bool:
    shaped = re.compile(r"[A-Za-z]{1,4}[/-]?\d{3,12}[A-Za-z]?|\d{4,9}").fullmatch
    return len(set(cells)) == len(cells) > 1 and _mostly(shaped, cells)


def _are_names(cells: list[str]) -> bool:
    shaped = re.compile(r"[^\W\d_a-z][^\W\d_]*(['\u2019. -]+[^\W\d_]+)?\.?").fullmatch
    return 2 * len(set(cells)) > len(cells) > 1 and max(map(len, cells)) > 3 and _mostly(shaped, cells)


def _are_statuses(cells: list[str]) -> bool:
    return any(len(cell) > 1 and values.says_left(cell) for cell in cells)


_CLUES = (
    _Clue(("consent", "opted_out"), r"consent|permission|\bopt(ed|s)? ?(out|in)|screen"),
    _Clue(
        ("status", "left_on"),
        r"status|active|\b(left|leaver?|leaving|withdr\w+|exit\w*|tc|end date)\b",
        _are_statuses,
    ),
    _Clue(("birth_date",), r"birth|born|\bd ?o ?b\b", lambda cells: _mostly(_is_birth_date, cells)),
    _Clue(
        ("sex",), r"\b(sex|gender)\b", lambda cells: {"F", "M"} <= set(map(values.sex, cells)) <= {*"FMX", ""}
    ),
    _Clue(("family_name", "given_name"), r"(?!)", _are_names),
    _Clue(("family_name",), r"sur ?name|(last|family) ?name|^initials?$"),
    _Clue(("given_name",), r"fore ?name|(first|given) ?name"),
    _Clue(
        ("class", "section"),
        r"class|\b(form|cls|(h(o?me?)? ?)?r(oo)?m|reg|tutor|group"
        r"|batch|cohort|sec|sect|section|div|division)\b",
        lambda cells: _mostly(re.compile(r"(Y?\d\d?|[IVX]{1,4}[ -])[ -]?[A-Z]{1,2}").fullmatch, cells),
    ),
    _Clue(("section",), r"\b(sec|sect|section|div|division)\b", lambda cells: set(cells) <= set("ABCDE")),
    _Clue(("year_group",), r"\b(grade|year|yr|std|standard)\b"),
    _Clue(
        ("student_id",), r"\b(id|uid|upn|identifier|ref|reference|admission|adm|admn|reg|regn)\b", _are_ids
    ),
)


def settle_columns(table: Spreadsheet, chosen: Chosen, stores_addresses: bool = False) -> dict[str, int]:
    """The columns that will be read. The table's account says why each of the others is not."""
    if len(table.header) == 1 and not chosen and not match_columns(table, ROSTER_FIELDS, {}):
        chosen = {"full_name": 0}
    step = len(table.rows) // _SAMPLE + 1
    samples = [[row[at] for row in table.rows[::step] if row[at]] for at in range(len(table.header))]
    no_years = [at for at, cells in enumerate(samples) if cells and _holds_no_year_group(table, at, cells)]
    chosen = {**_birth_parts(table, chosen), **parent_columns(table, chosen, stores_addresses), **chosen}
    columns = match_columns(table, ROSTER_FIELDS, chosen, no_years)
    reasons = dict.fromkeys(no_years, "it holds marks or calendar years")
    for key in () if stores_addresses else columns.keys() & PARENT_KEYS:
        reasons[columns.pop(key)] = "storing parents' email addresses is off"
    if "section" not in columns | dict(chosen) and _is_section_name(table, columns):
        columns["section"] = columns.pop("subject_class")
    if any(table.header):
        for column, cells in enumerate(samples):
            if column not in columns.values() and column not in reasons:
                cells = cells or list(filter(None, table.column(column)))[:_SAMPLE]
                reasons[column] = _consider(table, column, cells, columns, chosen, samples)
    if _is_family_name(columns, samples):
        columns["family_name"] = columns.pop("full_name")
    used = _without_needless(columns)
    account = table.account
    account.used_columns = {column: _FIELDS[key].label for key, column in used.items()}
    account.skipped_columns = {
        column: reasons.get(column)
        or ("another column says it better" if column in columns.values() else "not needed")
        for column in range(len(table.header))
        if column not in account.used_columns
    }
    return used


def _holds_no_year_group(table: Spreadsheet, column: int, cells: list[str]) -> bool:
    return table.keys[column] in _FIELDS["year_group"].name_keys and all(map(_NO_YEAR_GROUP.fullmatch, cells))


def _birth_parts(table: Spreadsheet, chosen: Chosen) -> dict[str, int | None]:
    """Three columns side by side, in any order."""
    for start in range(0 if "birth_date" in chosen else len(table.header) - 2):
        found: dict[str, int | None] = {
            key: column
            for column in range(start, start + 3)
            for key, part in zip(BIRTH_PARTS, _BIRTH_PARTS, strict=True)
            if part.fullmatch(table.keys[column])
        }
        if len(found) == len(BIRTH_PARTS):
            return found
    return {}


def _is_section_name(table: Spreadsheet, columns: dict[str, int]) -> bool:
    """In the US a section is a subject's class. Beside a class that is only a year, it is a part of that."""
    named = "subject_class" in columns and table.keys[columns["subject_class"]] == "sectionname"
    return named and "class" in columns and _are_years(set(table.column(columns["class"])) - {""})


def _is_family_name(columns: dict[str, int], samples: list[list[str]]) -> bool:
    """Beside "First name", a column called "Name" holds either the whole name or the rest of it."""
    if "family_name" in columns or not {"full_name", "given_name"} <= columns.keys():
        return False
    wholes, givens = samples[columns["full_name"]], samples[columns["given_name"]]
    words = set(re.findall(r"\w+", " ".join(wholes).casefold()))
    is_apart = _mostly(lambda cell: words.isdisjoint(re.findall(r"\w+", cell.casefold())), givens)
    return is_apart and 2 * len(givens) > len(wholes) and _are_single_words(wholes)


def _are_single_words(cells: list[str]) -> bool:
    return 2 * sum(" " not in cell for cell in cells) > len(cells)


def _are_years(cells: Iterable[str]) -> bool:
    return all(year and not rest for year, rest in map(leading_year, cells))


def _without_needless(columns: dict[str, int]) -> dict[str, int]:
    """A column that another makes needless is left out, so that it cannot fail a row."""
    in_parts = set(BIRTH_PARTS) <= columns.keys() and "birth_date" not in columns
    needless = {
        "full_name": {"given_name", "family_name"} <= columns.keys(),
        "given_name": "full_name" in columns and "family_name" not in columns,
        "subject_class": "class" in columns,
        **dict.fromkeys(BIRTH_PARTS, not in_parts),
    }
    return {key: column for key, column in columns.items() if not needless.get(key)}


def _consider(
    table: Spreadsheet,
    column: int,
    cells: list[str],
    columns: dict[str, int],
    chosen: Chosen,
    samples: list[list[str]],
) -> str:
    """Asks about a column that may decide something. It goes into `columns`, or this returns why not."""
    key = table.keys[column]
    words = " ".join(
        re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", table.header[column][:200]))
    ).lower()
    if not cells:
        return "it is empty"
    if (
        _COUNTS_ROWS.fullmatch(key)
        or table.header[column] == "#"
        or (is_microsoft_form(table) and key == "id")
    ):
        return "it numbers the rows, and is no lasting ID"
    if key and REMARKS.fullmatch(key):
        return "only searched for notes that a student has left"
    if any(
        key in _FIELDS[field].name_keys
        for field, own in chosen.items()
        if own != column and field not in PARENT_KEYS
    ):
        return "you chose not to use it"
    # "Left school" and "Consent of parent" are about the student, whatever else they mention.
    is_aside = _ANOTHER_MATTER.search(
        re.sub(r"(left|leaving) school|(of|from) (parent|guardian)\w*", "", words)
    )
    lacking = _lacking(columns, samples) - chosen.keys()
    if re.search(r"\b(new|promoted|20\d\d)\b", words) and "class" not in chosen:
        lacking.add("class")  # Then the column that was recognised may be last year's.
    offered = [
        field
        for clue in _CLUES
        if (re.search(clue.heading, words) or clue.cells(cells)) and (not is_aside or "screen" in words)
        for field in clue.fields
        if field in lacking and (field != "year_group" or _mostly(lambda cell: leading_year(cell)[0], cells))
    ]
    if not offered:
        return ""
    question = Question(
        f"column:{key[:40] or column_letters(column).lower()}",
        f"What is in column {table.column_name(column)}?",
        {**{field: _FIELDS[field].label for field in offered}, "skip": "Something else: leave it out"},
        list(dict.fromkeys(cells))[:4],
    )
    answer = table.account.ask(question)
    if answer in offered:
        columns[answer] = column
    return "you chose not to use it" if answer else "it is asked about"


def _lacking(columns: dict[str, int], samples: list[list[str]]) -> set[str]:
    """The fields that another column could still add something to."""
    lacking = _FIELDS.keys() - {key for key, column in columns.items() if samples[column]}
    if "status" in columns and all(values.says_left(cell) is None for cell in samples[columns["status"]]):
        lacking.add("status")  # It is about something else, such as who boards.
    elif "status" not in lacking:
        lacking.discard("left_on")
    if "full_name" in columns and not _are_single_words(samples[columns["full_name"]]):
        lacking -= {"given_name", "family_name"}
    elif {"full_name", "family_name"} <= columns.keys():
        lacking.discard("given_name")
    if set(BIRTH_PARTS) <= columns.keys():
        lacking.discard("birth_date")
    if "class" not in lacking and all(all(leading_year(cell)) for cell in samples[columns["class"]]):
        lacking.discard("section")  # As in "3A", the class has its section already.
    if "section" not in lacking and "year_group" not in lacking:
        lacking.discard("class")
    return lacking
