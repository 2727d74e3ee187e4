"""How far a row and a student look like one child."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.reading.repeats import Namesake
from screening.imports.rosters.reading.roster import Entry
from screening.schools.names import person_key, place_key

_ALIKE = 0.8
# One letter in three of a family name.
_RESPELT = 0.66

Person = KnownStudent | Entry


def plain_name(person: Person) -> str:
    return person_key(person.given_name, person.family_name)


def name_in_school(person: Person) -> tuple[str, str]:
    return place_key(person.school), plain_name(person)


def listed_classes(entry: Entry) -> tuple[str, ...]:
    return tuple(map(place_key, entry.classes or ()))


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def born_apart(one: Person, other: Person) -> bool:
    return _differ(one.birth_date, other.birth_date)


def born_together(one: Person, other: Person) -> bool:
    return one.birth_date is not None and one.birth_date == other.birth_date


def contradict(one: Person, other: Person) -> bool:
    return born_apart(one, other) or _differ(one.sex, other.sex)


def are_two_children(one: Entry, other: Entry) -> bool:
    """For rows of one file, which has no reason to describe one child in two ways."""
    if (
        isinstance(one, Namesake)
        and isinstance(other, Namesake)
        and any(map(_differ, one.parents, other.parents))
    ):
        return True
    return contradict(one, other) or (
        _differ(one.year_group, other.year_group) and not born_together(one, other)
    )


def are_one_child(one: Entry, other: Entry) -> bool:
    """For rows of one file that have the same name and no ID."""
    numbered_apart = (
        isinstance(one, Namesake)
        and isinstance(other, Namesake)
        and _differ(one.roll_number, other.roll_number)
        and listed_classes(one) == listed_classes(other)
    )
    return born_together(one, other) and not numbered_apart and not are_two_children(one, other)


def has_changed(stored: KnownStudent, entry: Entry) -> bool:
    """Whether a row with a student's ID may be about another child: IDs get renumbered and reused."""
    if _differ(stored.sex, entry.sex):
        return True
    if not entry.name or stored.name == entry.name or plain_name(stored) == plain_name(entry):
        # In the same class, a new birth date is a correction. Elsewhere it may be a namesake's.
        return born_apart(stored, entry) and not (
            entry.classes is None
            or any(place_key(each.name) in listed_classes(entry) for each in stored.classes)
        )
    if born_apart(stored, entry):
        return True
    old, new = _words(stored.name), _words(entry.name)
    if sorted(old) == sorted(new) or (old[:1], old[-1:]) == (new[:1], new[-1:]):
        return False  # The words have changed places, or a middle name has come or gone.
    if old[:1] == new[:1] and SequenceMatcher(None, "".join(old[1:]), "".join(new[1:])).ratio() > _RESPELT:
        return False
    return not (born_together(stored, entry) and old and new and _one_begins_the_other(old[0], new[0]))


def is_someone_else(stored: Person, entry: Entry) -> bool:
    """For a name typed beside an ID. Brothers and sisters share a family name, and twins a birth date too."""
    if not entry.name or plain_name(stored) == plain_name(entry):
        return False
    return born_apart(stored, entry) or not any(
        _one_begins_the_other(own[:3], typed[:3]) or SequenceMatcher(None, own, typed).ratio() > _ALIKE
        for own in _words(stored.given_name)[:1]
        for typed in _words(entry.name)
        if typed == own or typed not in _words(stored.name)
    )


def _one_begins_the_other(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)


def _words(name: str) -> list[str]:
    return list(filter(None, map(person_key, name.split())))


def _name_parts(person: Person) -> set[str]:
    return set(_words(person.name))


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
    if born_together(stored, entry):
        return True
    parts = sorted((_name_parts(stored), _name_parts(entry)), key=len)
    return parts[0] <= parts[1] or _spelt_alike(stored, entry)
