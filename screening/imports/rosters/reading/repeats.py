"""Rows without an ID that have the same name: one child with several contacts, or several children."""

import re
from collections import defaultdict
from dataclasses import dataclass, fields

from screening.imports.rosters.reading.roster import Entry
from screening.imports.rosters.reading.rows import STUDENT, corrections
from screening.schools.names import person_key, place_key
from spreadsheets import Spreadsheet

_CONTACT = re.compile("parent|guardian|contact|carer|relation|priority")
_HOW_TO_REACH = re.compile("phone|mobile|tel|email|address|postcode|zip")
_RELATIONSHIP = re.compile("relation|contact(type|priority|order)|priority")
_PARENT = re.compile("(fathers?|mothers?)(full)?(name)?|nameof(the)?(father|mother)")
_ROLL_NUMBER = re.compile("(class)?roll(no|num|number)?")


@dataclass(slots=True)
class Namesake(Entry):
    """With what else its row says, to tell it from the others. None of that is stored."""

    parents: tuple[str, ...] = ()
    roll_number: str = ""


def has_contacts(table: Spreadsheet) -> bool:
    return any(map(_CONTACT.search, table.keys))


def sort_out_repeats(table: Spreadsheet, entries: list[Entry]) -> dict[int, int]:
    """Marks the namesakes among `entries`. Gives each further contact's row, and the student's first."""
    by_name: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if not entry.roster_id and not entry.invalid:
            by_name[place_key(entry.school), person_key(entry.given_name, entry.family_name)].append(index)
    repeated = [indexes for indexes in by_name.values() if len(indexes) > 1]
    parents, rolls, relationships = (
        [column for column, key in enumerate(table.keys) if matches(key)]
        for matches in (_PARENT.fullmatch, _ROLL_NUMBER.fullmatch, _RELATIONSHIP.search)
    )
    own = [at for at, key in enumerate(table.keys) if not (_CONTACT.search(key) or _HOW_TO_REACH.search(key))]
    # Most children of such a list have two rows. In any other, two rows with two parents are two children.
    row_per_contact = has_contacts(table) and (relationships or 2 * len(repeated) > len(by_name))
    corrected = corrections(table)
    further: dict[int, int] = {}
    for indexes in repeated:
        alike: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for index in indexes:
            row = table.rows[index]
            alike[tuple(row[column].casefold() for column in own)].append(index)
            entries[index] = Namesake(
                **{field.name: getattr(entries[index], field.name) for field in fields(Entry)},
                parents=tuple(person_key(row[column]) for column in parents),
                roll_number="".join(row[column] for column in rolls),
            )
        for first, *others in alike.values() if row_per_contact else ():
            # Two mothers, or two first contacts, suggest two children.
            roles = [
                tuple(table.rows[at][column].casefold() for column in relationships)
                for at in (first, *others)
            ]
            agreed = len({entries[at].consent for at in (first, *others)}) == 1
            if agreed and (not relationships or len(set(roles)) == len(roles)):
                further |= {index: first for index in others if corrected.get(index) != STUDENT}
    return further
