"""How far a row and a student look like one child."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.reading.roster import Entry
from screening.schools.names import person_key, place_key

_ALIKE = 0.8

Person = KnownStudent | Entry


def plain_name(person: Person) -> str:
    return person_key(person.given_name, person.family_name)


def name_in_school(person: Person) -> tuple[str, str]:
    return place_key(person.school), plain_name(person)


def listed_classes(entry: Entry) -> tuple[str, ...]:
    return tuple(map(place_key, entry.classes or ()))


def born_apart(one: Person, other: Person) -> bool:
    return bool(one.birth_date and other.birth_date and one.birth_date != other.birth_date)


def is_someone_else(stored: Person, entry: Entry) -> bool:
    """Some lists number their rows 1, 2, 3: one child's records must not pass to the next list's number 1."""
    if not entry.name or (entry.birth_date and entry.birth_date == stored.birth_date):
        return False
    if stored.name == entry.name or plain_name(stored) == plain_name(entry):
        return False
    return born_apart(stored, entry) or not (
        _name_parts(stored) & _name_parts(entry) or _spelt_alike(stored, entry)
    )


def _name_parts(person: Person) -> set[str]:
    return set(map(person_key, person.name.split()))


def traits(person: Person, classes: Iterable[str]) -> list[object]:
    """What a misspelt row still shares with its student: part of the name, with a birth date or class."""
    places = sorted(classes) or [""]
    shared = [*places, person.birth_date] if person.birth_date else places
    return [(part, each) for part in sorted(_name_parts(person)) for each in shared]


def _spelt_alike(one: Person, other: Person) -> bool:
    return SequenceMatcher(None, plain_name(one), plain_name(other)).ratio() >= _ALIKE


def resembles(stored: Person, entry: Entry) -> bool:
    if born_apart(stored, entry):
        return False
    if entry.birth_date and entry.birth_date == stored.birth_date:
        return True
    parts = sorted((_name_parts(stored), _name_parts(entry)), key=len)
    return parts[0] <= parts[1] or _spelt_alike(stored, entry)
