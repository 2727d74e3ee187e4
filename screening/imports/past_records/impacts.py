"""The column that says how much a checklist's ticks get in the way."""

import re

from screening.imports.rosters.reading.cells import Cells
from screening.models.answers import Impact
from spreadsheets import Question, name_key

_WORDS = {name_key(each.label): each for each in Impact} | {"onlyalittle": Impact.A_LITTLE}
_NOT_GIVEN = ("", "na", "nan", "null")
_WHOLE_NUMBER = re.compile(r"(\d{1,8})([.,]0+)?([eE]\+0+)?")
# As in "2 - Quite a lot": the words outrank the number that a survey gives them.
_NUMBER_BESIDE = re.compile(r"^\d(?=\D)|(?<=\D)\d$")
_LEAVE_OUT = "skip"
_SCALES = {
    "0": "0 is not at all, and 3 is a great deal",
    "1": "1 is not at all, and 4 is a great deal",
    _LEAVE_OUT: "Something else: leave these numbers out",
}
_UNREADABLE = "Write not at all, a little, quite a lot or a great deal."


def read_impacts(cells: Cells, rows: list[int]) -> dict[int, Impact]:
    """Of the rows that were asked: those with a finished checklist that has a yes."""
    written = cells.raw("impact")
    numbers = {index: int(whole[1]) for index in rows if (whole := _WHOLE_NUMBER.fullmatch(written[index]))}
    lowest = _lowest_step(cells, numbers) if numbers else None
    impacts = {}
    for index in rows:
        key = name_key(written[index])
        if (words := _NUMBER_BESIDE.sub("", key)) in _WORDS:
            impacts[index] = _WORDS[words]
        elif index in numbers and lowest is None:
            continue
        elif index in numbers and lowest is not None and numbers[index] - lowest in Impact.values:
            impacts[index] = Impact(numbers[index] - lowest)
        elif key not in _NOT_GIVEN:
            cells.refuse(index, "impact", _UNREADABLE)
    return impacts


def _lowest_step(cells: Cells, numbers: dict[int, int]) -> int | None:
    """Forms count from 0 or from 1, so numbers speak for themselves only when they run from 0 to 3."""
    if (min(numbers.values()), max(numbers.values())) == (Impact.NOT_AT_ALL, Impact.A_GREAT_DEAL):
        return 0
    where = [cells.table.row_name(next(iter(numbers)))]
    question = Question("impact_scale", "What do the numbers for impact mean?", _SCALES, where)
    answer = cells.table.account.ask(question)
    return int(answer) if answer and answer != _LEAVE_OUT else None
