"""Checklist answers and outcomes as people keep them in spreadsheets.

A word that is not known is asked about in the table's account, and reads as unanswered until then.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from rules.item_headings import item_named, items_listed, plainly_named
from rules.items import ALL_ITEMS, BY_KEY, ITEMS, Item
from spreadsheets import Question, Spreadsheet, TableError, name_key
from spreadsheets.cells import slug

# What a cell's number format may add to a 1 or a 0.
_NUMBER_ENDINGS = ("", ".0", ".00", ",0", ",00", "e+00", ".00e+00")
SPELLINGS = {
    **dict.fromkeys(["yes", "y", "true", *(f"1{ending}" for ending in _NUMBER_ENDINGS)], True),
    **dict.fromkeys(["no", "n", "false", *(f"0{ending}" for ending in _NUMBER_ENDINGS)], False),
    "": None,
}
NO_ANSWER = frozenset({"", "na", "n/a", "n.a", "#n/a", "nan", "null"})
_TICKS, _CROSSES = frozenset("✓✔☑✅√"), frozenset("✗✘❌\u00d7")
_ANSWERS = {
    **SPELLINGS,
    **dict.fromkeys([*_TICKS, "checked", "ticked"], True),
    **dict.fromkeys(["☐", "unchecked", "unticked"], False),
    **dict.fromkeys(NO_ANSWER, None),
}
_OUTCOMES = _ANSWERS | {
    f"{subject}{denial}{verb}": not denial
    for subject in ("", "adhd ")
    for denial in ("", "not ")
    for verb in ("confirmed", "diagnosed")
}
_CHOICES = {"yes": "Yes", "no": "No", "blank": "No answer was given"}
_MEANINGS: Mapping[str | None, bool] = {"yes": True, "no": False}
_MOST_UNKNOWN_WORDS = 12
_LONGEST_QUOTE = 40

TICKED = "ticked"
_TICKED_HEADINGS = frozenset({"ticked", "itemsticked", "items", "difficulties", "symptoms"})
_NOTHING_TICKED = frozenset({"none", "noneofthese", "noneoftheabove", "noneapply"})
_ROWS_FOR_EVIDENCE = 200
_BESIDE_ITEMS = re.compile("outcome|date|timestamp|(student|pupil|child)?s?(id|name)")


class Answers(NamedTuple):
    """Two patterns: the items with a yes, and the items with any answer."""

    yes: int
    answered: int

    @property
    def pattern(self) -> int | None:
        return self.yes if self.answered == ALL_ITEMS else None


def checklist_heading(heading: str) -> str | None:
    """What a column of checklists holds. It marks the header row: give it to `read_file` or `read_table`."""
    if item := item_named(heading):
        return item.key
    key = name_key(heading)
    return TICKED if key in _TICKED_HEADINGS else key if _BESIDE_ITEMS.fullmatch(key) else None


def item_columns(table: Spreadsheet) -> dict[Item, int]:
    """The column of each item that has one."""
    columns, items = {}, list(map(item_named, table.header))
    for item in ITEMS:
        found = [column for column, named in enumerate(items) if named is item]
        found = [column for column in found if plainly_named(table.header[column])] or found
        if found:
            columns[item] = only_column(table, item.key, found, _known)
    return columns


def only_column(table: Spreadsheet, key: str, found: Sequence[int], read: Callable[[str], object]) -> int:
    """The first of the columns that name one item, if they agree."""
    if len(found) > 1 and any(len(set(map(read, run))) > 1 for run in table.distinct(found)[0]):
        raise TableError(
            f"Columns {' and '.join(map(table.column_name, found))} each name the item {key}, "
            "and their answers differ. Rename or remove all but one."
        )
    return found[0]


def answer_columns(table: Spreadsheet) -> dict[str, int]:
    """By item key or, where a form lists all that were ticked in one cell, by `TICKED`."""
    columns = {item.key: column for item, column in item_columns(table).items()}
    if len(columns) == len(ITEMS):
        return columns
    listed = _columns_that_list_items(table)
    named = [column for column in listed if table.keys[column] in _TICKED_HEADINGS]
    # A form may ask in parts, each with its own items.
    in_parts = sum(listed.values()) == reduce(or_, listed.values(), 0)
    ticked = list(listed) if in_parts and not columns else named[:1]
    return {TICKED + "+" * part: column for part, column in enumerate(ticked)} or columns


def read_patterns(table: Spreadsheet) -> list[int | None]:
    """Each row's pattern, or None if it is unfinished. A missing item is a TableError."""
    columns = answer_columns(table)
    if TICKED not in columns and (missing := [item.key for item in ITEMS if item.key not in columns]):
        raise TableError(
            f"The file has no column for {', '.join(missing)}. "
            "Each of the 13 items needs one, headed by its key, label or wording."
        )
    answers, codes = _distinct_answers(table, columns)
    return list(map([each.pattern for each in answers].__getitem__, codes))


