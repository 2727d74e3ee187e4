"""Whether each student is still at the school, and what their parent has said about screening."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Mapping
from itertools import compress

from screening.imports.rosters.reading import values
from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.dates import DateOrder, parse_date
from screening.imports.rosters.reading.roster import count_of
from spreadsheets import Question, name_key

LEFT, CURRENT = "left", "current"
REMARKS = re.compile("(.*remarks?|notes?|comments?|.*reason.*leaving|leavingreason)?")
_HERE_OR_NOT = {CURRENT: "They are at the school", LEFT: "They have left, or have not started"}
_CONSENT = {
    "yes": "They may be screened",
    "no": "They may not be screened",
    "blank": "There is no answer yet",
}
# A column called "Status" may say what kind of student each is.
_KIND_OF_STUDENT = re.compile(
    r"day(scholar|pupil|student)?|boarder|boarding|hostell?er|regular|new(admission|student)?|old(student)?"
    r"|continuing|returning|promoted|repeater|present|absent|fulltime|parttime|(current)?main(dual.*)?"
)
_GIVEN = re.compile("(consent)?(given|granted)|agreed?|consented|optedin|optin")
_REFUSED = re.compile("(consent)?(refused|declined|denied|withdrawn|withheld)|optedout|optout|noconsent")
_NO_REPLY = re.compile("not(returned|received|recorded|asked)|awaiting.*|no(reply|response)")
_HINT_OF_LEAVING = re.compile(
    r"\b(left(?![ -](hand|ear|eye|arm|leg|side))|leavers?|withdr[ae]wn?|transferr?ed(?! (in|from))|t\.?c\b"
    r"|struck off|drop(ped)? ?out|off roll|moved (away|to|out)|inactive|deceased|no longer)\b",
    re.I,
)
_BESIDE_A_NAME = re.compile(r"[(\[]| - ")
_MOST_UNKNOWN = 25


class Meanings:
    """Asks what the unknown words of one column mean, once each."""

    def __init__(self, cells: Cells, key: str, choices: Mapping[str, str]) -> None:
        self._cells, self._key, self._choices = cells, key, choices
        self._asked: set[str] = set()

    def of(self, cell: str) -> str | None:
        table = self._cells.table
        word = "-" * cell.startswith("-") + (name_key(cell) or cell)[:40] + "-maybe" * ("?" in cell)
        column = table.column_name(self._cells.columns[self._key])
        self._asked.add(word)
        if len(self._asked) > _MOST_UNKNOWN:
            raise ChoiceNeeded(
                "columns",
                f"Column {column} has more than {_MOST_UNKNOWN} values that are not understood, such "
                f'as "{cell[:40]}". Choose another column for it, or leave it out.',
            )
        key = f"{self._key.replace('_', '-')}:{word}"
        text = f'What does "{cell[:60]}" mean in column {column}?'
        # A longer text may name a child.
        return table.account.ask(Question(key, text, self._choices, remembered=cell.count(" ") < 3))


def read_leaving(
    cells: Cells, order: DateOrder | None, todays: list[dt.date], notes: list[str]
) -> tuple[list[bool], list[dt.date | None]]:
    """For each row whether the student has left, and their leaving date, which may be still to come."""
    statuses = _statuses(cells)
    unreadable = Meanings(cells, "left_on", _HERE_OR_NOT)

    def leaving(cell: str) -> dt.date | bool | None:
        try:
            return parse_date(values.stated(cell), order, todays[0])
        except ValueError:
            said = values.says_left(cell)
            return unreadable.of(cell) == LEFT if said is None else said

    written = cells.read("left_on", leaving)
    left = list(map(bool, statuses))
    dated: dict[int, dt.date] = {}
    for at in compress(range(len(written)), written):
        if isinstance(day := written[at], dt.date):
            dated[at] = day
        else:
            left[at] = True
    past = {at for at, day in dated.items() if day < todays[at]}
    coming = Counter(day for at, day in dated.items() if at not in past)
    # Some systems give every student the end of the school year as an exit date.
    staying = left.count(False) - len(past)
    year_ends = {day for day, count in coming.items() if count > 2 and 2 * count > staying}
    if year_ends:
        notes.append(
            "Most students have the same leaving date. It is taken for the year's end, and not kept."
        )
    if disputed := sorted(at for at in past if statuses[at] is False):
        question = Question(
            "left-but-active",
            f"The leaving date has passed for {count_of(len(disputed), 'student')} whose status is active.",
            _HERE_OR_NOT,
            [cells.table.row_name(at) for at in disputed[:5]],
        )
        if cells.table.account.ask(question) != LEFT:
            past.difference_update(disputed)
    dates: list[dt.date | None] = [None] * len(left)
    for at, day in dated.items():
        if at in past or (day in coming and day not in year_ends and not left[at]):
            left[at], dates[at] = at in past, day
    for at in _noted_as_left(cells, left):
        left[at] = True
    return left, dates


def _statuses(cells: Cells) -> list[bool | None]:
    """True for a leaver, and None where the status does not say."""
    unknown, heading = Meanings(cells, "status", _HERE_OR_NOT), cells.heading_key("status")

    def status(cell: str) -> bool | None:
        said = values.says_left(cell, heading)
        if said is not None or not values.text(cell[:200]) or _KIND_OF_STUDENT.fullmatch(name_key(cell)):
            return said
        return unknown.of(cell) == LEFT or None

    return cells.read("status", status)


def _noted_as_left(cells: Cells, left: list[bool]) -> list[int]:
    """An office with no status column writes "left" or "TC" in the remarks, beside the name or on a tab."""
    table, account = cells.table, cells.table.account
    remarks = [
        at for at, key in enumerate(table.keys) if REMARKS.fullmatch(key) and at not in cells.columns.values()
    ]
    sources = [*map(table.column, remarks), table.sheets, cells.raw("class"), cells.raw("section")]
    for texts in map(cells.raw, cells.columns.keys() & {"full_name", "given_name", "family_name"}):
        if _BESIDE_A_NAME.search("\n".join(texts)):
            sources.append([text if _BESIDE_A_NAME.search(text) else "" for text in texts])
    rows: dict[str, dict[int, str]] = {}
    for source in sources:
        hints = {text: found[0] for text in set(source) if (found := _HINT_OF_LEAVING.search(text[:500]))}
        for at, text in enumerate(source if hints else ()):
            if text in hints and not left[at]:
                rows.setdefault(name_key(hints[text]), {})[at] = f"{table.row_name(at)}: {text[:80]}"
    leavers: list[int] = []
    for word, noted in sorted(rows.items()):
        text = f"A note suggests that {count_of(len(noted), 'student')} may have left. Have they?"
        question = Question(f"note:{word}", text, _HERE_OR_NOT, list(noted.values())[:10], remembered=False)
        leavers += noted if account.ask(question) == LEFT else ()
    return leavers


def read_consents(cells: Cells) -> list[bool | None]:
    """Where a file has both columns, a "no" in either stands."""
    given, not_opted_out = _consents(cells, "consent"), _consents(cells, "opted_out")
    return [False if kept is False else said for said, kept in zip(given, not_opted_out, strict=True)]


def _consents(cells: Cells, key: str) -> list[bool | None]:
    unknown = Meanings(cells, key, _CONSENT)

    def consent(cell: str) -> bool | None:
        word = "" if "?" in cell else name_key(cell)
        if (said := values.yes_or_no(cell)) is not None:
            return said == (key == "consent")
        if _GIVEN.fullmatch(word) or _REFUSED.fullmatch(word):
            return bool(_GIVEN.fullmatch(word))
        if not cell.strip("-") or _NO_REPLY.fullmatch(word) or (word and not values.stated(cell[:200])):
            return None
        return {"yes": True, "no": False}.get(unknown.of(cell) or "")

    return cells.read(key, consent)
