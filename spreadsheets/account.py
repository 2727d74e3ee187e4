"""What became of each part of a file, and what a person has still to say about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from spreadsheets.cells import slug

# Why the reader skips a row. Titles may name a class, and column names never do.
TITLE = "a title above the column names"
HEADER = "column names"
TOTAL = "a total"
LEFT_OUT = "left out, as you said"


@dataclass(frozen=True)
class Question:
    """`key` goes into a command's flag and is stored, so it names no child. Next term's file has it too."""

    key: str
    text: str
    # Each answer with its label. With none, the answer is typed.
    choices: Mapping[str, str] = field(default_factory=dict)
    # Values from the file that help to decide.
    examples: Sequence[str] = ()
    # False where the answer holds for this file alone, as one about a row does.
    remembered: bool = True


class Skipped(NamedTuple):
    """A row that is no record, such as a title, a heading or a total."""

    reason: str
    cells: Sequence[str]


@dataclass
class Account:
    """Every step of reading one file writes to the same account. A row that is not skipped was used."""

    answers: Mapping[str, str] = field(default_factory=dict)
    asked: dict[str, Question] = field(default_factory=dict)
    # What was taken for granted, by question. A person can still answer otherwise.
    assumed: dict[str, str] = field(default_factory=dict)
    skipped_sheets: dict[str, str] = field(default_factory=dict)
    # By sheet and the row's number in it. A file of one table has the sheet "".
    skipped_rows: dict[tuple[str, int], Skipped] = field(default_factory=dict)
    # By position in the table: what a column was taken for, or why it was not used.
    used_columns: dict[int, str] = field(default_factory=dict)
    skipped_columns: dict[int, str] = field(default_factory=dict)

    def ask(self, question: Question, assuming: str | None = None) -> str | None:
        """None until it is answered. Reading goes on, so that one visit asks everything."""
        self.asked[question.key] = question
        if assuming is not None:
            self.assumed[question.key] = assuming
        return self.answer_to(question)

    def answer_to(self, question: Question) -> str | None:
        answer = self.answers.get(question.key)
        fits = answer and (not question.choices or answer in question.choices)
        return answer if fits else self.assumed.get(question.key)

    def row_answers(self, sheet: str) -> Mapping[int, str]:
        """What a person has said that rows of this sheet are, by their numbers."""
        return self._row_answers.get(slug(sheet), {})

    @cached_property
    def _row_answers(self) -> dict[str, dict[int, str]]:
        sheets: dict[str, dict[int, str]] = {}
        for key, answer in self.answers.items():
            sheet, _, number = key.removeprefix("row:").rpartition(":")
            if key.startswith("row:") and answer and number.isdecimal() and len(number) < 10:
                sheets.setdefault(slug(sheet), {})[int(number)] = answer
        return sheets

    @property
    def unanswered(self) -> list[Question]:
        """While there are any, nothing may be stored or scored."""
        return [question for question in self.asked.values() if self.answer_to(question) is None]


def row_key(sheet: str, number: int) -> str:
    return f"row:{slug(sheet)}:{number}" if sheet else f"row:{number}"


def sheet_key(title: str) -> str:
    return f"sheet:{slug(title)}"
