"""Which encoding a text file has. Short lists defeat every detector, so a person is shown the result."""

import re
from typing import NamedTuple

from spreadsheets.account import Account, Question

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32")
_USUAL = "cp1252"
_OFFERED = {
    _USUAL: "Western European",
    "utf-8": "UTF-8",
    "mac-roman": "Mac",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "cp1257": "Baltic",
    "cp1253": "Greek",
    "cp1256": "Arabic",
    "cp850": "DOS",
    "gb18030": "Chinese",
}
_MOST_EXAMPLES = 6
_CELL_END = re.compile(rb'[,;\t"<>\r\n]')


class Encoding(NamedTuple):
    name: str
    # A byte that cannot be read is let through only where a person is shown the result.
    errors: str


def encoding_of(data: bytes, account: Account) -> Encoding:
    """Unicode shows itself, so an answer that was remembered from another file cannot spoil it."""
    if data.isascii() and b"\0" not in data:  # UTF-16 of plain letters is ASCII with NULs.
        return Encoding("utf-8", "strict")
    import chardet

    found = chardet.detect(
        data, include_encodings=(*_UNICODE, _USUAL), max_bytes=len(data) or 1, compat_names=False
    )["encoding"]
    given = account.answers.get("encoding")
    if found != _USUAL and (found or not given):
        return Encoding(found or "utf-8", "strict")
    if not (examples := _cells_beyond_ascii(data)):
        return Encoding(_USUAL, "strict")
    names = {**_OFFERED, **({given: given} if given and given not in _OFFERED and _exists(given) else {})}
    readings = {name: [cell.decode(name, "replace") for cell in examples] for name in names}
    choices: dict[str, str] = {}
    for name, cells in readings.items():
        is_new = all(cells != readings[other] for other in choices) and "\ufffd" not in "".join(cells)
        if is_new or name == given or (name == "utf-8" and _mostly_reads(cells)):
            choices[name] = f"{', '.join(cells)} ({names[name]})"
    question = Question(
        "encoding",
        "The file does not say how its letters are stored. Which of these is spelt right?",
        choices,
        readings[given if given in choices else _USUAL],
    )
    is_plausible = _USUAL in choices and "utf-8" not in choices
    return Encoding(account.ask(question, assuming=_USUAL if is_plausible else None) or _USUAL, "replace")


def _cells_beyond_ascii(data: bytes) -> list[bytes]:
    """Each has a byte that those before it lack. No-break spaces are the same nearly everywhere."""
    cells: list[bytes] = []
    unseen, start = set(range(128, 256)) - {0xA0}, 0
    while unseen and len(cells) < _MOST_EXAMPLES:
        if not (found := re.compile(b"[%s]" % bytes(unseen)).search(data, start)):
            break
        start = found.start()
        before, after = data[max(0, start - 60) : start], data[start : start + 60]
        cells.append((_CELL_END.split(before)[-1] + _CELL_END.split(after)[0]).strip())
        unseen -= set(cells[-1])
    return cells


def _mostly_reads(cells: list[str]) -> bool:
    """A UTF-8 file into which one line was typed in something else."""
    return any(not cell.isascii() and "\ufffd" not in cell for cell in cells)


def _exists(encoding: str) -> bool:
    try:
        b"\xe9".decode(encoding, "replace")
    except (LookupError, ValueError):
        return False
    return True
