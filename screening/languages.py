"""Which language a reader gets, and how their school writes dates.

Outside a family's or a teacher's page, everything is in British English unless `written_for` says otherwise.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from django.conf import settings
from django.utils import translation
from django.utils.formats import date_format
from django.utils.translation import pgettext

from rules import wording
from rules.goals import GOALS
from rules.strategies import STRATEGIES
from screening.models.accounts import User
from screening.models.schools import School, Student, Teaching

_LIBRARY = {*GOALS.values(), *STRATEGIES.values()}


class Customs(NamedTuple):
    """What follows the school, whoever is reading."""

    language: str = settings.LANGUAGE_CODE
    month_first: bool = False
    paper: str = ""

    @classmethod
    def of(cls, school: School) -> "Customs":
        return cls(school.language, school.month_first, school.paper)


customs: ContextVar[Customs] = ContextVar("customs", default=Customs())  # noqa: B039


def is_english(language: str) -> bool:
    return language.startswith("en")


def language_of(reader: User | Student) -> str:
    """For a letter or an email. A student stands for their family."""
    if isinstance(reader, Student):
        return reader.language if reader.language in reader.school.languages else reader.school.language
    return reader.language or school_of(reader.pk).language


def school_of(user_id: int) -> School:
    return schools_of([user_id])[user_id]


def schools_of(user_ids: Collection[int]) -> dict[int, School]:
    """Each person's own school. An admin with none takes the first."""
    schools = School.objects.order_by("pk").in_bulk()
    taught = Teaching.objects.filter(teacher__in=user_ids, school_class__is_active=True)
    counselled = User.counselled_schools.through.objects.filter(user__in=user_ids)
    pairs = taught.values_list("teacher", "school_class__school").union(
        counselled.values_list("user", "school")
    )
    own = {
        user_id: schools[school_id]
        for user_id, school_id in sorted(pairs, reverse=True)
        if school_id in schools
    }
    first = next(iter(schools.values()), School())
    return {user_id: own.get(user_id, first) for user_id in user_ids}


@contextmanager
def written_in(language: str, school: School | None = None) -> Iterator[None]:
    token = customs.set(Customs.of(school) if school else customs.get())
    try:
        with translation.override(language):
            yield
    finally:
        customs.reset(token)


@contextmanager
def written_for(reader: User | Student, school: School | None = None) -> Iterator[None]:
    """Text made inside is in the reader's language, whoever sends it. Giving their school saves queries."""
    school = school or (reader.school if isinstance(reader, Student) else school_of(reader.pk))
    is_offered = isinstance(reader, User) or reader.language in school.languages
    with written_in((is_offered and reader.language) or school.language, school):
        yield


def date_pattern(british: str) -> str:
    """A pattern for Django's `date` filter. Months are always named, so no order can be misread."""
    if not is_english(translation.get_language() or settings.LANGUAGE_CODE):
        # Translators: a pattern for Django's date filter. j is the day, F the month and Y the year.
        with_year, without = pgettext("date pattern", "j F Y"), pgettext("date pattern", "j F")
        return re.sub("j [MF]( Y)?", lambda found: with_year if found[1] else without, british)
    if customs.get().month_first:
        return re.sub("j ([MF])( Y)?", lambda found: found[1] + (" j, Y" if found[2] else " j"), british)
    return british


def short_date_pattern() -> str:
    """For an axis, where a month's whole name would not fit."""
    return date_pattern("j M") if is_english(translation.get_language()) else "j M"


def written_date(day: date, british: str = "") -> str:
    """Without a pattern, in the site's DATE_FORMAT."""
    return _written_date(day, british, translation.get_language(), customs.get())


@lru_cache(maxsize=4096)
def _written_date(day: date, british: str, _language: str, _customs: Customs) -> str:
    """A chart or a list has hundreds of dates, and few that differ."""
    return date_format(day, date_pattern(british) or None)


def from_library(text: str) -> str:
    """A goal or a strategy of ours is stored in English. What a counsellor wrote stays as it is."""
    return translation.gettext(text) if text in _LIBRARY else text


def listed(words: Iterable[str], joint: str = wording.AND) -> str:
    return wording.listed(list(words), joint, translation.gettext)
