"""What else an assessment found, as one cell of a spreadsheet."""

import re

from screening.models.cases import OtherFinding
from spreadsheets import name_key

NOTHING_ELSE = "nothing else"
_NOT_RECORDED = {"", "na", "null", "unknown", "notknown", "notrecorded"}
_NOTHING = {"nothingelse", "nothingelsewasfound", "nothing", "none", "no"}
_WORDS = {
    OtherFinding.LEARNING: "a?(specific)?learning(difficult(y|ies)|disability)?|dyslexia|dyscalculia",
    OtherFinding.LANGUAGE: "(speech(and)?)?language|speech|dld|slcn",
    OtherFinding.HEARING_VISION: "hearing(or|and)?vision|hearing|vision",
    OtherFinding.ANXIETY: "anxiety",
    OtherFinding.AUTISM: "autism|asd|asc",
    OtherFinding.OTHER: "other|anotherneed",
}


def write_other_findings(found: list[str] | None) -> str | None:
    return None if found is None else "; ".join(found) or NOTHING_ELSE


def read_other_findings(cell: str) -> list[str] | None:
    """Raises ValueError for a word that is not known: "no anxiety" must not become a finding."""
    if name_key(cell) in _NOT_RECORDED and "?" not in cell:
        return None
    if name_key(cell) in _NOTHING:
        return []
    return OtherFinding.in_order([_named(part) for part in re.split(r"[;,|/\n]", cell) if part.strip()])


def _named(part: str) -> str:
    for finding, words in _WORDS.items():
        if "?" not in part and re.fullmatch(words, name_key(part)):
            return finding
    raise ValueError(
        f"“{part.strip()[:40]}” is not a known finding, so this cell is left out. "
        f"Use {', '.join(OtherFinding.values)} or “{NOTHING_ELSE}”."
    )
