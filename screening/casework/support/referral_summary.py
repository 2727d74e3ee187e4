"""Every word of a referral summary, as plain data: the page shows it, and a disclosure keeps a copy."""

import json
import zlib
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from django.utils.formats import date_format

from rules.full_form import SCALE, looked_for
from rules.items import YES_MEANS
from screening.casework.case_file import CaseFile
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.rater import Rater
from screening.casework.support.fitting import CUT, fitted, lines_needed, shortened
from screening.casework.support.referral_background import background_of
from screening.casework.support.referral_progress import progress_of
from screening.casework.support.referral_table import in_columns, table_of
from screening.models.cases import Case
from screening.models.schools import Student
from screening.schools.ages import age_on
from screening.schools.letterhead import letterhead_of

# The measures of paper.css, on the width of A4 and the height of US Letter. A line is 3.75 mm.
_PAGE_EMS, _BESIDE_HEADING_EMS = 60, 48
_BESIDE_LOGO_EMS = 44
# A name is printed large, unless it has more characters than this.
_LONG_NAME = 70
# What each page has left after its margins, its gaps and the parts that never grow.
_FIRST_PAGE_LINES, _SECOND_PAGE_LINES = 55, 63
_LINES_BETWEEN_SECTIONS = 0.6
_LINES_A_ROW, _LINES_A_TITLE = 1.08, 1.6
_LEAST_REASON_LINES = 3

_WHY_WE_LOOKED: dict[str, str] = {
    Case.Origin.FLAG: "A teacher's screening checklist led to a closer look on {day}.",
    Case.Origin.CONCERN: "A concern raised in school led to a closer look on {day}.",
    Case.Origin.PLAN: "A counsellor began a support plan on {day}.",
    Case.Origin.SAMPLE: "Chosen at random for a closer look on {day}, from students who were not flagged.",
}
_LIMITS = (
    "This is a screening record and not a diagnosis. The questions follow the DSM symptoms in plain words, "
    "have no norms, and have not been validated on teachers' or parents' ratings."
)


def summary_of(case: Case) -> dict[str, Any]:
    """Stored copies have these keys for good, and support/referral_summary.html must go on showing them."""
    look, student, author = SecondLook(CaseFile(case)), case.student, case.referral.saved_by
    columns = in_columns(look.raters)
    summary: dict[str, Any] = {
        "letterhead": letterhead_of(student.school),
        "dated": date_format(student.school.today(), "j F Y"),
        "student": student.name,
        "details": shortened(" · ".join(_details(student)), _PAGE_EMS, 2),
        "author": f"From {author.name}, counsellor ({author.email}).",
        "origin": _origin(case),
        "findings": [
            {
                "question": each.question,
                "status": each.status,
                "because": shortened(
                    f"{each.status}. {each.because}", _BESIDE_HEADING_EMS, 2, len(each.status)
                )
                .removeprefix(f"{each.status}.")
                .strip(),
            }
            for each in look.findings
        ],
        "table": table_of(columns, student.school.zone),
        "key": " ".join([*_key(student, columns), *_translations(look.raters)]),
        "limits": _LIMITS,
    }
    spare = _lines_for_reason(summary)
    summary["needs_smaller_type"] = spare < _LEAST_REASON_LINES
    summary["reason"] = shortened(case.referral.text, _PAGE_EMS, max(spare, _LEAST_REASON_LINES))
    sections = background_of(
        look, [each for each in look.raters if each not in columns], case.referral.comments
    )
    taken = (
        lines_needed(f"{student.name} · Confidential · Page 2 of 2", _PAGE_EMS)
        + len(sections) * _LINES_BETWEEN_SECTIONS
    )
    summary["progress"], chart_lines = progress_of(student, _PAGE_EMS)
    lines = _SECOND_PAGE_LINES - chart_lines - ceil(taken)
    summary["sections"] = fitted(sections, _BESIDE_HEADING_EMS, lines, favoured=("Comments", "Support tried"))
    summary["is_one_page"] = _lines_on_one_page(summary) + chart_lines <= spare
    summary["shortened"] = list(_shortened_parts(summary))
    return summary


