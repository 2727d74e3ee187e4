"""An account as a command prints it, and the flags that answer its questions."""

import codecs
import shlex
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator

from spreadsheets.account import HEADER, Account, Question, sheet_key
from spreadsheets.errors import TableError
from spreadsheets.table import Spreadsheet

_ROW_ANSWERS = ("student", "heading", "header", "skip")
_MOST_LISTED = 8


def add_answer_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", metavar="NAME", help="for text that is not Unicode, such as cp1250")
    parser.add_argument(
        "--answer",
        action="append",
        default=[],
        metavar="KEY=CHOICE",
        help="answer a question about the file, or correct a row, as in row:7=skip (repeatable)",
    )


def parse_answers(flags: Iterable[str], encoding: str | None = None) -> dict[str, str]:
    """From the values of --answer and --encoding."""
    answers = {}
    for flag in flags:
        key, _, choice = (part.strip() for part in flag.partition("="))
        key = key.lower()
        if not (key and choice):
            raise TableError(f'--answer takes KEY=CHOICE, such as row:7=skip, and not "{flag}".')
        if key.startswith("row:") and not (choice in _ROW_ANSWERS and key.rpartition(":")[2].isdecimal()):
            raise TableError(f"Write --answer row:NUMBER= and one of {', '.join(_ROW_ANSWERS)}.")
        answers[key] = choice
    if encoding := encoding or answers.get("encoding"):
        try:
            b"a".decode(encoding, "replace")
        except (LookupError, ValueError) as error:
            raise TableError(f'"{encoding}" is not an encoding. Try cp1252, cp1250 or mac-roman.') from error
        answers["encoding"] = codecs.lookup(encoding).name
    return answers


def account_lines(account: Account, table: Spreadsheet | None = None) -> list[str]:
    """What was skipped or assumed, then the open questions. With a `table`, its columns too."""
    lines = [
        f'Skipped the sheet "{title}": {reason}. To read it, add --answer {sheet_key(title)}=read'
        for title, reason in account.skipped_sheets.items()
    ]
    lines += _skipped_rows(account)
    if table:
        if table.sheets:
            lines.append(f"Read the sheets {', '.join(dict.fromkeys(table.sheets))}.")
        for verb, columns in (("Read", account.used_columns), ("Did not use", account.skipped_columns)):
            known = sorted(column for column in columns if column < len(table.header))
            lines += [f"{verb} column {table.column_name(column)}: {columns[column]}." for column in known]
    for question in account.asked.values():
        answer, given = account.answer_to(question), account.answers.get(question.key)
        if given and given != answer:
            raise TableError(f'"{given}" does not answer {question.key}. {_flag(question)}.')
        if answer and not given and not question.key.startswith("sheet:"):
            lines += _assumption(question, answer)
    for question in account.unanswered:
        lines += question_lines(question)
    return lines


def question_lines(question: Question) -> Iterator[str]:
    yield question.text
    yield from (f"    {_short(example)}" for example in question.examples[:_MOST_LISTED])
    for choice, label in (question.choices or {"...": "type the answer"}).items():
        yield f"  {_flag(question, choice)}  {_short(label)}"


def _assumption(question: Question, answer: str) -> Iterator[str]:
    yield f"{question.text} Assumed: {_short(question.choices.get(answer, answer))}"
    if not question.choices:
        yield f"  Or {_flag(question, '...')}"
    for choice, label in question.choices.items():
        if choice != answer:
            yield f"  Or {_flag(question, choice)}  {_short(label)}"


def _flag(question: Question, choice: str = "") -> str:
    if not choice:
        return f"Choose from: {', '.join(question.choices)}"
    if question.key == "encoding":
        return f"--encoding {choice}"
    return f"--answer {shlex.quote(f'{question.key}={choice}')}"


def _skipped_rows(account: Account) -> Iterator[str]:
    places: dict[str, list[str]] = {}
    for (sheet, number), skipped in account.skipped_rows.items():
        if skipped.reason != HEADER:
            first = _short(next(filter(None, skipped.cells), ""), 30)
            places.setdefault(skipped.reason, []).append(f'{sheet} row {number} ("{first}")'.strip())
    for reason, rows in places.items():
        more = f" and {len(rows) - _MOST_LISTED:,} more" if len(rows) > _MOST_LISTED else ""
        yield f"Skipped {', '.join(rows[:_MOST_LISTED])}{more}: {reason}."


def _short(text: str, most: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else f"{text[:most]}..."
