"""A school's languages, order of dates and size of paper."""

from collections.abc import Collection

from django.conf import settings
from django.db import transaction

from screening.audit import log
from screening.models.accounts import User
from screening.models.schools import School, Student
from screening.refusal import Refused


@transaction.atomic
def save_languages(
    by: User, school: School, language: str, offered: Collection[str], month_first: bool, paper: str
) -> None:
    if language not in offered:
        raise Refused("Tick the school's usual language among those that families can choose.")
    not_offered = [code for code, _ in settings.LANGUAGES if code not in offered]
    School.objects.filter(pk=school.pk).update(
        language=language, languages_not_offered=not_offered, month_first=month_first, paper=paper
    )
    log.record(by, log.Action.CHANGED, log.Kind.LANGUAGES, school=school.name)


@transaction.atomic
def save_family_language(by: User, student: Student, language: str) -> None:
    if Student.objects.filter(pk=student.pk).exclude(language=language).update(language=language):
        log.record(by, log.Action.CHANGED, log.Kind.ROSTER_ENTRY, [student.pk])
