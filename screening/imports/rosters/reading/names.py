"""Splitting a whole name."""

_PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "della", "der", "di", "dos", "du", "el", "la", "le", "st", "van", "von"}
)
_SUFFIXES = frozenset({"jr", "sr", "ii", "iii", "iv"})


def split_name(whole: str, family_first: bool = False) -> tuple[str, str]:
    """The given and family names in "Lee, Ana", "Ana Lee", "LEE Ana" or "Ana van der Berg Jr."."""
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
