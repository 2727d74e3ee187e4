"""Whether a column of whole names has the family name first."""

import re

from screening.imports.rosters.reading.cells import Cells
from screening.imports.rosters.reading.fields import FAMILY_NAME_FIRST
from spreadsheets import Question, name_key
from spreadsheets.cells import bare_key

GIVEN_FIRST, FAMILY_FIRST = "given-first", "family-first"
_HEADINGS = tuple(map(name_key, [*FAMILY_NAME_FIRST.split(","), "surname first", "last name first"]))
_FATHER = re.compile("fathers?(full)?(name)?|nameof(the)?father")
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
_TOO_FEW_TO_BE_SORTED = 5


def is_family_first(cells: Cells, wholes: list[str]) -> bool:
    """A name with a comma shows its own order. Others are given name first, unless the file suggests not."""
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
    leaning = sum(_LEANING.get(own[0], 0) - _LEANING.get(own[-1], 0) for own in words.values())
    firsts = [own[0] for own in words.values()]
    # A register is often in the order of its family names.
    is_sorted = len(set(firsts)) > _TOO_FEW_TO_BE_SORTED and firsts == sorted(firsts)
    looks_reversed = len(words) > 1 and (leaning > 0 or (not leaning and is_sorted))
    shown = None if looks_reversed else GIVEN_FIRST
    if any(key(heading).endswith(_HEADINGS) for key in (name_key, bare_key)) or 2 * like_father > len(words):
        shown = FAMILY_FIRST
    question = Question(
        "name-order",
        "Which part of each name comes first?",
        {GIVEN_FIRST: "The first name, as in Ana Lee", FAMILY_FIRST: "The family name, as in Lee Ana"},
        [] if shown == GIVEN_FIRST else [wholes[at] for at in open_to_doubt[:3]],
    )
    return table.account.ask(question, assuming=shown) == FAMILY_FIRST
