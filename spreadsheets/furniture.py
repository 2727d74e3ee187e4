"""Rows among the records that are none: totals, page numbers, signatures and a survey tool's own rows."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from spreadsheets.account import TOTAL
from spreadsheets.cells import name_key
from spreadsheets.header import is_import_ids
from spreadsheets.table import Row

_COUNTED = "(students|pupils|children|rows|records|boys|girls|strength|count|yes|ticks)"
_FIGURE = (
    r"(grand |class |sub-?)?totals?( no\.? of| number of)?|(class )?average|mean|sum|count"
    r"|(number|no\.?) of \w+|(fe)?males|boys|girls"
)
_SUMMARY = (
    rf"(({_FIGURE})( {_COUNTED})?[\s\d,;:=-]*){{1,5}}|\w+( \w+)? total|totals? (for|in) .*|\d+ {_COUNTED}"
)
# What a report, gradebook or register puts where a student's name would be.
_LABEL = (
    r"page \d+( of \d+)?|date|points( possible)?|(class teacher|principal|head ?teacher)('?s signature)?"
    r"|signature( of .*)?|(prepared|checked|printed|generated) (by|on)\b.*|end of report"
)
_RULED = r"[-=_*+: ]+"
TRIAL = "survey preview|survey test|spam"
# Narrow enough to be nobody's name, so it counts whatever else is in the row.
TOTAL_LABEL = "(grand )?totals?:?"
# A row is looked at only if it starts like this, or has a cell like those two. Polars has to read them too.
SUSPECT_START = "|".join([_SUMMARY, _LABEL, _RULED, r'\{"ImportId".*'])

_LONGEST_LABEL = 60
_is_summary, _is_label, _is_ruled, _is_trial, _is_total_label = (
    partial(re.fullmatch, f"(?i){pattern}") for pattern in (_SUMMARY, _LABEL, _RULED, TRIAL, TOTAL_LABEL)
)
_GROUPS_OF_CHILDREN = frozenset({"boys", "girls", "males", "females"})
_INSTRUCTION = re.compile(
    r"(required|optional|mandatory)\b|e\.g\.|[(\[].*[)\]]$|(dd|mm|yyyy)[/.-](dd|mm)", re.I
)


def is_instructions(row: Row) -> bool:
    filled = list(filter(None, row))
    return 2 * sum(bool(_INSTRUCTION.match(cell)) for cell in filled) > len(filled)


def why_no_record(
    row: Row, header: Row, name_columns: Sequence[int], is_category: Callable[[int, str], bool]
) -> str | None:
    """`is_category` says whether a text is one of the few that a column's records have."""
    filled = list(filter(None, row))
    if is_import_ids(row):
        return "the survey tool's own codes"
    if any(
        _is_trial(cell) and name_key(name) in ("status", "responsetype")
        for name, cell in zip(header, row, strict=False)
    ):
        return "a trial of the survey, or spam"
    if all(map(_is_ruled, filled)):
        return "a ruled line"
    if _is_total_label("".join(row[at] for at in name_columns if at < len(row))):
        return TOTAL
    first = filled[0][:_LONGEST_LABEL]
    # Date and Sum are family names too, so the rest of the row has to be labels, marks or dates.
    if _is_label(first) and all(_is_label(cell) or any(map(str.isdigit, cell)) for cell in filled):
        return "a label of the report"
    words = [cell[:_LONGEST_LABEL] for cell in filled if any(map(str.isalpha, cell))]
    if _is_summary(first) and all(map(_is_summary, words)):
        is_full = len(filled) >= len(header)
        is_record = len(words) == 1 and (
            (is_full and is_category(row.index(filled[0]), first))
            or (len(filled) > 2 and first.lower() in _GROUPS_OF_CHILDREN)
        )
        return None if is_record else TOTAL
    return None


def is_category(cells: Sequence[str], text: str) -> bool:
    return cells.count(text) > 1 and 3 * len(set(cells)) <= 2 * len(cells)