def version_of(summary: dict[str, Any]) -> int:
    """Changes with anything but the day of printing."""
    return zlib.crc32(json.dumps(summary | {"dated": ""}, sort_keys=True).encode())


def _age(student: Student) -> int | None:
    return age_on(student.birth_date, student.school.today()) if student.birth_date else None


def _details(student: Student) -> Iterator[str]:
    if student.birth_date:
        yield f"Born {date_format(student.birth_date)}, aged {_age(student)}"
    if student.sex:
        yield student.get_sex_display()
    if student.year_group:
        yield f"Year group: {student.year_group}"
    if student.roster_id:
        yield f"School ID: {student.roster_id}"


def _origin(case: Case) -> str:
    day = date_format(case.opened_at.astimezone(case.student.school.zone).date())
    removed = " A teacher's correction has since removed the flag." if case.flag_removed else ""
    return _WHY_WE_LOOKED[case.origin].format(day=day) + removed


def _key(student: Student, columns: Sequence[Rater]) -> Iterator[str]:
    if any(each.form for each in columns):
        steps = ", ".join(f"{rating} {step.lower()}" for rating, step in enumerate(SCALE))
        yield f"Ratings: {steps}. A 2 or 3 counts as a symptom."
    if any(each.checklist for each in columns):
        yield f"Yes means {YES_MEANS}. The yes/no checklist asks only 13 of the 18 symptoms."
    yield (
        f"At this age clinicians look for {looked_for(_age(student))} of 9 in a domain, with impairment, "
        "two settings, six months and onset before 12. A dash means not asked."
    )


def _translations(raters: Sequence[Rater]) -> Iterator[str]:
    """On the first page, where nothing shortens it."""
    languages = {each.language_in_words for rater in raters for each in rater.given if each.is_translated}
    for language in sorted(languages):
        yield f"Some answers were given in {language}. That wording is model-translated and unreviewed."


def _lines_for_reason(summary: dict[str, Any]) -> int:
    """The reason has whatever the rest of the first page leaves."""
    school, name = summary["letterhead"], summary["student"]
    letterhead = _lines_of_title(school["name"], _BESIDE_LOGO_EMS)
    letterhead += lines_needed(f"{school['address']} · Phone: {school['phone']}", _BESIDE_LOGO_EMS)
    taken = max(letterhead - 4, 0) + _lines_of_title(name, _PAGE_EMS)
    taken += sum(lines_needed(summary[part], _PAGE_EMS) for part in ("details", "author", "origin", "key"))
    taken += sum(
        lines_needed("{status}. {because}".format_map(each), _BESIDE_HEADING_EMS, len(each["status"]))
        for each in summary["findings"]
    )
    taken += _LINES_A_ROW * sum(len(rows) + 1 for *_, rows in summary["table"]["sections"])
    return int(_FIRST_PAGE_LINES - taken)


def _lines_on_one_page(summary: dict[str, Any]) -> float:
    """Of the reason and all that would otherwise go on the second page."""
    lines = lines_needed(summary["reason"], _PAGE_EMS) + lines_needed(summary["limits"], _PAGE_EMS)
    entries = (each for _, section in summary["sections"] for each in section)
    lines += sum(lines_needed("".join(each), _BESIDE_HEADING_EMS, len(each.lead)) for each in entries)
    return lines + len(summary["sections"]) * _LINES_BETWEEN_SECTIONS


def _lines_of_title(name: str, width: float) -> float:
    size = 1 if len(name) > _LONG_NAME else _LINES_A_TITLE
    return size * lines_needed(name, width / size, len(name))


def _shortened_parts(summary: dict[str, Any]) -> Iterator[str]:
    parts = {
        "Student's details": summary["details"],
        "Reason for referral": summary["reason"],
        "Raters' names or classes": [summary["table"]["raters"], summary["findings"]],
        **dict(summary["sections"]),
        "Goals or teachers' names on the chart": summary["progress"],
    }
    return (heading for heading, words in parts.items() if CUT in str(words))
