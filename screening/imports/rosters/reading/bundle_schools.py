"""Which school here each of a bundle's organisations is."""

from collections import Counter, defaultdict

from screening.imports.rosters.reading.bundle_rows import STUDENT, BundleRows
from screening.imports.rosters.reading.people import settle_schools
from screening.imports.rosters.reading.roster import Entry, Links, Options, Roster
from screening.schools.names import person_key, place_key
from spreadsheets import Question, name_key

MAX_TITLE, MAX_CODE = 140, 55
SAME, DIFFERENT = "same", "different"


def name_schools(
    rows: BundleRows, options: Options, links: Links, roster: Roster, is_delta: bool
) -> dict[str, str]:
    """By their IDs. Only those that have students or classes are schools; a district is not."""
    students: dict[str, list[Entry]] = defaultdict(list)
    for person in rows.people.values():
        for role in person.held(STUDENT):
            students[role.school_id].append(person.entry)
    used = students.keys() | {row.school_id for row in rows.classes}
    given = {org: name for org, name in rows.schools.items() if org in used}
    linked = {}
    for org, name in given.items():
        if stored := _linked(org, name, students[org], links, roster, is_delta):
            linked[org] = stored
    namesakes = Counter(map(place_key, (given | linked).values()))
    names = {
        org: f"{name[:MAX_TITLE]} ({org[:MAX_CODE]})" if namesakes[place_key(name)] > 1 else name
        for org, name in given.items()
    } | linked
    if options.school and names:
        chosen = settle_schools(names.values(), options, links, roster.notes)
        names = {org: chosen[name] for org, name in names.items()}
    roster.school_ids = {name: org for org, name in names.items()}
    # Two schools' systems can use the same IDs, so only a file of changes leans on an ID alone.
    earlier = {org: holders[0] for org, holders in links.schools.items() if is_delta and len(holders) == 1}
    return earlier | names


def _linked(org: str, name: str, students: list[Entry], links: Links, roster: Roster, is_delta: bool) -> str:
    """The stored school with this ID, if its name or its students bear the ID out."""
    holders = links.schools.get(org, [])
    if not holders:
        return ""
    if namesake := next((each for each in holders if place_key(each) == place_key(name)), ""):
        return namesake
    for holder in holders:
        theirs = links.students_at(holder)
        shared = any(
            each.roster_id in theirs and person_key(theirs[each.roster_id]) == person_key(each.name)
            for each in students
        )
        if shared or (is_delta and len(holders) == 1):
            roster.notes.append(f'The file\'s school "{name}" is {holder}, which has its ID.')
            return holder
    if len(holders) > 1 or place_key(name) in map(place_key, links.school_names):
        return ""
    question = Question(
        f"school:{name_key(org)}",
        f"The file's school “{name}” has the ID of {holders[0]}, but none of its students. Is it the same?",
        {SAME: f"Yes, it is {holders[0]}", DIFFERENT: "No, it is another school"},
        remembered=False,
    )
    return holders[0] if roster.account.ask(question, assuming=DIFFERENT) == SAME else ""
