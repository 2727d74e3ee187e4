"""What a roster changes of parents' addresses and families' languages. What the office set stays."""

from collections import Counter
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from screening.imports.rosters.planning.known import Known
from screening.imports.rosters.planning.matching import Subject
from screening.imports.rosters.planning.plan import Plan, StudentChange
from screening.imports.rosters.reading.families import ANOTHER, ENGLISH
from screening.imports.rosters.reading.roster import Entry, count_of
from screening.models.families import ParentAddress
from screening.schools.names import place_key
from screening.schools.parent_addresses import MOST_FOR_A_STUDENT

# Past this it is a placeholder, such as the office's own, and would be sent many families' links.
MOST_SIBLINGS = 12


class FamilyPlanner:
    def __init__(self, known: Known, subjects: Iterable[Subject]) -> None:
        self._known = known
        self._children = Counter(address for each in subjects for address in _addresses(each.entries))
        self._left_out: set[str] = set()
        self._taken: set[str] = set()
        self._not_storing: set[str] = set()

    def plan(self, change: StudentChange, entries: list[Entry]) -> None:
        pk, school = change.known.pk if change.known else 0, place_key(change.school)
        if said := next((each.language for each in entries if each.language), ""):
            language = {ENGLISH: self._known.english_at.get(school, ""), ANOTHER: ""}.get(said, said)
            if language != self._known.roster_languages.get(pk, ""):
                change.language = language
        if all(each.addresses is None for each in entries):
            return
        if school not in self._known.storing:
            if _addresses(entries):
                self._not_storing.add(change.school)
            return
        given = [each for each in _addresses(entries) if self._is_usable(each)][:MOST_FOR_A_STUDENT]
        self._taken.update(given)
        stored = self._known.addresses.get(pk, {})
        change.new_addresses = tuple(each for each in given if each not in stored)
        change.old_addresses = tuple(
            each
            for each, state in stored.items()
            if state == ParentAddress.State.ROSTER and each not in given
        )

    def _is_usable(self, address: str) -> bool:
        try:
            validate_email(address)
        except ValidationError:
            self._left_out.add(address)
        if self._children[address] > MOST_SIBLINGS:
            self._left_out.add(address)
        return address not in self._left_out

    def conclude(self, plan: Plan) -> None:
        plan.parent_addresses = self._taken
        new = sum(len(change.new_addresses) for change in plan.students)
        old = sum(len(change.old_addresses) for change in plan.students)
        if new or old:
            plan.notes.append(f"Parents' email addresses: {new:,} added and {old:,} removed.")
        if self._left_out:
            plan.notes.append(
                f"Left out: {count_of(len(self._left_out), 'address', 'addresses')} of parents, not valid or "
                f"given for more than {MOST_SIBLINGS} students."
            )
        if self._not_storing:
            plan.notes.append(
                f"Parents' email addresses are left out for {count_of(len(self._not_storing), 'school')}, "
                "where storing them is off. Turn it on under the school's Emails tab, and import again."
            )


def _addresses(entries: Iterable[Entry]) -> list[str]:
    return list(dict.fromkeys(address for each in entries for address in each.addresses or ()))