def read_answers(table: Spreadsheet, columns: Mapping[str, int]) -> list[Answers]:
    """Each row's answers. `columns` is like that of `answer_columns`, and may hold other keys too."""
    answers, codes = _distinct_answers(table, columns)
    return list(map(answers.__getitem__, codes))


def read_outcomes(table: Spreadsheet, column: int) -> list[bool | None]:
    runs, codes = table.distinct([column])
    meanings = _meanings(table, [column], {text for (text,) in runs}, "outcome", _OUTCOMES)
    return list(map([meanings[text] for (text,) in runs].__getitem__, codes))


def _distinct_answers(table: Spreadsheet, columns: Mapping[str, int]) -> tuple[list[Answers], Sequence[int]]:
    """Most rows repeat another's answers, so each distinct run of cells is read once."""
    items = {BY_KEY[key]: column for key, column in columns.items() if key in BY_KEY}
    ticked = [column for key, column in columns.items() if key.startswith(TICKED)]
    used = ticked or list(items.values())
    if not used:
        return [Answers(0, 0)], [0] * len(table.rows)
    status = _form_status_columns(table, max(used))
    runs, codes = table.distinct(used + status)
    cells = [run[: len(used)] for run in runs] if status else runs
    answers = _from_lists(table, cells) if ticked else _from_cells(table, items, cells)
    # REDCap exports a box as 0 whether it was left empty or never reached.
    incomplete = [at for at, run in enumerate(runs) if status and _is_incomplete(run[-1])]
    if any(answers[at].answered & ~answers[at].yes for at in incomplete):
        question = Question(
            "incomplete",
            f"Column {table.column_name(status[0])} marks forms as incomplete. Is a no in them an answer?",
            {"blank": "No: the item may not have been reached", "no": "Yes: those forms were finished"},
            remembered=False,
        )
        if table.account.ask(question, assuming="blank") == "blank":
            for at in incomplete:
                answers[at] = Answers(answers[at].yes, answers[at].yes)
    return answers, codes


def _form_status_columns(table: Spreadsheet, last_item: int) -> list[int]:
    """REDCap ends each form with its status. Columns may have been moved since."""
    found = [
        column
        for column, heading in enumerate(table.header)
        if re.fullmatch(r"\w+_complete|complete\?", heading.lower())
    ]
    return [column for column in found if column > last_item][:1] or found[-1:]


def _is_incomplete(status: str) -> bool:
    return not status or plain_word(status) == "incomplete" or _known(status) is False


def _from_cells(
    table: Spreadsheet, items: Mapping[Item, int], runs: Sequence[Sequence[str]]
) -> list[Answers]:
    texts = set().union(*runs)
    words = set(map(plain_word, texts))
    # Qualtrics exports a ticked box as its label.
    known = _ANSWERS | {word: True for word in words if plainly_named(word)}
    if words & _TICKS:
        known |= dict.fromkeys([*_CROSSES, "x"], False)  # With no tick beside it, a cross may be the tick.
    if any(re.fullmatch(r"[2-5]([.,]0+)?", word) for word in words):
        # On a scale, or where a survey numbers its choices, 1 need not be yes.
        known = {word: meaning for word, meaning in known.items() if not word.startswith("1")}
    meanings = _meanings(table, items.values(), texts, "answer", known)
    given = {meanings[text] for text in texts if text}
    if "" in texts and given == {True}:
        question = Question(
            "empty-cells",
            "The items are marked only where the answer is yes. What is an empty cell?",
            {
                "no": "No, in a row that has a yes",
                "all-no": "No, in every row",
                "blank": "No answer was given",
            },
        )
        empty = table.account.ask(question, assuming="blank" if words <= SPELLINGS.keys() else None)
        meanings[""] = False if empty in ("no", "all-no") else None
    else:
        empty = None
    bits = [item.bit for item in items]
    answers = []
    for run in runs:
        yes = answered = 0
        for bit, text in zip(bits, run, strict=True):
            if (meaning := meanings[text]) is not None:
                answered |= bit
                yes |= bit * meaning
        answers.append(Answers(yes, 0 if empty == "no" and not yes else answered))
    return answers


