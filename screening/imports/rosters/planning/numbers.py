"""One file knows a student by the school's own number, and another by the ID of the school's system."""

from collections import defaultdict
from dataclasses import replace

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.reading.roster import Entry, Roster
from screening.schools.names import person_key, place_key


def under_stored_ids(roster: Roster, students: list[KnownStudent]) -> Roster:
    """The roster, with each row that only a number leads to put under that student's stored ID."""
    if not (
        any(each.student_number for each in students) or any(each.student_number for each in roster.entries)
    ):
        return roster
    listed = {(place_key(entry.school), entry.roster_id) for entry in roster.entries}
    stored, by_number = set(), defaultdict(list)
    for student in students:
        stored.add(key := (place_key(student.school), student.roster_id))
        if student.roster_id and key not in listed:
            by_number[key[0], student.student_number or student.roster_id].append(student)

    def renamed(entry: Entry) -> Entry:
        school = place_key(entry.school)
        found = by_number.get((school, entry.student_number or entry.roster_id), ())
        if len(found) != 1 or (school, entry.roster_id) in stored:
            return entry
        if not entry.student_number:
            return replace(entry, roster_id=found[0].roster_id)
        # A new ID is a new child unless the name agrees too: schools give a leaver's number out again.
        if person_key(entry.name) != person_key(found[0].name):
            return entry
        return replace(entry, roster_id=found[0].roster_id, new_id=entry.roster_id)

    return replace(roster, entries=list(map(renamed, roster.entries)))
