"""One column of a spreadsheet as numbers or categories."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rules.answer_files import SPELLINGS
from spreadsheets import Spreadsheet, TableError

_BLANKS = frozenset(["", "?", "-", "na", "n/a", "#n/a", "nan", "null"])
_POINT = re.compile(r"[+-]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)(e[+-]?\d{1,2})?")
_COMMA = re.compile(r"[+-]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)(e[+-]?\d{1,2})?")
_SPACED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}\b)")
_LONGEST_NUMBER = 40
_ROWS_FOR_EVIDENCE = 200


@dataclass(frozen=True)
class Values:
    # NaN for a blank. Text is numbered in alphabetical order, and no and yes are 0 and 1.
    numbers: np.ndarray
    # How many different texts there are; 0 for numbers and for yes/no.
    categories: int = 0


def read_values(table: Spreadsheet, column: int, *, mixed_is_text: bool = False) -> Values:
    """A column that is mostly numbers, but not wholly, is a TableError unless `mixed_is_text`."""
    cells = table.column(column)
    word_of = {cell: _word(cell) for cell in set(cells)}
    words = [word_of[cell] for cell in cells]
    times = {word: count for word, count in Counter(words).items() if word not in _BLANKS}
    marks = {word: _decimal_marks(word) for word in times}

    def refuse(word: str, problem: str) -> TableError:
        index = words.index(word)
        return table.error(index, column, f'"{cells[index][:_LONGEST_NUMBER]}" {problem}')

    categories = 0
    text = [word for word in times if not marks[word]]
    if times.keys() <= SPELLINGS.keys():
        meaning = {word: float(bool(SPELLINGS[word])) for word in times}
    elif not text:
        meaning = _numbers(table, marks, refuse)
    elif mixed_is_text or 2 * sum(times[word] for word in text) >= sum(times.values()):
        meaning, categories = {word: float(code) for code, word in enumerate(sorted(times))}, len(times)
    else:
        raise refuse(text[0], "is not a number, as the rest of its column is. Correct it or clear it.")
    return Values(np.array([meaning.get(word, np.nan) for word in words]), categories)


def _word(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).casefold().replace("\u2212", "-")
    return " ".join(text.split()).rstrip(".")


def _numbers(
    table: Spreadsheet, marks: dict[str, set[str]], refuse: Callable[[str, str], TableError]
) -> dict[str, float]:
    """The decimal mark is settled by the column's own cells or, failing that, by the file's."""
    possible = set.intersection(*marks.values())
    with_comma = next((word for word in marks if "," in word), "")
    if not possible:
        raise refuse(with_comma, "uses its comma differently from other cells. Write every number one way.")
    if len(possible) == 2 and any("," in word or "." in word for word in marks):
        elsewhere = (_decimal_marks(_word(cell)) for row in table.rows[:_ROWS_FOR_EVIDENCE] for cell in row)
        possible = possible.intersection(*filter(None, elsewhere)) or possible
    if len(possible) == 2 and with_comma:
        raise refuse(with_comma, "could be thousands or a decimal. Write it without the comma.")
    plain = str.maketrans("", "", ", ") if "." in possible else str.maketrans(",", ".", ". ")
    return {word: float(word.translate(plain)) for word in marks}


def _decimal_marks(word: str) -> set[str]:
    """The decimal marks with which this is a number: both, one or none."""
    if len(word) > _LONGEST_NUMBER:
        return set()
    word = _SPACED_THOUSANDS.sub("", word)
    return {mark for mark, form in ((".", _POINT), (",", _COMMA)) if form.fullmatch(word)}