def _meanings(
    table: Spreadsheet,
    columns: Collection[int],
    texts: Iterable[str],
    kind: str,
    known: Mapping[str, bool | None],
) -> dict[str, bool | None]:
    meanings: dict[str, bool | None] = {}
    unknown: dict[str, list[str]] = {}
    for text in sorted(texts):
        meanings[text] = known.get(word := plain_word(text))
        if word not in known:
            unknown.setdefault(word, []).append(text)
    places = first_places(table, columns, unknown)
    for word, (index, column) in places.items():
        quoted = f'"{table.rows[index][column][:_LONGEST_QUOTE]}"'
        if len(unknown) > _MOST_UNKNOWN_WORDS or len(word) > _LONGEST_QUOTE:
            advice = "Write yes/no, y/n, 1/0 or true/false, or leave it blank."
            raise table.error(index, column, f"{quoted} is not an {kind}. {advice}")
        # Signs are spelt out, so that "+1" and "-1" have a key each.
        key = "-".join(map(slug, re.findall(r"[^\W_]+|\S", word)))
        question = Question(
            f"{kind}:{key}",
            f"What does the {kind} {quoted} mean?",
            _CHOICES,
            [table.cell_name(index, column)],
        )
        meanings |= dict.fromkeys(unknown[word], _MEANINGS.get(table.account.ask(question)))
    return meanings


def first_places(
    table: Spreadsheet, columns: Collection[int], words: Mapping[str, list[str]]
) -> dict[str, tuple[int, int]]:
    word_of = {text: word for word, texts in words.items() for text in texts}
    places: dict[str, tuple[int, int]] = {}
    for column in columns if words else ():
        cells = table.column(column)
        for text in list(word_of.keys() & cells)[: _MOST_UNKNOWN_WORDS * 10]:
            place = (cells.index(text), column)
            places[word_of[text]] = min(place, places.get(word_of[text], place))
    return dict(sorted(places.items(), key=lambda entry: entry[1]))


def _from_lists(table: Spreadsheet, runs: Sequence[Sequence[str]]) -> list[Answers]:
    """Only "none of these" means no difficulties. An empty cell is a question that was passed over."""
    read = cache(_listed)
    others = list(dict.fromkeys(text for run in runs for text in run if not read(text)[1]))
    question = Question(
        "other-ticks",
        "Some lists of ticked items also hold something that is not one of the 13. What should be done?",
        {"ignore": "Count the items, and ignore the rest", "blank": "Treat those checklists as unfinished"},
        others[:_MOST_UNKNOWN_WORDS],
        remembered=False,
    )
    ignored = bool(others) and table.account.ask(question) == "ignore"
    answers = []
    for run in runs:
        yes = reduce(or_, (read(text)[0] for text in run))
        finished = all(_known(text) is not None and (ignored or read(text)[1]) for text in run)
        answers.append(Answers(yes, ALL_ITEMS if finished else yes))
    return answers


def _listed(text: str) -> tuple[int, bool]:
    if name_key(text) in _NOTHING_TICKED or _known(text) is None:
        return 0, True
    pattern, only_items = items_listed(text)
    return pattern, only_items and bool(pattern)


def _columns_that_list_items(table: Spreadsheet) -> dict[int, int]:
    """Each with the items that it lists."""
    found = {}
    for column, cells in enumerate(zip(*table.rows[:_ROWS_FOR_EVIDENCE], strict=True)):
        lists = [_listed(cell) for cell in cells if cell]
        pattern = reduce(or_, (pattern for pattern, _ in lists), 0)
        whole = sum(only_items for _, only_items in lists)
        if (
            (pattern or whole)
            if table.keys[column] in _TICKED_HEADINGS
            else pattern and 2 * whole > len(lists)
        ):
            found[column] = pattern
    return found


def plain_word(text: str) -> str:
    word = " ".join(unicodedata.normalize("NFKC", text).casefold().replace("\ufe0f", "").split())
    return word.rstrip(".") or word


def _known(text: str) -> bool | str | None:
    return _ANSWERS.get(plain_word(text), text)
