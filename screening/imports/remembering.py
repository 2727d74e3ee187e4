"""What a person said about a source of files, kept so that its next file needs no answers.

A source is a school with a table's column headings, or a bundle's format with the schools in it. Headings,
keys and choices can quote a file, so only their keyed hashes are stored.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from django.db import transaction

from screening.imports.rosters.reading.bundle_files import Bundle
from screening.imports.rosters.reading.columns import Chosen, match_columns
from screening.imports.rosters.reading.fields import SCHOOL
from screening.imports.rosters.reading.formats import Kind
from screening.models.rosters import ImportSource
from screening.models.schools import School
from screening.schools.names import place_key
from screening.schools.refusal_keys import Hasher, hashers, new_hasher
from spreadsheets import Account, Question, Spreadsheet, TableError, name_key

Source = Spreadsheet | Bundle


@dataclass(frozen=True)
class Lesson:
    """What to remember once an import is applied. It is not hashed yet, so is as private as the file."""

    identity: str
    # By key: the answer, and whether it was typed.
    answers: Mapping[str, tuple[str, bool]]
    columns: Chosen
    date_order: str

    @transaction.atomic
    def remember(self) -> None:
        if not self.identity:
            return
        stored, disguise = _find(self.identity)
        if stored.pk or self.answers or self.columns or self.date_order:
            disguise = disguise or new_hasher()
            answers = stored.answers | {
                disguise(key): answer if typed else disguise(answer)
                for key, (answer, typed) in self.answers.items()
            }
            values = {"answers": answers, "columns": dict(self.columns), "date_order": self.date_order}
            ImportSource.objects.update_or_create(key=disguise(self.identity), defaults=values)


@dataclass
class RememberingAccount(Account):
    """Takes the source's last answer to a question that has none. Only what is asked is recalled."""

    # Empty for a file with no headings, which could come from anywhere.
    identity: str = ""
    stored: ImportSource = field(default_factory=ImportSource)
    disguise: Hasher | None = None

    @classmethod
    def opening(
        cls,
        open_with: Callable[[Account], Source],
        answers: Mapping[str, str],
        whose: Callable[[Source], Iterable[object]],
    ) -> tuple[Source, Self]:
        """A file has to be opened to tell its source, so it is opened again if that answers a question."""
        account = cls(answers)
        source = open_with(account)
        if shape := _shape(source):
            account.identity = repr((shape, *whose(source)))
            account.stored, account.disguise = _find(account.identity)
        recalled = {key: last for key, each in account.asked.items() if (last := account.last_answer(each))}
        if recalled.keys() <= answers.keys():
            return source, account
        again = cls(
            {**recalled, **answers},
            identity=account.identity,
            stored=account.stored,
            disguise=account.disguise,
        )
        try:
            return open_with(again), again
        except TableError:
            return source, account  # Those answers do not suit this file, so its questions stay open.

    def ask(self, question: Question, assuming: str | None = None) -> str | None:
        if question.key not in self.answers and (last := self.last_answer(question)):
            self.answers = {**self.answers, question.key: last}
        return super().ask(question, assuming)

    def last_answer(self, question: Question) -> str | None:
        disguise = self.disguise
        if not (disguise and question.remembered):
            return None
        last: str | None = self.stored.answers.get(disguise(question.key))
        if last and question.choices:
            return next((choice for choice in question.choices if disguise(choice) == last), None)
        return last

    @property
    def recalled(self) -> list[Question]:
        """The questions whose answer is the one given last time."""
        given = [each for each in self.asked.values() if each.key in self.answers]
        return [each for each in given if self.answers[each.key] == self.last_answer(each)]

    def lesson(self, columns: Chosen, date_order: str | None) -> Lesson:
        """What was only assumed is worked out afresh for each file."""
        answers = {
            key: (self.answers[key], not question.choices)
            for key, question in self.asked.items()
            if question.remembered and key in self.answers and self.answers[key] == self.answer_to(question)
        }
        return Lesson(self.identity, answers, columns, str(date_order or ""))


def roster_schools(source: Source, given: str) -> list[str]:
    """Whose roster it is, as far as that can be told before the file is read."""
    named: Sequence[str] = ()
    if isinstance(source, Bundle):
        # Two schools' own systems may each call theirs "1", so the name counts too.
        tables = [cells for part, cells in source.parts if part.kind is Kind.SCHOOLS]
        named = [each for cells in tables for each in cells.raw("id") + cells.raw("name")]
    elif (column := match_columns(source, [SCHOOL], {}).get(SCHOOL.key)) is not None:
        named = source.column(column)
    schools = set(filter(None, named)) or set(filter(None, [given]))
    if not schools and School.objects.count() == 1:
        schools = {School.objects.get().name}
    return sorted(set(map(place_key, schools)))


def _shape(source: Source) -> Sequence[str]:
    if isinstance(source, Bundle):
        return [source.name.partition(" (")[0]]
    headings = source.header
    if "encoding" in source.account.asked:
        # The other letters change with the answer.
        headings = tuple(each.encode("ascii", "ignore").decode() for each in headings)
    return list(map(name_key, headings)) if any(source.header) else ()


def _find(identity: str) -> tuple[ImportSource, Hasher | None]:
    known = hashers()
    for disguise in known:
        if stored := ImportSource.objects.filter(key=disguise(identity)).first():
            return stored, disguise
    return ImportSource(), next(iter(known), None)
