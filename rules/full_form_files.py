"""Full forms as people keep them in spreadsheets: 18 columns of words or numbers. A blank is never 0."""

import re
from collections.abc import Collection, Iterable, Mapping
from functools import partial, reduce
from operator import add

from rules.answer_files import NO_ANSWER, checklist_heading, first_places, only_column, plain_word
from rules.full_form import FULL_ITEMS, ITEMS_IN_DOMAIN, SCALE, SYMPTOM_FROM, FullItem
from rules.item_headings import full_item_named, plainly_full_item
from rules.items import Domain
from spreadsheets import Question, Spreadsheet, TableError
from spreadsheets.cells import slug

_STEPS = (
    "never or rarely, rarely or never, never rarely, never, rarely, not at all",
    "sometimes, occasionally, just a little",
    "often, quite a bit",
    "very often, v often, very much",
)
_WORDS = {word: rating for rating, words in enumerate(_STEPS) for word in words.split(", ")}
_NUMBER = re.compile(r"([-+]?\d{1,6})(?:[.,](\d+))?(?:e\+00)?", re.ASCII)
_CHOICES = {**{str(rating): step for rating, step in enumerate(SCALE)}, "blank": "No answer was given"}
_HOW_TO_RATE = "Write 0 to 3, or never or rarely, sometimes, often, very often, or leave it blank."
_MOST_UNKNOWN_WORDS, _LONGEST_QUOTE = 12, 40
_ROWS_TO_DOUBT_A_SCALE = 20
# A row is one number, added up from its cells: two digits for the total, and two for each domain's symptoms.
# A blank adds more symptoms than a domain has.
_PLACE = {Domain.INATTENTION: 100, Domain.HYPERACTIVITY: 100 * 100}
_BLANK = ITEMS_IN_DOMAIN + 1
# So few columns hold few different runs of cells, and each run is read once.
_IN_THREES = [FULL_ITEMS[start : start + 3] for start in range(0, len(FULL_ITEMS), 3)]
Result = tuple[int | None, int | None, int | None]


def full_form_heading(heading: str) -> str | None:
    """Marks the header row: give it to `read_file`."""
    item = full_item_named(heading)
    return item.key if item else checklist_heading(heading)


def has_every_item(table: Spreadsheet) -> bool:
    return set(map(full_item_named, table.header)) >= set(FULL_ITEMS)


def read_full_forms(table: Spreadsheet) -> tuple[list[int], dict[int, Result]]:
    """A key for each row, and each key's three counts. One that needs a blank cell is None."""
    columns = _item_columns(table)
    groups = [(items, *table.distinct([columns[item] for item in items])) for items in _IN_THREES]
    texts = {text for _, runs, _ in groups for run in runs for text in run}
    ratings = _ratings(table, columns.values(), texts)
    parts: list[Iterable[int]] = []
    for items, runs, codes in groups:
        sums = [sum(map(_packed, items, map(ratings.__getitem__, run))) for run in runs]
        parts.append(map(sums.__getitem__, codes))
    keys = list(reduce(partial(map, add), parts))
    return keys, {key: _unpacked(key) for key in set(keys)}


def _packed(item: FullItem, rating: int | None) -> int:
    place = _PLACE[item.domain]
    return _BLANK * place if rating is None else rating + place * (rating >= SYMPTOM_FROM)


