"""The text of one cell: how it is tidied on the way in and made harmless on the way out."""

import re
import unicodedata

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")
_FORMULA = re.compile(r"'*\s*[=+\-@\uff1d\uff0b\uff0d\uff20]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?(e[+-]?\d+)?")
# Exporters write ="000123" so that Excel keeps the zeros.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_REMARK = re.compile(r"^\d+[.)] |\([^()]*\)|\[[^\[\]]*\]")
_LONGEST_NAME = 500


def visible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def tidy(text: str) -> str:
    if text.isascii() and text.isprintable() and text[:1].isalnum():
        return text.rstrip()
    text = unicodedata.normalize("NFC", visible(text)).strip()
    if text.startswith("'") and _FORMULA.match(text):
        return text[1:]
    wrapped = _TEXT_FORMULA.fullmatch(text)
    return wrapped[1] if wrapped else text


def defuse(text: str) -> str:
    """Put an apostrophe before anything that a spreadsheet would run. `tidy` takes it off again."""
    text = visible(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def name_key(name: str) -> str:
    """What is left of a column's name without case, accents, spaces and punctuation."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def bare_key(name: str) -> str:
    """The same without a number in front or remarks in brackets, as in "2. First name [Required]"."""
    return name_key(_REMARK.sub("", name[:_LONGEST_NAME]))


def slug(text: str) -> str:
    """For a question's key, which is typed in a shell: "Year 3 (Oak)" is year-3-oak, and "+" is plus-sign."""
    # A combining mark is kept: in Devanagari it is a vowel, and tells words apart.
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text.casefold()).split()
    return "-".join(words or " ".join(unicodedata.name(char, "") for char in text).lower().split())


class RealDate(str):
    """The ISO text of a cell that the workbook holds as a date, whatever was typed into it."""
