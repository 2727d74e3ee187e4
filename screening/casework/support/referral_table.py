"""The referral's table: a column for each rater, whichever questions they were asked."""

from collections.abc import Callable, Sequence
from typing import Any
from zoneinfo import ZoneInfo

from django.utils.formats import date_format

from rules import full_form
from rules.items import BY_KEY, ITEMS, Domain
from screening.casework.second_look.rater import AREAS, Rater
from screening.casework.support.fitting import shortened
from screening.models.answers import Impact
from screening.models.full_form import Duration
from screening.models.second_look import YesNoUnsure

MOST_COLUMNS = 6
_MOST_PARENTS_FIRST = 2
# Up to these numbers, columns are wider, and an item's whole wording fits beside them.
_MOST_WIDE_COLUMNS, _MOST_BESIDE_WORDING = 3, 4
_NARROW_EMS, _WIDE_EMS = 8.6, 10.2
_HEADING_LINES = 3
_AREA_NAMES = ("Learning", "Friendships", "Classroom or home life")
_SIX_MONTHS: dict[str, str] = {
    YesNoUnsure.YES: "6 months or more",
    YesNoUnsure.NO: Duration.UNDER_SIX_MONTHS.label,
    YesNoUnsure.UNSURE: Duration.UNSURE.label,
}
Row = tuple[str, list[str]]


def in_columns(raters: Sequence[Rater]) -> list[Rater]:
    """Where not all fit: two parents, then full forms, then the rest; kept in their order."""
    parents = sorted((each for each in reversed(raters) if each.at_home), key=lambda each: not each.form)
    first = parents[:_MOST_PARENTS_FIRST]
    chosen = sorted(
        raters, key=lambda each: (each not in first, each.at_home, not each.form, not each.checklist)
    )
    return [each for each in raters if each in chosen[:MOST_COLUMNS]]


def table_of(raters: Sequence[Rater], zone: ZoneInfo) -> dict[str, Any]:
    """Sections of (heading, any counts, rows). An empty answer was not asked for."""
    is_roomy, in_full = len(raters) <= _MOST_WIDE_COLUMNS, len(raters) <= _MOST_BESIDE_WORDING
    ems = _WIDE_EMS if is_roomy else _NARROW_EMS

    def row(question: str, answer: Callable[..., str], *about: object) -> Row:
        return question, [answer(rater, *about) for rater in raters]

    sections = []
    for domain in Domain:
        items = full_form.items_of(domain)
        rows = [row(each.wording if in_full else each.label, _rating, each.key) for each in items]
        sections.append((*row(domain.capitalize(), symptom_count, domain), rows))
    areas = [row(name, Rater.impairment, area) for name, area in zip(_AREA_NAMES, AREAS, strict=True)]
    sections.append(("Gets in the way of", [], [*areas, row("Learning or friendships", _impact_of_ticks)]))
    course = [
        row("How long", _duration),
        row("Age when it began", lambda rater: rater.form.get_onset_display() if rater.form else ""),
        row("On medication", lambda rater: rater.form.get_medication_display() if rater.form else ""),
    ]
    sections.append(("History", [], course))
    asked = [(heading, counts, [each for each in rows if any(each[1])]) for heading, counts, rows in sections]
    columns = [
        {
            "name": shortened(rater.name, ems, _HEADING_LINES, bold=len(rater.name)),
            "role": shortened(_role(rater), ems, _HEADING_LINES - 1),
            "dated": date_format(rater.answered_on(zone)),
        }
        for rater in raters
    ]
    return {"raters": columns, "sections": [each for each in asked if each[2]], "is_roomy": is_roomy}


def symptom_count(rater: Rater, domain: Domain) -> str:
    if counts := rater.symptoms:
        count = counts.inattention if domain is Domain.INATTENTION else counts.hyperactivity
        return f"{count} of {full_form.ITEMS_IN_DOMAIN}"
    if rater.checklist:
        ticks = [bool(rater.checklist.yes & item.bit) for item in ITEMS if item.domain is domain]
        return f"{sum(ticks)} of {len(ticks)}"
    return ""


def _role(rater: Rater) -> str:
    """A class's name means nothing outside the school."""
    return rater.role if rater.at_home or rater.role.startswith("Teacher") else f"Teacher, {rater.role}"


def _rating(rater: Rater, key: str) -> str:
    if rater.form:
        return str(rater.form.ratings[key])
    if rater.checklist and key in BY_KEY:
        return "Yes" if rater.checklist.yes & BY_KEY[key].bit else "No"
    return ""


def _impact_of_ticks(rater: Rater) -> str:
    return (
        Impact(rater.checklist.impact).label if rater.checklist and rater.checklist.impact is not None else ""
    )


def _duration(rater: Rater) -> str:
    if rater.form:
        return rater.form.get_duration_display()
    return _SIX_MONTHS.get(rater.reply.six_months, "") if rater.reply else ""
