"""Every word of a referral summary, as plain data: the page shows it, and a disclosure keeps a copy."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from django.utils.formats import date_format
from django.utils.text import Truncator

from rules.items import YES_MEANS
from screening.casework.case_file import CaseFile
from screening.casework.context import cautions_for
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.evidence import SEVERAL_ITEMS
from screening.models.cases import Case

# As much as fits on one printed page.
MOST_RATERS = 5
_LONGEST_PLAN = 320
_LIMITS = (
    "This is a screening record and not a diagnosis. The checklist covers 13 of the 18 DSM symptoms in its "
    f"own words, has no norms, and has not been validated on teachers' ratings. Yes means {YES_MEANS}. "
    f"A setting counts at {SEVERAL_ITEMS} or more items. Age of onset was not asked."
)


def summary_of(case: Case) -> dict[str, Any]:
    """Stored copies have these keys for good, and support/referral_summary.html must go on showing them."""
    file, student, author = CaseFile(case), case.student, case.referral.saved_by
    look = SecondLook(file)
    raters = look.chief_raters(MOST_RATERS)
    return {
        "dated": date_format(student.school.today(), "j F Y"),
        "student": student.name,
        "details": " · ".join(filter(None, (file.details, student.get_sex_display().lower()))),
        "author": f"From {author.name}, counsellor ({author.email}).",
        "reason": case.referral.text,
        "findings": [asdict(each) | {"tone": each.tone} for each in look.findings],
        "table": look.table(raters),
        "raters_left_out": len(look.raters) - len(raters),
        "background": list(_background(look)),
        "limits": _LIMITS,
    }


def version_of(summary: dict[str, Any]) -> int:
    """Changes with anything but the day of printing."""
    return zlib.crc32(json.dumps(summary | {"dated": ""}, sort_keys=True).encode())


def _background(look: SecondLook) -> Iterator[tuple[str, list[str]]]:
    """Headings, each with its sentences."""
    file, case, zone = look.file, look.file.case, look.school.zone
    why = [f"{case.get_origin_display()} on {date_format(case.opened_at.astimezone(zone).date())}."]
    if case.flag_removed:
        why.append("A teacher's correction has since removed the flag.")
    if case.is_flagged and file.lead and file.lead.rule:
        why.append(f"Rule set version {file.lead.rule_set_id}: {file.lead.rule.sentence}")
    yield "Why we looked", why
    verdicts = [f"{verdict}: {', '.join(names).lower()}." for verdict, names in look.explanations]
    yield "Other explanations", verdicts
    if cautions := cautions_for(file, look.replies):
        yield "Context", [f"{each.heading}." for each in cautions]
    support = "No support plan is in use for this case."
    if hasattr(case, "plan") and case.plan.shared:
        steps = Truncator(" ".join(case.plan.steps)).chars(_LONGEST_PLAN)
        support = f"Plan of {date_format(case.plan.saved_at.astimezone(zone).date())}: {steps}"
        if not file.plan_readers.reached:
            support += " It has not reached the student's present teachers."
    yield "Support in school", [support]
    if file.outcomes:
        yield "Latest assessment", [f"{file.outcomes[0].in_words}."]
