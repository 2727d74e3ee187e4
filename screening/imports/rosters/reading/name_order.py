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
# Common family names of the US, Britain and India that are seldom given names.
_FAMILY_NAMES = """
smith johnson williams brown jones garcia miller davis rodriguez martinez hernandez lopez gonzalez wilson
anderson moore perez thompson white harris sanchez clark ramirez robinson walker young king wright torres
nguyen hill flores green adams baker hall rivera campbell roberts davies evans hughes edwards wood turner
clarke ward phillips watson chen wang zhang patel sharma singh gupta khan shah patil pawar jadhav shinde
deshmukh kulkarni joshi more kadam chavan gaikwad yadav verma mehta desai reddy rao nair das shaikh parmar
solanki chauhan rathod mishra pandey jain iyer
"""
_COMMON = frozenset(_FAMILY_NAMES.split())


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
    firsts, lasts = (sum(own[end] in _COMMON for own in words.values()) for end in (0, -1))
    shown = None if firsts > lasts else GIVEN_FIRST
    if any(key(heading).endswith(_HEADINGS) for key in (name_key, bare_key)) or 2 * like_father > len(words):
        shown = FAMILY_FIRST
    question = Question(
        "name-order",
        "Which part of each name comes first?",
        {GIVEN_FIRST: "The first name, as in Ana Lee", FAMILY_FIRST: "The family name, as in Lee Ana"},
        [] if shown == GIVEN_FIRST else [wholes[at] for at in open_to_doubt[:3]],
    )
    return table.account.ask(question, assuming=shown) == FAMILY_FIRST
