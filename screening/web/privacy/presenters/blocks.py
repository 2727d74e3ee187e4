"""What the document is made of, and how a stored value reads in it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, TypeVar

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from screening.languages import written_date
from screening.models.giving import OTHER_LANGUAGE, Given

Fact = tuple[str, str]
Column = TypeVar("Column")
# As many as fit across a page, beside the rows' headings.
_MOST_COLUMNS = 4


@dataclass
class Entry:
    """One thing that happened or is held. A fact with no text is left out."""

    title: str
    facts: list[Fact]

    def __post_init__(self) -> None:
        self.facts = [(label, text) for label, text in self.facts if text]

    def __bool__(self) -> bool:
        return bool(self.facts)


@dataclass
class Grid:
    """A table. A column with no text is left out."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    note: str = ""

    def __post_init__(self) -> None:
        used = [at for at in range(len(self.columns)) if any(row[at] for row in self.rows)]
        self.columns = [self.columns[at] for at in used]
        self.rows = [[row[at] for at in used] for row in self.rows]

    def __bool__(self) -> bool:
        return bool(self.rows)


Block = Entry | Grid


def in_words(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return _("Yes") if value else _("No")
        case datetime():
            return in_words(value.astimezone(timezone.get_current_timezone()).date())
        case date():
            return written_date(value, "j M Y")
    return str(value)


def field_in_words(row: models.Model, name: str) -> str:
    value = getattr(row, name)
    if value in (None, ""):
        return ""
    if name.endswith("language"):
        return dict(settings.LANGUAGES).get(value, _("Other") if value == OTHER_LANGUAGE else value)
    display = getattr(row, f"get_{name}_display", None)
    return _(display()) if display else in_words(value)


def facts_of(row: models.Model, **labels: str) -> list[Fact]:
    """The fields that are named, each under its label."""
    return [(label, field_in_words(row, name)) for name, label in labels.items()]


def flags_of(row: models.Model, **labels: str) -> list[Fact]:
    """The same, for what is worth saying only when it is so."""
    return facts_of(row, **{name: label for name, label in labels.items() if getattr(row, name)})


def grid_of(title: str, rows: Iterable[models.Model], **labels: str) -> Grid:
    return Grid(
        title, list(labels.values()), [[field_in_words(row, name) for name in labels] for row in rows]
    )


def giving_of(row: Given) -> list[Fact]:
    return facts_of(row, language=_("Language"), given_how=_("How it was given"), typed_by=_("Typed in by"))


def joined(*parts: Any, by: str = ", ") -> str:
    return by.join(words for part in parts if (words := in_words(part)))


def in_one_line(facts: Iterable[Fact]) -> str:
    return "; ".join(f"{label}: {text}" for label, text in facts if text)


def date_span(first: date, last: date) -> str:
    days = {"first_day": in_words(first), "last_day": in_words(last)}
    return days["first_day"] if len(set(days.values())) == 1 else _("%(first_day)s to %(last_day)s") % days


def pagefuls(columns: Sequence[Column]) -> Iterator[Sequence[Column]]:
    return (columns[at : at + _MOST_COLUMNS] for at in range(0, len(columns), _MOST_COLUMNS))
