"""When two names are the same, for pages and imports alike."""

import re
import unicodedata
from functools import lru_cache

# Only Latin accents go: in other scripts a combining mark is a vowel, and tells names apart.
_IGNORED = dict.fromkeys([*range(0x300, 0x370), *map(ord, " .,-'`\u2018\u2019\u2010\u2011")])
_IDLE_GAP = re.compile(
    r"(?<=\d)[ -](?=[^\W\d])|(?<=[^\W\d]) (?=\d)"  # "3 A", "3-A" and "Year 3"
    r"|(?<=[^\W\d])[ -](?=[a-hj-uwyz]$)"  # "III A", but not "X I"
)
_SPACED_MARK = re.compile(r" ?([-/.&]) ?")


def person_key(*names: str) -> str:
    """Equal for spellings that differ only in case, accents, spaces or punctuation."""
    return unicodedata.normalize("NFKD", "".join(names)).casefold().translate(_IGNORED)


@lru_cache(maxsize=8192)
def place_key(name: str) -> str:
    """For schools and classes: "3 A" is "3A", but "1-2" and "1 2" are not "12"."""
    return _IDLE_GAP.sub("", _SPACED_MARK.sub(r"\1", " ".join(name.casefold().split())))
