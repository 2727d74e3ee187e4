"""Reading one cell. Each function raises ValueError with words for the user."""

import re
import unicodedata

from spreadsheets import name_key

# "Null" and "Nan" are names, so case matters.
_NOTHING = frozenset({"NULL", "null", "(null)", "\\N", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "-", "--"})
_SPREADSHEET_ERROR = re.compile(r"#(REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|#+)")
_EXPONENT = re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d\.\d+[eE]\d+")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+|(\d{1,3}(?:[, ]\d{3})+)")
_AROUND_EMAIL = r"\s@<>,;:|\"()\[\]"
EMAIL = re.compile(rf"\b(?=\w)[^{_AROUND_EMAIL}]{{1,64}}@[^{_AROUND_EMAIL}/']+\.[^{_AROUND_EMAIL}/'.]+")
_SEXES = {
    **dict.fromkeys(["f", "female", "girl", "g", "w", "weiblich", "fille", "femenino"], "F"),
    **dict.fromkeys(["m", "male", "boy", "b", "mannlich", "garcon", "masculino"], "M"),
    **dict.fromkeys(["बालिका", "छात्रा", "लड़की", "महिला", "स्त्री", "मुलगी"], "F"),
    **dict.fromkeys(["बालक", "छात्र", "लड़का", "पुरुष", "मुलगा"], "M"),
    **dict.fromkeys(["x", "o", "other", "nonbinary", "nb", "intersex", "diverse", "genderdiverse"], "X"),
    **dict.fromkeys(["", "u", "unknown", "unspecified", "notspecified", "notknown", "notstated"], ""),
}
_LEFT = re.compile(
    r"inactive|tobedeleted|deleted|left(school|theschool)?|leaver|former|withdrawn?|withdrew"
    r"|transferr?ed(out)?"
    r"|graduated?|exited|dropped(out)?|dropout|unenroll?ed|notenroll?ed|notactive|offroll|archived|alumni"
    r"|noshow|deceased|tc(issued|taken|given)?|(name)?struckoff|passedout|i|w"
)
_CURRENT = re.compile(
    r"active|current|(currently)?enroll?ed|onroll|attending|studying|(current)?single(registration)?|a|c"
)
_YES = frozenset({"yes", "y", "true", "t", "1"})
_NO = frozenset({"no", "n", "false", "f", "0"})
_YES_OR_NO_COLUMNS = ("active", "onroll", "enrolled")
# What offices write where they have nothing to write.
_NOT_YET = re.compile(
    r"|na|nil|none|null|nan|tb[acd]|unknown|notknown|pending|awaited|applied(for)?|new|temp|unassigned"
    r"|not(available|applicable|assigned|allotted|generated)"
)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_YEAR_SPELLINGS = {
    **{numeral: str(number) for number, numeral in enumerate(_ROMAN, 1)},
    **dict.fromkeys(["k", "kg", "kindergarten", "r", "reception"], "0"),
}
YEAR = (
    r"(?:\d\d?(?:st|nd|rd|th)?|(?:xi{0,2}|ix|iv|vi{0,3}|i{1,3})(?:st|nd|rd|th)?(?![a-z])"
    r"|(?:reception|nursery|kindergarten|pre-?k|[lu]?kg|[pt]?k|r)(?![a-z]))(?!\d)"
)
_YEAR = re.compile(rf"(?:(?:year|yr|y|grade|gr|g|class|std|standard|p)[ .:-]*)?({YEAR})", re.I)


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
    if cell.isascii() and cell.isalnum() and cell[-1].isdigit() and len(cell) < 50:
        return cell
    value = text(unicodedata.normalize("NFKC", cell))
    if _EXPONENT.fullmatch(value):
        raise ValueError(
            f"A spreadsheet has shortened this ID to {value}. Export the file again, with the column as text."
        )
    number = _WHOLE_NUMBER.fullmatch(value)
    return re.sub(r"\D", "", number[1] or number[2]) if number else value


def stated(cell: str) -> str:
    """The text, unless it only says that there is nothing to say, as "NA" and "tbc" do."""
    value = text(cell)
    return "" if _NOT_YET.fullmatch(name_key(value)) else value


def student_id(cell: str) -> str:
    """A placeholder, such as "NA" or 0, is no ID."""
    return identifier(cell if cell[-1:].isdigit() else stated(cell)) if cell.strip("0") else ""


def leading_year(name: str) -> tuple[str, str]:
    """The year that a name begins with, in one spelling, and the rest: "Std III-A" gives "3" and "A"."""
    found = _YEAR.match(name)
    if not found:
        return "", name
    year = re.sub(r"(?<=[\divx])(st|nd|rd|th)$|^0(?=\d)", "", found[1].lower())
    return _YEAR_SPELLINGS.get(year, year), name[found.end() :].strip(" -/.:")


def year_group(cell: str) -> str:
    value = text(cell, limit=30)
    number = re.fullmatch(r"(\d+)(\.0+)?([eE]\+?0+)?", value)
    return str(int(number[1])) if number else value


def sex(cell: str) -> str | None:
    """None for a word that is not known, which is no reason to refuse a student. "2-Female" is F."""
    # As written first, since a key has lost the vowel signs that tell the Hindi words apart.
    word = cell if cell in _SEXES else re.sub(r"^\d(?=\D)", "", name_key(cell))
    return "" if cell in _NOTHING else _SEXES.get(word)


def emails(cell: str) -> list[str]:
    """Whatever addresses the cell holds. A bad one is as good as none, and no reason to refuse a student."""
    return [address for address in EMAIL.findall(cell[:1000].lower()) if len(address) <= 254]


def yes_or_no(cell: str) -> bool | None:
    word = name_key(cell.removesuffix(".0"))
    return None if "?" in cell or word not in _YES | _NO else word in _YES


def says_left(cell: str, column_key: str = "status") -> bool | None:
    """None for a word that says neither that a student has left nor that they are here."""
    if column_key.endswith("enrollstatus") and (code := cell.removesuffix(".0")) in ("0", "1", "2", "3"):
        return code != "0"  # PowerSchool: active, inactive, transferred out and graduated.
    if column_key.endswith(_YES_OR_NO_COLUMNS) and (here := yes_or_no(cell)) is not None:
        return not here
    word = "" if "?" in cell else name_key(cell)
    return True if _LEFT.fullmatch(word) else False if _CURRENT.fullmatch(word) else None


def has_left(cell: str, column_key: str = "status") -> bool:
    """For a bundle, whose format fixes the words."""
    return bool(says_left(cell, column_key))
