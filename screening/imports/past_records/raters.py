"""Who filled in each past checklist. Only a teacher's trains the rules, so nobody is assumed to be one."""

import re
from collections.abc import Iterable
from enum import StrEnum

from screening.imports.rosters.reading.cells import Cells
from screening.schools.names import person_key
from spreadsheets import Question

_TEACHER = re.compile(
    r"((the|a|class|classroom|subject|second|form|homeroom|head|child s|former) )*teachers?"
    r"( (class checklist|re rating|imported))?|form tutor"
)
_RELATIVE = (
    r"((the|a|step|grand|foster|legal|adoptive|child s) ?)*(parent|mother|father|mum|mummy|mom|mommy"
    r"|dad|daddy|guardian|carer|caregiver|aunt|uncle|grandma|grandpa|grandad|granny)s?"
)
_FAMILY = re.compile(rf"{_RELATIVE}(( or| and)? {_RELATIVE})*")
_THE_STUDENT = re.compile("self( report)?|student|pupil|child")
_TITLE = re.compile(r"^(mrs?|ms|mx|miss|dr|smt|shri)\b\.? *", re.I)
_LONGEST = 80


class Rater(StrEnum):
    TEACHER = "teacher"
    PARENT = "parent"
    OTHER = "skip"


_CHOICES: dict[str, str] = {
    Rater.TEACHER: "A teacher: these checklists can train the rules",
    Rater.PARENT: "A parent, or someone else at home",
    Rater.OTHER: "Someone else, or I do not know: leave these checklists out",
}


def teacher_keys(teachers: Iterable[tuple[str, str]]) -> frozenset[str]:
    """From names and email addresses. A surname alone may be a parent's, so only a whole name counts."""
    keys = set()
    for name, email in teachers:
        keys.add(person_key(email))
        *given, family = _TITLE.sub("", name).split() or [""]
        if given:
            keys |= {person_key(*given, family), person_key(family, *given)}
    return frozenset(keys)


def read_raters(
    cells: Cells, keys: list[str], rows: Iterable[int], teachers: frozenset[str]
) -> dict[int, Rater | None]:
    """For these rows, by the first of these fields that is filled in. None until a question is answered."""
    columns = [cells.raw(key) for key in keys]
    written = {index: next(filter(None, (column[index] for column in columns)), "") for index in rows}
    raters: dict[str, Rater | None] = {}
    for index, text in written.items():
        if text not in raters:
            question = _question(text[:_LONGEST], bool(keys), cells.table.row_name(index))
            answer = _known(text[:_LONGEST], teachers) or cells.table.account.ask(question)
            raters[text] = Rater(answer) if answer else None
    return {index: raters[text] for index, text in written.items()}


def _known(text: str, teachers: frozenset[str]) -> Rater | None:
    """The whole cell has to fit: "Mother Agnes" may teach, and "Teacher's aide" does not."""
    words = " ".join(re.findall(r"[^\W\d_]+|\?", text.casefold()))
    if _TEACHER.fullmatch(words) or person_key(_TITLE.sub("", text)) in teachers:
        return Rater.TEACHER
    if _FAMILY.fullmatch(words):
        return Rater.PARENT
    return Rater.OTHER if _THE_STUDENT.fullmatch(words) else None


def _question(text: str, has_column: bool, where: str) -> Question:
    if name := "-".join(filter(None, map(person_key, text.replace("=", " ").split()))):
        return Question(f"rater:{name}", f"Who is the rater “{text}”?", _CHOICES, [where])
    # One form is often sent to teachers and to parents, so the last file says nothing about this one.
    if has_column:
        text = "Who filled in the checklists that name no rater?"
        return Question("no-rater", text, _CHOICES, [where], remembered=False)
    text = "The file does not say who filled in its checklists. Who did?"
    return Question("rater", text, _CHOICES, remembered=False)
