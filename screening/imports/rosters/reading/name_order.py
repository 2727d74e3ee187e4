"""Whether a column of whole names has the family name first."""

import re
from collections.abc import Iterable

from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.fields import FAMILY_NAME_FIRST
from spreadsheets import Question, name_key
from spreadsheets.cells import bare_key

GIVEN_FIRST, FAMILY_FIRST = "given-first", "family-first"
_HEADINGS = tuple(map(name_key, [*FAMILY_NAME_FIRST.split(","), "surname first", "last name first"]))
_FATHER = re.compile("fathers?(full)?(name)?|nameof(the)?father")
_INITIALS_FIRST = re.compile(r"((?:[A-Z](?:\. ?| ))++)([^,]{3,})")
_INITIAL_LAST = re.compile(r"[ .][A-Z]\.?$")
_SAMPLE = 500
# Common in the US, Britain and India. They only decide whether to ask.
_FAMILY_NAMES = """
smith johnson williams brown jones garcia miller davis rodriguez martinez hernandez lopez gonzalez wilson
anderson moore perez thompson white harris sanchez clark ramirez robinson walker young king wright torres
nguyen hill flores green adams baker hall rivera campbell roberts davies evans hughes edwards wood turner
clarke ward phillips watson chen wang zhang patel sharma singh gupta khan shah patil pawar jadhav shinde
deshmukh kulkarni joshi more kadam chavan gaikwad yadav verma mehta desai reddy rao nair das shaikh parmar
solanki chauhan rathod mishra pandey jain iyer
"""
_GIVEN_NAMES = """
oliver olivia amelia isla ava mia ivy lily freya florence emily emma sophia sophie grace ella evie poppy
chloe charlotte isabella isabelle jessica ruby daisy alice lucy hannah sarah maria sofia abigail nora ada
ana anna amy zoe maya layla noah leo oscar harry jack archie alfie freddie charlie theo jacob joshua william
liam ethan lucas daniel samuel sam max finn ben benjamin tom jake luke adam michael matthew david john
joseph elijah aiden callum felix mateo jose juan carlos diego muhammad mohammed aisha fatima aarav vivaan
aditya arjun rohan rahul rohit aman amit aryan ishaan krishna sai om dev ananya aanya anvi diya saanvi
aadhya priya pooja sneha riya kavya tanvi shreya neha anjali
"""
# 1 for a word that is usually a family name, and -1 for one that is usually a given name.
_LEANING = dict.fromkeys(_FAMILY_NAMES.split(), 1) | dict.fromkeys(_GIVEN_NAMES.split(), -1)
_SEEN_AT_A_GLANCE = 5


def leaning(names: Iterable[list[str]]) -> int:
    """Above 0 if these names, as words in lower case, seem to have the family name first."""
    return sum(_LEANING.get(words[0], 0) - _LEANING.get(words[-1], 0) for words in names)


def with_initials_last(cells: Cells, wholes: list[str]) -> list[str]:
    """In south India "R. Meena" is Meena, and R stands where a family name would. "A.J. Lee" is not Lee."""
    leading = {whole: found for whole in wholes if (found := _INITIALS_FIRST.fullmatch(whole))}
    if not leading:
        return wholes
    with_initials = sum(whole in leading or bool(_INITIAL_LAST.search(whole)) for whole in wholes)
    question = Question(
        "initials",
        "Some names begin with initials. What do they stand for?",
        {
            "given": "The first name, as in A.J. Lee",
            "family": "The family's or father's name, as in R. Meena",
        },
        list(leading)[:3],
    )
    is_rare = with_initials < max(2, len(wholes) / 10)
    if cells.table.account.ask(question, assuming="given" if is_rare else None) != "family":
        return wholes
    return [leading[whole].expand(r"\1, \2") if whole in leading else whole for whole in wholes]


def is_family_first(cells: Cells, wholes: list[str]) -> bool:
    """A name with a comma shows its own order. Of others it is asked, unless the file shows that too."""
    open_to_doubt = [at for at, whole in enumerate(wholes) if " " in whole and "," not in whole][:_SAMPLE]
    if not open_to_doubt:
        return False
    table = cells.table
    words = {at: wholes[at].casefold().split() for at in open_to_doubt}
    heading = table.header[cells.columns["full_name"]]
    like_father = sum(
        own[0] in table.rows[at][column].casefold().split()
        for column, key in enumerate(table.keys)
        if _FATHER.fullmatch(key)
        for at, own in words.items()
    )
    lean = leaning(words.values())
    # "LEE Ana" shows its own order too.
    plain = {wholes[at] for at in words if wholes[at].isupper() or not wholes[at].split()[0].isupper()}
    is_in_doubt = (lean > 0 and len(words) > 1) or (not lean and len(plain) > _SEEN_AT_A_GLANCE)
    shown = None if is_in_doubt else GIVEN_FIRST
    if any(key(heading).endswith(_HEADINGS) for key in (name_key, bare_key)) or 2 * like_father > len(words):
        shown = FAMILY_FIRST
    question = Question(
        "name-order",
        "Which part of each name comes first?",
        {GIVEN_FIRST: "The first name, as in Ana Lee", FAMILY_FIRST: "The family name, as in Lee Ana"},
        [] if shown == GIVEN_FIRST else [wholes[at] for at in open_to_doubt[:3]],
    )
    return table.account.ask(question, assuming=shown) == FAMILY_FIRST
