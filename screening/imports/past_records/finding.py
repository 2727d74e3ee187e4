"""Which of a counsellor's students a past record is about. A record is never attached on a guess."""

from collections import defaultdict
from collections.abc import Iterable

from screening.imports.rosters.planning.known import KnownStudent
from screening.imports.rosters.planning.likeness import (
    born_apart,
    is_someone_else,
    listed_classes,
    plain_name,
)
from screening.imports.rosters.reading.roster import Entry
from screening.schools.names import place_key


class SomeoneElse(LookupError):
    """Its message names a stored student."""

    def __init__(self, student: KnownStudent, who: Entry) -> None:
        super().__init__(f'The ID "{who.roster_id}" is {student.name}, not {who.name}.')
        self.student = student


class StudentFinder:
    def __init__(self, students: Iterable[KnownStudent]) -> None:
        self._by_id: dict[str, list[KnownStudent]] = defaultdict(list)
        self._by_name: dict[str, list[KnownStudent]] = defaultdict(list)
        for student in students:
            for number in {student.roster_id, student.student_number}:
                self._by_id[number].append(student)
            self._by_name[plain_name(student)].append(student)

    def find(self, who: Entry) -> KnownStudent:
        """Raises LookupError with words for the user."""
        if not (who.roster_id or who.name):
            raise LookupError("There is no student ID or name.")
        namesakes = [each for each in self._by_name.get(plain_name(who), ()) if not born_apart(each, who)]
        if who.roster_id:
            # A roster without IDs can still take records that have them.
            found = self._by_id.get(who.roster_id) or [each for each in namesakes if not each.roster_id]
        else:
            found = namesakes
        if who.school:
            found = [each for each in found if place_key(each.school) == place_key(who.school)]
        if not found:
            trait = f'the ID "{who.roster_id}"' if who.roster_id else "this name"
            born = " and date of birth" if who.birth_date and not who.roster_id else ""
            raise LookupError(f"None of your students{who.school and ' at ' + who.school} has {trait}{born}.")
        if len(found) > 1:
            found = [each for each in found if each in namesakes] or found
        if len(found) > 1 and who.classes:
            wanted = listed_classes(who)[0]
            found = [
                each for each in found if any(place_key(c.name) == wanted for c in each.classes)
            ] or found
        if len(found) > 1:
            hint = "the school" if who.roster_id else "their ID or date of birth"
            raise LookupError(f"{len(found)} students fit this row. Add {hint}.")
        if is_someone_else(found[0], who) or (who.name and not _may_be_called(found[0], who)):
            raise SomeoneElse(found[0], who)
        return found[0]


def _may_be_called(student: KnownStudent, who: Entry) -> bool:
    """An ID typed one digit out is often a brother's or sister's, so the family name proves little."""
    initials = {word[0] for word in who.given_name.casefold().split()}
    same_birth = who.birth_date is not None and who.birth_date == student.birth_date
    return (
        same_birth or plain_name(student) == plain_name(who) or student.given_name.casefold()[:1] in initials
    )
