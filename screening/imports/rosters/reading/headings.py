"""What a title, a heading row or a sheet's tab says about the class of the students under it."""

import re
from collections.abc import Sequence

from screening.imports.rosters.reading.values import YEAR, leading_year

_LABELS = (
    r"(?P<teacher>(?:class |form |homeroom )?(?:teacher|tutor)(?: name)?(?=\s*[:|-]))"
    r"|(?P<name>(?:class|std\.?)\s*(?:[&/]|and)\s*(?:sec(?:tion)?|div(?:ision)?)|class(?: name)?"
    r"|form(?: group)?"
    r"|home ?room|reg(?:istration)?\.? group|tutor group|reg(?=:)|std|standard)"
    r"|(?P<room>room)|(?P<year>year(?: group)?|yr|grade(?: level)?)|(?P<section>sec(?:tion)?|div(?:ision)?)"
)
_LABEL = re.compile(rf"\b(?:{_LABELS})\b", re.I)
_NOT_PART_OF_IT = re.compile(
    r"\([^()]*\)|\b(academic year|school year|session|a\.?y\.?)?[ :]*\b20\d\d\b.*"
    r"|\b(class )?(lists?|registers?|rosters?|roll|reports?|students?|pupils?|children|names|attendance"
    r"|strength"
    r"|total|size|photos?|responses|details|data|teachers?|of|for|wise|as on|date|page)\b.*",
    re.I,
)
# "3A", "Y3 Oak", "III-B", "3rd Grade", "Reception" or "Oak Class", with no label in front.
_UNLABELLED = re.compile(
    rf"(?:[yp]\d\d?\b.{{,20}}|y?\d\d?[ /-]?[a-z]{{1,2}}|{YEAR}[ /-]+[a-h]|{YEAR} (?:grade|std)\b.{{,30}}"
    rf"|(?:reception|nursery|kindergarten|pre-?k|[lu]kg)\b.{{,30}}|[^:|]{{2,30}} class)",
    re.I,
)
_TITLED = re.compile(r"\b(?:mrs?|ms|miss|mx|dr|smt|shri)\b\.? ?(?:\w\.? )?[^\W\d][\w'-]++(?! class)", re.I)
MAY_BE_HEADING = re.compile(
    rf"(?:{_LABELS}|teacher|tutor)\b|(?:{_UNLABELLED.pattern})(?:$| ?[-(])|{_TITLED.pattern}.", re.I
)
_NO_NAME = r"(?!.*(school|primary|academy|elementary|list|register|roster|student|pupil|academic|report))"
_OWN_NAME = re.compile(rf"{_NO_NAME}[a-z']+ ?[(,-]? ?", re.I)
_OWN_CLASS = re.compile(r"[a-z']+ class(?= ?[(,|-]| year)", re.I)
_QUOTES_AND_BRACKETS = re.compile(r"[\"\u201c\u201d()]|(?<!\w)'")
_EDGES = " :|,.-\u2013\u2014\"'"


def read_heading(cells: Sequence[str]) -> dict[str, str]:
    """Any of `year`, `name`, `section` and `teacher`, from cells such as "Class: III" and "Sec: A"."""
    text = " | ".join(dict.fromkeys(filter(None, cells)))[:300]
    titled = _TITLED.search(text)
    if titled and not re.search(
        r"(teacher|tutor|room|^class)( name)?[\s:|-]*$", text[: titled.start()], re.I
    ):
        text = text.replace(titled[0], "").strip(_EDGES)
    labels = list(_LABEL.finditer(text))
    said: dict[str, str] = {}
    for label, end in zip(labels, [*(each.start() for each in labels[1:]), len(text)], strict=False):
        kind, rest = str(label.lastgroup), text[label.end() : end]
        value = _bare(rest.lstrip(_EDGES).partition("|")[0])
        year, more = leading_year(value)
        is_stated = rest.lstrip().startswith(":") or year or (kind == "room" and value[:1].isdigit())
        if kind == "year" and year and not re.match(r"(to|and|&) ", more):
            said.setdefault("year", f"{label[0]} {value.removesuffix(more).strip(_EDGES)}")
            if more:
                said.setdefault("name", f"{label[0]} {value}")
        elif kind == "room" and value and is_stated:
            said.setdefault("room", f"{label[0]} {value}")
        elif value and (
            kind == "teacher"
            or (kind == "section" and (is_stated or len(value) < 3))
            or (kind == "name" and (is_stated or (not label.start() and value.count(" ") < 2)))
        ):
            said.setdefault(kind, value)
    if said.keys() <= {"teacher"} and _UNLABELLED.fullmatch(whole := _bare(text.partition("|")[0])):
        said["year" if leading_year(whole)[1].lower() in ("", "grade", "std") else "name"] = whole
    if said.keys() == {"year"} and labels and _OWN_NAME.fullmatch(lead := text[: labels[0].start()]):
        said["name"] = f"{lead.strip(_EDGES + '(')} {said['year']}"  # "Elm (Year 4)"
    elif said.keys() <= {"year"} and (own := _OWN_CLASS.match(text)):
        said["name"] = own[0]
    room = said.pop("room", "")
    # A teacher or a room tells the classes of one year apart.
    if teacher := (titled[0] if titled and (said or not text) else room):
        said.setdefault("teacher", teacher)
    return said


def _bare(text: str) -> str:
    return " ".join(_QUOTES_AND_BRACKETS.sub("", _NOT_PART_OF_IT.sub("", text)).split()).strip(_EDGES)
