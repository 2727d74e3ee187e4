"""The ways in which the overview divides students. Staff and classes are not among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from screening.models.schools import School, Student
from screening.models.windows import Window
from screening.schools.ages import YOUNGEST_FROM, months_younger
from screening.schools.year_groups import natural_order, year_name

_SEXES = {"F": "Girls", "M": "Boys", "X": "Other"}
_AGE_BANDS = ["Oldest", "Middle", "Youngest"]
# Sex and relative age are where screening is known to go wrong, so other groups are joined first.
_KEEP_APART = 4


@dataclass(frozen=True)
class Dimension:
    name: str
    categories: list[str]  # in order
    places: Mapping[int, int]  # each student's category; one who is missing comes after them all
    without: str = "Not recorded"
    keep_apart: float = 1
    is_sequence: bool = True

    def label(self, group: Sequence[int]) -> str:
        names = [self.categories[each] for each in group if each < len(self.categories)]
        if self.is_sequence and len(names) > 2:
            names = [f"{names[0]} to {names[-1]}"]
        return " + ".join([*names, self.without] if len(self.categories) in group else names)


def student_dimensions(school: School, students: QuerySet[Student]) -> list[Dimension]:
    rows = list(students.values_list("pk", "sex", "birth_date", "year_group"))
    names = {year: year_name(year) for year in {year for *_, year in rows if year}}
    years = sorted(set(names.values()), key=natural_order)
    band = {month: _age_band(months_younger(month, school.year_starts_month)) for month in range(1, 13)}
    sex = {pk: list(_SEXES).index(sex) for pk, sex, _, _ in rows if sex}
    age = {pk: band[born.month] for pk, _, born, _ in rows if born}
    year = {pk: years.index(names[year]) for pk, _, _, year in rows if year}
    return [
        Dimension("Sex", list(_SEXES.values()), sex, keep_apart=_KEEP_APART, is_sequence=False),
        Dimension("Age within the year", _AGE_BANDS, age, keep_apart=_KEEP_APART, is_sequence=False),
        Dimension("Year group now", years, year),
    ]


def window_dimension(windows: Sequence[Window], window_of: Mapping[int, int | None]) -> Dimension:
    """`windows` are oldest first."""
    order: dict[int | None, int] = {window.pk: place for place, window in enumerate(windows)}
    places = {student: order[window] for student, window in window_of.items() if window in order}
    return Dimension("Window", [window.name for window in windows], places, without="Outside a window")


def _age_band(months: int) -> int:
    """The youngest are those whom a case calls so, and the oldest are as many months at the other end."""
    return (months >= 12 - YOUNGEST_FROM) + (months >= YOUNGEST_FROM)
