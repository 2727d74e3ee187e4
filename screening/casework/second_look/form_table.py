"""Full forms side by side, as plain data for second_look/full_forms.html."""

from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple

from django.utils.formats import date_format

from rules.full_form import ITEMS_IN_DOMAIN, SCALE, SYMPTOM_FROM, items_of, looked_for
from rules.items import Domain
from screening.casework.second_look.rater import Rater
from screening.models.answers import Impact
from screening.models.full_form import FullForm
from screening.models.schools import Student
from screening.schools.ages import age_on

IMPAIRMENT_ROWS = {
    "learning": "Affects learning",
    "friendships": "Affects friendships",
    "daily_life": "Affects classroom or home",
}
_BACKGROUND_ROWS = {"duration": "Seen for", "onset": "Age when it began", "medication": "On medication"}


class Cell(NamedTuple):
    text: str
    stands_out: bool = False


class Column(NamedTuple):
    rater: Rater
    form: FullForm
    day: date
    looked_for: int


def form_table(raters: Sequence[Rater], student: Student) -> dict[str, Any] | None:
    columns = []
    for rater in raters:
        if rater.form:
            day = rater.answered_on(student.school.zone)
            age = age_on(student.birth_date, day) if student.birth_date else None
            columns.append(Column(rater, rater.form, day, looked_for(age)))
    if not columns:
        return None
    forms = [each.form for each in columns]
    return {
        "raters": [
            {
                "name": c.rater.name,
                "role": c.rater.role,
                "dated": date_format(c.day),
                "how_given": c.rater.how_given,
            }
            for c in columns
        ],
        "counts": list(_counts(columns)),
        "sections": [
            ("Impairment and history", _background(forms)),
            *((domain.capitalize(), _items(forms, domain)) for domain in Domain),
        ],
    }


def _counts(columns: Sequence[Column]) -> list[tuple[str, list[Cell]]]:
    rows = []
    for place, domain in enumerate(Domain):
        found = [(each.form.counts[place], each.looked_for) for each in columns]
        cells = [Cell(f"{n} of {ITEMS_IN_DOMAIN}", n >= wanted) for n, wanted in found]
        rows.append((domain.capitalize(), cells))
    rows.append(("Clinicians look for", [Cell(f"{each.looked_for} in either") for each in columns]))
    rows.append(("Total, of 54", [Cell(str(each.form.counts.total)) for each in columns]))
    changes = [Cell(_change(each, columns[:place])) for place, each in enumerate(columns)]
    return [*rows, ("Change in total", changes)] if any(each.text for each in changes) else rows


def _change(column: Column, before: Sequence[Column]) -> str:
    """Only one teacher's own ratings, of different days, show a change."""
    teacher = column.rater.teacher_id
    first = next((each for each in before if teacher and each.rater.teacher_id == teacher), None)
    if first is None or first.day >= column.day:
        return ""
    change = column.form.counts.total - first.form.counts.total
    return f"Up {change}" if change > 0 else f"Down {-change}" if change else "No change"


def _items(forms: Sequence[FullForm], domain: Domain) -> list[tuple[str, list[Cell]]]:
    steps = [Cell(step, rating >= SYMPTOM_FROM) for rating, step in enumerate(SCALE)]
    return [(item.label, [steps[form.ratings[item.key]] for form in forms]) for item in items_of(domain)]


def _background(forms: Sequence[FullForm]) -> list[tuple[str, list[Cell]]]:
    steps = [Cell(step.label, step >= Impact.QUITE_A_LOT) for step in Impact]
    return [
        *((label, [steps[getattr(form, area)] for form in forms]) for area, label in IMPAIRMENT_ROWS.items()),
        *(
            (label, [Cell(getattr(form, f"get_{name}_display")()) for form in forms])
            for name, label in _BACKGROUND_ROWS.items()
        ),
        ("Other concerns", [Cell(form.concerns_in_words) for form in forms]),
    ]
