"""Telling a name from what is written around it, and splitting it."""

import re

_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "della", "der", "di", "dos", "du", "el", "la", "le", "st", "van", "von"}
)
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})
# The number or bullet in front of a line of a list.
NUMBERING = re.compile(r"^(\d{1,3}\s*[.):-]\s*|\d{1,3}\s+|[-\u2022\u00b7\uf0b7*]+\s*)(?=[^\W\d])")
_AROUND = re.compile(
    rf"{NUMBERING.pattern}|^(master|mast\.|miss|kum\.|k[um]\.)\s+(?=\S+\s+\S)"
    r"|\((?!(?:class )?teacher|ta\)|staff|aide)[^()]*\)"
    r'|\[[^\[\]]*\]|(?<=\s)["\u201c][^"\u201d]*["\u201d]|[*\u2020#^]+(?=\s|,|$)'
    r"|\s[sd]/o\b.*|\s[-\u2013]\s+(sen|send|eal|ell|iep|pp|fsm|rte|new|left|tc)\b.*",
    re.I,
)
_ODD = re.compile(
    r"[\d<>{}()@|&_;/\\?!%\u2600-\u27bf\U0001f300-\U0001faff]|\s[-\u2013]\s|^(mrs?|ms|miss|dr|smt|shri)\b"
    r"|\b(class|teachers?|school|total|register|roster|signature|principal|grade|section|boys|girls|leavers"
    r"|students|pupils|children|vacant|and|tb[ac]|unknown)\b"
    r"|^((first|last|full|test|new|sample|student|pupil|child|name|surname|forename|of|the)\b[ ,]*){2,}$"
    r"|^(name|surname|forename|(?-i:NEW|LEFT|EAL|IEP|FSM|[IVX]{2,4}))$",
    re.I,
)


def without_marks(name: str) -> str:
    """Leaves out a list's numbering, a title, a footnote's star and a note in brackets."""
    if name.replace(" ", "").isalpha() and name[:2].lower() not in ("ma", "mi"):
        return name
    return " ".join(_AROUND.sub(" ", name).split()).replace(" ,", ",")


def is_odd(name: str) -> bool:
    """Whether it looks like something other than one child's name."""
    return bool(_ODD.search(name)) or name.count(" ") > 6


def split_name(whole: str, family_first: bool = False) -> tuple[str, str]:
    """The given and family names in "Lee, Ana", "Ana Lee", "LEE Ana" or "Ana van der Berg Jr."."""
    first, _, last = whole.partition(" ")
    if last.isalpha() and first.isalpha() and not family_first and not first.isupper():
        return first, last
    parts = [part.strip() for part in whole.split(",") if part.strip()]
    names = [part for part in parts if _plain(part) not in _SUFFIXES]
    if len(names) > 1:
        suffixes = [part for part in parts if part not in names]
        return " ".join(names[1:]), " ".join([names[0], *suffixes])

    words = " ".join(parts).split()
    if len(words) < 2:
        return "".join(words), ""
    capitals = next((at for at, word in enumerate(words) if not word.isupper()), 0)
    # "TJ Lee" and "A.J. Lee" have initials in front, not a family name in capitals.
    if family_first or (capitals and len(words[0]) > 2 and "." not in words[0]):
        cut = capitals or 1
        while cut < len(words) - 1 and _plain(words[cut - 1]) in _PARTICLES:
            cut += 1
        return " ".join(words[cut:]), " ".join(words[:cut])
    cut = len(words) - 1
    while cut > 1 and (_plain(words[cut]) in _SUFFIXES or _plain(words[cut - 1]) in _PARTICLES):
        cut -= 1
    return " ".join(words[:cut]), " ".join(words[cut:])


def _plain(word: str) -> str:
    return word.lower().rstrip(".")
