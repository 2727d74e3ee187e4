"""Which language a reader gets, and how their school writes dates.

Outside a family's or a teacher's page, everything is in British English unless `written_for` says otherwise.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from django.conf import settings
from django.db.models import Q
from django.utils import translation
from django.utils.translation import pgettext

from screening.models.accounts import User
from screening.models.schools import School, Student, Teaching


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


def school_of(user_id: int | None) -> School:
    """An admin with no school of their own takes the first."""
    taught = Teaching.objects.filter(teacher=user_id, school_class__is_active=True)
    own = Q(counsellors=user_id) | Q(pk__in=taught.values("school_class__school"))
    return School.objects.filter(own).first() or School.objects.order_by("pk").first() or School()


@contextmanager
def written_in(language: str, school: School | None = None) -> Iterator[None]:
    token = customs.set(Customs.of(school) if school else customs.get())
    try:
        with translation.override(language):
            yield
    finally:
        customs.reset(token)


@contextmanager
def written_for(reader: User | Student) -> Iterator[None]:
    """Text made inside is in the reader's language, whoever is sending it."""
    school = reader.school if isinstance(reader, Student) else school_of(reader.pk)
    language = language_of(reader) if isinstance(reader, Student) else reader.language
    with written_in(language or school.language, school):
        yield


def date_pattern(british: str) -> str:
    """A pattern for Django's `date` filter. Months are always named, so no order can be misread."""
    if not is_english(translation.get_language() or settings.LANGUAGE_CODE):
        # Translators: a pattern for Django's date filter. j is the day, F the month and Y the year.
        with_year, without = pgettext("date pattern", "j F Y"), pgettext("date pattern", "j F")
        return re.sub("j F( Y)?", lambda found: with_year if found[1] else without, british)
    if customs.get().month_first:
        return re.sub("j ([MF])( Y)?", lambda found: found[1] + (" j, Y" if found[2] else " j"), british)
    return british


def listed(words: Iterable[str]) -> str:
    *first, last = words
    if not first:
        return last
    return translation.gettext("%(others)s and %(last)s") % {"others": ", ".join(first), "last": last}