def _unpacked(key: int) -> Result:
    symptoms = (key // place % 100 for place in _PLACE.values())
    inattention, hyperactivity = (each if each < _BLANK else None for each in symptoms)
    return inattention, hyperactivity, None if None in (inattention, hyperactivity) else key % 100


def _item_columns(table: Spreadsheet) -> dict[FullItem, int]:
    columns, items = {}, list(map(full_item_named, table.header))
    for item in FULL_ITEMS:
        found = [column for column, named in enumerate(items) if named is item]
        if found:
            plain = [column for column in found if plainly_full_item(table.header[column])]
            columns[item] = only_column(table, item.key, plain or found, _written_rating)
    if missing := [item.key for item in FULL_ITEMS if item not in columns]:
        raise TableError(
            f"The file has no column for {', '.join(missing)}. Each of the full form's 18 items needs one, "
            "headed by its key, label or wording. For the 13-item checklist, leave out --form full."
        )
    return columns


def _written_rating(text: str) -> int | str:
    """As in "2", "Often", "2 - Often" or "Often (3)": words outrank the number that a survey gives them."""
    word = plain_word(text)
    if number := _NUMBER.fullmatch(word):
        return word if (number[2] or "").strip("0") else int(number[1])
    return _WORDS.get(" ".join(re.findall(r"[^\W\d_]+", word)), word)


def _ratings(table: Spreadsheet, columns: Collection[int], texts: set[str]) -> dict[str, int | None]:
    written = {text: _written_rating(text) for text in sorted(texts) if plain_word(text) not in NO_ANSWER}
    numbers = {text: value for text, value in written.items() if _NUMBER.fullmatch(plain_word(text))}
    lowest = _lowest_number(table, set(numbers.values()), only_numbers=numbers == written)
    ratings: dict[str, int | None] = dict.fromkeys(texts)
    unknown: dict[str, list[str]] = {}
    for text, value in written.items():
        rating = value - lowest if isinstance(value, int) and text in numbers else value
        if isinstance(rating, int) and rating in range(len(SCALE)):
            ratings[text] = rating
        else:
            unknown.setdefault(plain_word(text), []).append(text)
    return ratings | _asked_about(table, columns, unknown)


def _lowest_number(table: Spreadsheet, numbers: set[int | str], only_numbers: bool) -> int:
    """Read as 0 to 3, a file that counts from 1 would make a symptom of every "sometimes"."""
    is_long = len(table.rows) >= _ROWS_TO_DOUBT_A_SCALE and only_numbers
    if numbers == {0, 1} and is_long:
        text = "Every rating is 0 or 1. If those mean no and yes, this is not the full form, which runs to 3."
        table.account.ask(Question("zero-or-one", text, {"ratings": "1 means sometimes"}, remembered=False))
    if not numbers or not numbers <= {1, 2, 3, 4}:
        return 0
    seen = "Some ratings are 4 and none is 0" if 4 in numbers else "No rating is 0"
    question = Question(
        "lowest-rating",
        f"{seen}, as on a scale of 1 to 4. The full form's is 0 to 3. Which number means never or rarely?",
        {"0": "The scale is 0 to 3", "1": "The scale is 1 to 4: take 1 from every rating"},
        remembered=False,
    )
    answer = table.account.ask(question, assuming=None if 4 in numbers or is_long else "0")
    # Until it is answered nothing is scored, and a 4 need not be reported twice.
    return int(answer or 1)


def _asked_about(
    table: Spreadsheet, columns: Collection[int], unknown: Mapping[str, list[str]]
) -> dict[str, int | None]:
    ratings: dict[str, int | None] = {}
    for word, (index, column) in first_places(table, columns, unknown).items():
        quoted = f'"{table.rows[index][column][:_LONGEST_QUOTE]}"'
        if word in ("yes", "no", "y", "n", "true", "false"):
            raise table.error(index, column, f"{quoted} does not say how often. {_HOW_TO_RATE}")
        if len(unknown) > _MOST_UNKNOWN_WORDS or len(word) > _LONGEST_QUOTE or _NUMBER.fullmatch(word):
            raise table.error(index, column, f"{quoted} is not on the full form's scale. {_HOW_TO_RATE}")
        key = "-".join(map(slug, re.findall(r"[^\W_]+|\S", word)))
        place = table.cell_name(index, column)
        answer = table.account.ask(Question(f"rating:{key}", f"What does {quoted} mean?", _CHOICES, [place]))
        ratings |= dict.fromkeys(unknown[word], int(answer) if answer and answer != "blank" else None)
    return ratings
