"""Teachers whom a file does not name, on classes that it gives other students or another teacher."""

import re
from collections import Counter

from screening.imports.rosters.planning.classes import ClassPlanner
from screening.imports.rosters.planning.known import Known, KnownClass
from screening.imports.rosters.planning.plan import StudentChange
from screening.imports.rosters.reading.roster import ClassEntry
from screening.schools.names import person_key

_TITLES = frozenset({"mr", "mrs", "ms", "miss", "mx", "dr"})
_BETWEEN_PEOPLE = re.compile(rf"[;/&+]|\([^()]*\)|\b(?:and|{'|'.join(sorted(_TITLES))})\b", re.I)
_STAFF_CODE = re.compile(r"[A-Z0-9]{1,4}")


def review_teachers(classes: ClassPlanner, known: Known, changes: list[StudentChange]) -> list[str]:
    """Takes a class from last year's teachers, and returns a note on each who loses or keeps one."""
    sizes = Counter(each for student in known.students for each in student.classes)
    leaving = Counter(each for change in changes for each in change.leaves)
    joining = Counter(each.known for change in changes for each in change.joins)
    notes = []
    for stored, entry in classes.entries.items():
        change = classes.by_stored[stored]
        staying = sizes[stored] - leaving[stored]
        mostly_new = joining[stored] > staying
        # Most students leave and most are new: a new year that came by roster.
        replaced = mostly_new and leaving[stored] > staying
        names_others = entry.teachers is not None or bool(_full_names(entry))
        for email in _unnamed(stored, entry, known):
            if email in change.teachers_leaving:
                continue
            teacher, place = known.staff_names[email], f"{change.name} at {change.school}"
            if names_others and classes.may_replace_teachers and (replaced or stored.teachers[email]):
                change.teachers_leaving.append(email)
                why = "most of its students change, and the file" if replaced else "the file"
                notes.append(f"{teacher} no longer teaches {place}: {why} does not name them for it.")
            elif mostly_new or change.teachers_joining or (stored.teachers[email] and entry.teacher_names):
                why = "most of its students are new" if mostly_new else "the file names another teacher"
                notes.append(
                    f"{teacher} still teaches {place} and sees its checklists, though {why}. "
                    "If that is wrong, remove them on the class's page."
                )
    return notes


def _unnamed(stored: KnownClass, entry: ClassEntry, known: Known) -> list[str]:
    written = [words for cell in entry.teacher_names for words in _people(cell)]
    return [
        email
        for email in stored.teachers
        if known.staff[email]
        and email not in (entry.teachers or ())
        and not any(_is_name_of(words, known.staff_names[email], email) for words in written)
    ]


def _people(cell: str) -> list[set[str]]:
    """A comma parts two teachers, except in "Okafor, Tess"."""
    parts = cell.split(",") if " " in cell.partition(",")[0].strip() else [cell]
    return [_words(name) for part in parts for name in _BETWEEN_PEOPLE.split(part)]


def _is_name_of(written: set[str], name: str, email: str) -> bool:
    """Tess Okafor is "Mrs Okafor" or "T Okafor", but not "N Okafor", "Nia Okafor" or "Tess Park"."""
    own = _words(name)
    shared = {word for word in written & (own | _words(email.partition("@")[0])) if len(word) > 1}
    rest, own_rest = written - shared, own - shared
    if len(shared) != 1 or not rest or not own_rest:
        return bool(shared)
    return any(one.startswith(other) or other.startswith(one) for one in rest for other in own_rest)


def _full_names(entry: ClassEntry) -> list[str]:
    """A code such as "TOK" could be anyone's."""
    return [name for name in entry.teacher_names if not _STAFF_CODE.fullmatch(name)]


def _words(name: str) -> set[str]:
    return {key for word in re.split(r"[\s.,;/&-]+", name) if (key := person_key(word))} - _TITLES
