"""What a class list says of each family: the parents' email addresses, and the language at home."""

import re
from collections.abc import Iterable, Mapping

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.columns import Chosen
from screening.imports.rosters.reading.fields import PARENT_EMAILS
from screening.imports.rosters.reading.roster import Entry
from spreadsheets import Question, Spreadsheet, name_key

PARENT_KEYS = tuple(field.key for field in PARENT_EMAILS)
ENGLISH, ANOTHER = "en", "another"
_PARENT = "parent|guardian|mother|father|carer|caregiver|custodian|mum|mom|dad"
_OF_A_PARENT = re.compile(f"{_PARENT}|family(?!name)|^(primary|main|first|second|third)?contact|^[pg]\\d")
_NEVER_A_PARENTS = re.compile(
    "teacher|tutor|staff|instructor|advis[oe]r|counsel|school|emergency|doctor|social|sibling|grand|god"
)
_OF_THE_STUDENT = re.compile("student|pupil|child|learner")
_RELATIONSHIP = re.compile("relation|contact\\d?type")
_RESPONSIBILITY = re.compile("parentalresp|custody|^(is)?legalguardian$")
_IS_GUARDIAN = re.compile(f"{_PARENT}|primary|^(m|f|pam|paf|madre|padre)$")
# Relationships that have a parent's word in them and are someone else.
_SOMEONE_ELSE = re.compile(
    rf"\b(grand?|god|former)\W*({_PARENT})|({_PARENT})(['\u2019]s \w|\W*in\W*law)\w*|\bof (the )?({_PARENT})",
    re.I,
)
# An address with a word, and then only a space or a comma, before it.
_AFTER_A_WORD = re.compile(rf"(?<![^\s,;])([\w.-]*\w\.?)(?:,|\s+)({values.EMAIL.pattern})")
_LABEL = re.compile(f"(step)?({_PARENT})s?\\d?|and|or|email|home|work")
_SAYS_NOTHING = ("", "secondary", "family", "contact")
_LANGUAGES = {
    "es": re.compile(r"(spanish|espanol|castellano|castilian)\w*|(es|spa)(es|mx|us|419)?"),
    "hi": re.compile(r"hindi\w*|hin?(in)?"),
    ENGLISH: re.compile(r"english\w*|eng?(gb|us|in)?|ingles"),
}


def home_language(cell: str) -> str:
    """Empty when the cell does not say."""
    if cell in ("हिन्दी", "हिंदी"):
        return "hi"
    word = name_key(values.stated(cell[:60])) if not cell.startswith("#") else ""
    return word and next((code for code, names in _LANGUAGES.items() if names.fullmatch(word)), ANOTHER)


def is_guardian(relationships: Iterable[str]) -> bool:
    """An emergency contact, a relative or a doctor is not someone to ask for consent."""
    said = {word: each for each in relationships if (word := name_key(each)) not in _SAYS_NOTHING}
    own = (name_key(_SOMEONE_ELSE.sub("", each[:100])) for each in said.values())
    return not said or ("self" not in said and any(map(_IS_GUARDIAN.search, own)))


def parent_emails(cell: str) -> list[str]:
    """The end of "ana lee@x.org" is a stranger's address, so it stays whole, and is reported as not valid."""
    broken = {
        address: f"{word} {address}"
        for word, address in _AFTER_A_WORD.findall(cell[:1000].lower())
        if not _LABEL.fullmatch(name_key(word))
    }
    return [broken.get(each, each) for each in values.emails(cell)]


def parent_columns(table: Spreadsheet, chosen: Chosen, asks: bool) -> dict[str, int | None]:
    """A column such as "Email" may be the student's own, so it is used only when a person says so."""
    free = [key for key in PARENT_KEYS if key not in chosen]
    found = []
    for column, key in enumerate(table.keys):
        if "mail" not in key or column in chosen.values() or _NEVER_A_PARENTS.search(key):
            continue
        is_students = _OF_THE_STUDENT.search(key) and not re.search(_PARENT, key)
        examples = [] if is_students else [cell for cell in table.column(column) if "@" in cell][:4]
        if examples and (_OF_A_PARENT.search(key) or (asks and _is_said_to_be(table, column, examples))):
            found.append(column)
    return dict.fromkeys(free) | dict(zip(free, found, strict=False))


def _is_said_to_be(table: Spreadsheet, column: int, examples: list[str]) -> bool:
    question = Question(
        f"addresses:{table.keys[column][:40]}",
        f"Whose email addresses are in column {table.column_name(column)}?",
        {"parents": "Parents' or carers': store them", "skip": "Someone else's: leave them out"},
        examples,
    )
    return table.account.ask(question, assuming="skip") == "parents"


def read_families(cells: Cells, entries: list[Entry]) -> None:
    """`entries` has one for each row."""
    if "home_language" in cells.columns:
        for entry, language in zip(entries, cells.read("home_language", home_language), strict=True):
            entry.language = language
    table, used = cells.table, [cells.columns[key] for key in PARENT_KEYS if key in cells.columns]
    if not used:
        return
    others = [
        at
        for at, key in enumerate(table.keys)
        if "mail" in key and at not in used and (_OF_THE_STUDENT.search(key) or "teacher" in key)
    ]
    described = {at: (_beside(table, at, _RELATIONSHIP), _beside(table, at, _RESPONSIBILITY)) for at in used}
    for entry, row in zip(entries, table.rows, strict=True):
        if not any("@" in row[at] for at in used):
            continue
        not_a_parents = {each for at in others for each in values.emails(row[at])}
        entry.addresses = tuple(
            address
            for at, (relationships, responsibilities) in described.items()
            if is_guardian(row[each] for each in relationships)
            and not any(values.yes_or_no(row[each]) is False for each in responsibilities)
            for address in parent_emails(row[at])
            if address not in not_a_parents
        )


def _beside(table: Spreadsheet, column: int, kind: re.Pattern[str]) -> list[int]:
    """The columns of this kind that are about the same contact: "Parent 2 email" has "Parent 2 relation"."""

    def whose(key: str) -> list[str]:
        return re.findall(r"\d+|mother|father|emergency", key)

    return [
        at
        for at, key in enumerate(table.keys)
        if kind.search(key) and whose(key) == whose(table.keys[column])
    ]


def join_contacts(entries: list[Entry], first_rows: Mapping[int, int]) -> None:
    """A row that only gives a further contact hands its addresses to the student's first row."""
    for index, first in first_rows.items():
        if (further := entries[index].addresses) is not None:
            entries[first].addresses = (*(entries[first].addresses or ()), *further)
