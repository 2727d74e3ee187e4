"""Fitting text into a number of printed lines, so that what is left out is known, and is marked.

Widths are in ems, and are those of DejaVu Sans or more: it is wider than the fonts that paper.css asks for.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

CUT = " […]"
_CUT_WIDTH = 2.3
_BOLD = 1.2
# A line break, a word, or one character of a script that has no spaces.
_TOKEN = re.compile(r"\n| ?(?:[\u3000-\u9fff]|[^ \n\u3000-\u9fff]+)")
_WIDTHS = {"ijlI.,:;'| ": 0.34, "ftr()[]-!": 0.42, "abcdeghknopqsuvxyz0123456789“”·•": 0.64, "mwMW@%": 1.0}
# Fewer lines than this say too little to be worth printing.
_LEAST_LINES = 3
_SHORT_STEP = 120


class Entry(NamedTuple):
    """A paragraph that opens with `lead`, in bold."""

    lead: str
    text: str = ""


Section = tuple[str, list[Entry]]


def lines_needed(text: str, width: float, bold: int = 0, most: int = 100) -> int:
    """`bold` is how many characters at the start are bold. Counting stops past `most`."""
    line = 0
    for _, line, _ in _places(_tidied(text), width, bold):
        if line > most:
            break
    return line


def shortened(text: str, width: float, lines: int, bold: int = 0) -> str:
    """Whole if it fits, and otherwise up to the end of a word, with `CUT`."""
    text = _tidied(text)
    if lines_needed(text, width, bold, lines) <= lines:
        return text
    kept = 0
    for end, line, used in _places(text, width, bold):
        if line + (used + _CUT_WIDTH > width) > lines:
            break
        kept = end
    # In a list, the first words of a step are worth less than ending on a whole one.
    whole, _, begun = text[:kept].rpartition("\n")
    ends_on_step = "\n" in whole and len(begun) < _SHORT_STEP and text[kept] != "\n"
    return (whole if ends_on_step else text[:kept]).rstrip() + CUT


def fitted(
    sections: Sequence[Section], width: float, lines: int, favoured: Sequence[str] = ()
) -> list[Section]:
    """Sections take lines in turn, as do the entries of each, so that no long text crowds out the others.

    Those with a `favoured` heading get twice the share.
    """
    needs = [
        [lines_needed(" ".join(each), width, len(each.lead)) for each in entries] for _, entries in sections
    ]
    given = [[0] * len(each) for each in needs]
    # A section with entries still to come keeps a line in which to say so.
    spare = lines - len(sections)
    waiting = [index for index, each in enumerate(needs) if each]
    while waiting:
        index = min(waiting, key=lambda each: sum(given[each]) / (1 + (sections[each][0] in favoured)))
        has, wants = given[index], needs[index]
        entry = min((at for at in range(len(has)) if has[at] < wants[at]), key=has.__getitem__)
        more = 1 if has[entry] else min(wants[entry], _LEAST_LINES)
        cost = more - (entry == len(has) - 1 and not has[entry])
        if fits := cost <= spare:
            has[entry] += more
            spare -= cost
        if has == wants or not fits:
            waiting.remove(index)
    return [
        (heading, _within(entries, has, width))
        for (heading, entries), has in zip(sections, given, strict=True)
    ]


def _within(entries: list[Entry], lines: list[int], width: float) -> list[Entry]:
    kept = []
    for entry, most in zip(entries, lines, strict=True):
        if most:
            words, bold = shortened(" ".join(entry), width, most, len(entry.lead)), len(_tidied(entry.lead))
            kept.append(Entry(words[:bold], words[bold:]))
    if left_out := len(entries) - len(kept):
        kept.append(Entry("", f"Left out for space: {left_out} more.{CUT}"))
    return kept


def _tidied(text: str) -> str:
    lines = (" ".join(line.split()) for line in text.strip().splitlines())
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines))


def _places(text: str, width: float, bold: int) -> Iterator[tuple[int, int, float]]:
    """After each word: where it ends in the text, the line that it ends on, and how much of that is used."""
    line, used = 1, 0.0
    for token in _TOKEN.finditer(text):
        if token[0] == "\n":
            line, used = line + 1, 0.0
            continue
        widths = [_width(each) * (_BOLD if token.start() < bold else 1) for each in token[0]]
        if used and used + sum(widths) > width:
            line, used = line + 1, 0.0
        for each in widths:
            # A word that is longer than a line runs on to the next.
            line, used = (line + 1, each) if used + each > width else (line, used + each)
        yield token.end(), line, used


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    letter = unicodedata.normalize("NFD", character)[0]
    otherwise = 0.84 if letter.isascii() else 1.3 if unicodedata.category(letter) == "So" else 1.1
    return next((width for letters, width in _WIDTHS.items() if letter in letters), otherwise)
