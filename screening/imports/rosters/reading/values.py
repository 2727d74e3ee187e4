"""Reading one cell. Each function raises ValueError with words for the user."""

import re
import unicodedata

from spreadsheets import name_key

# "Null" and "Nan" are names, so case matters.
_NOTHING = frozenset({"NULL", "null", "(null)", "\\N", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "-", "--"})
_SPREADSHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)")
_EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d\.\d+[eE]\d+")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+|(\d{1,3}(?:[, ]\d{3})+)")
_EMAIL = re.compile(r"\b[^\s@<>,;\"()]{1,64}@[^\s@<>,;\"()]+\.[^\s@<>,;\"().]+")
_SEXES = {
    **dict.fromkeys(["f", "female", "girl", "g", "w", "weiblich", "fille", "femenino"], "F"),
    **dict.fromkeys(["m", "male", "boy", "b", "mannlich", "garcon", "masculino"], "M"),
    **dict.fromkeys(["x", "o", "other", "nonbinary", "nb", "intersex", "diverse", "genderdiverse"], "X"),
    **dict.fromkeys(["", "u", "unknown", "unspecified", "notspecified", "notknown", "notstated"], ""),
}
_LEFT = re.compile(
    r"inactive|tobedeleted|deleted|left|leaver|former|withdrawn?|withdrew|transferred(out)?|graduated?|exited"
    r"|dropped|unenroll?ed|notenroll?ed|notactive|offroll|archived|alumni|noshow|deceased|i|w"
)
_NO = frozenset({"no", "n", "false", "f", "0"})
_YES_OR_NO_COLUMNS = ("active", "onroll", "enrolled")


def text(cell: str, limit: int = 200) -> str:
    if cell in _NOTHING:
        return ""
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise ValueError(f"{cell} is a spreadsheet's error, not a value.")
    if len(cell) > limit:
        raise ValueError(f"This is longer than {limit} characters.")
    return " ".join(cell.split())


def name(cell: str) -> str:
    value = text(cell)
    if value and (":" in value or not any(map(str.isalpha, value))):
        raise ValueError(f'"{value[:40]}" is not a name.')
    return value


def identifier(cell: str) -> str:
    """Leading zeros are kept. What a spreadsheet adds to a number, as in 1,234 or 1234.0, is not."""
    value = text(unicodedata.normalize("NFKC", cell))
    if _EXPONENT.fullmatch(value):
        raise ValueError(
            f"A spreadsheet has shortened this ID to {value}. Export the file again, with the column as text."
        )
    number = _WHOLE_NUMBER.fullmatch(value)
    return re.sub(r"\D", "", number[1] or number[2]) if number else value


def year_group(cell: str) -> str:
    value = text(cell, limit=30)
    number = re.fullmatch(r"(\d+)(\.0+)?", value)
    return str(int(number[1])) if number else value


def sex(cell: str) -> str | None:
    """None for a word that is not known, which is no reason to refuse a student. "2-Female" is F."""
    return "" if cell in _NOTHING else _SEXES.get(re.sub(r"^\d(?=\D)", "", name_key(cell)))


def emails(cell: str) -> list[str]:
    """Whatever addresses the cell holds. A bad one is as good as none, and no reason to refuse a student."""
    return [address for address in _EMAIL.findall(cell[:1000].lower()) if len(address) <= 254]


def has_left(cell: str, column_key: str = "status") -> bool:
    """A word that is not known leaves the student where they are."""
    if column_key.endswith("enrollstatus") and cell.removesuffix(".0") in ("1", "2", "3"):
        return True  # PowerSchool: 0 is active; these are inactive, transferred out and graduated.
    word = name_key(cell)
    return bool(_LEFT.fullmatch(word)) or (word in _NO and column_key.endswith(_YES_OR_NO_COLUMNS))
