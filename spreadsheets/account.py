"""What became of each part of a file, and what a person has still to say about it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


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

    @property
    def unanswered(self) -> list[Question]:
        """While there are any, nothing may be stored or scored."""
        return [question for question in self.asked.values() if self.answer_to(question) is None]
