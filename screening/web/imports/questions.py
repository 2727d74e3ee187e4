"""An account's questions as the preview shows them."""

from collections import defaultdict
from typing import Any, NamedTuple

from screening.imports.remembering import RememberingAccount
from spreadsheets import Question

ANSWER = "answer:"
QUESTIONS_SHOWN = 50


class Asking(NamedTuple):
    question: Question
    answer: str
    # Its radio button then sends nothing, so that a guess never comes back as a person's answer.
    is_assumed: bool


def questions_context(account: RememberingAccount, keys_in_grid: set[str]) -> dict[str, Any]:
    """Answers that have no control on the page travel in hidden fields."""
    groups: dict[str, list[Asking]] = defaultdict(list)
    recalled = {question.key for question in account.recalled}
    for key, question in account.asked.items():
        answer = account.answer_to(question) or ""
        is_assumed = bool(answer) and answer != account.answers.get(key)
        settled = "assumed" if is_assumed else "remembered" if key in recalled else "answered"
        if key == "encoding" and is_assumed:
            settled = "letters"  # Only a person can tell that these are right, so they are never folded away.
        groups[settled if answer else "open"].append(Asking(question, answer, is_assumed))
    shown = {name: group[:QUESTIONS_SHOWN] for name, group in groups.items()}
    on_page = keys_in_grid.union(each.question.key for group in shown.values() for each in group)
    hidden = [(ANSWER + key, answer) for key, answer in account.answers.items() if key not in on_page]
    return {"asked": shown, "hidden_answers": hidden}
