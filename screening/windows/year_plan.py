"""What a new school year would do to each class and student, worked out without changing anything."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from screening.models.schools import Enrolment, School, SchoolClass
from screening.refusal import Refused
from screening.schools.names import place_key


class Fate(Enum):
    LEAVE = "leave"
    UNPLACED = "unplaced"


_YEAR_NUMBER = re.compile(r"(?<!\d)\d{1,2}(?!\d)")
_BEFORE_YEAR_ONE = {"k", "kg", "kindergarten", "r", "reception"}


def one_year_on(name: str) -> str | None:
    """ "3A" gives "4A" and "Grade 09" gives "Grade 10". None unless the name holds just one such number."""
    if name.casefold() in _BEFORE_YEAR_ONE:
        return "1"
    if len(_YEAR_NUMBER.findall(name)) != 1:
        return None
    return _YEAR_NUMBER.sub(lambda number: str(int(number[0]) + 1).zfill(len(number[0])), name)


@dataclass(frozen=True)
class Step:
    """What happens to the students of one class. With no next class they leave, or stay unplaced."""

    school_class: SchoolClass
    students: int
    next_class: str
    leaves: bool

    @property
    def moves_up(self) -> bool:
        """A class that goes on under its own name, such as a choir, says nothing of who is still here."""
        return bool(self.next_class) and place_key(self.next_class) != place_key(self.school_class.name)


class YearPlan:
    """`plan` gives, for the id of each current class, the name of its students' next class or their fate."""

    def __init__(
        self, school: School, plan: Mapping[int, str | Fate], keep_classes: bool, advance_year_groups: bool
    ) -> None:
        self.keep_classes, self.advance_year_groups = keep_classes, advance_year_groups
        classes = list(school.classes.filter(is_active=True))
        if not classes or {each.pk for each in classes} != set(plan):
            raise Refused("The school's classes have changed since this page was opened. Check them again.")
        enrolments = (
            Enrolment.objects.attended().filter(school_class__in=classes).order_by("student", "school_class")
        )
        places = list(enrolments.values_list("student", "school_class"))
        sizes = Counter(school_class for _, school_class in places)
        self.steps = {each.pk: _step(each, sizes[each.pk], plan[each.pk]) for each in classes}
        self.steps_of: dict[int, list[Step]] = defaultdict(list)
        for student, school_class in places:
            self.steps_of[student].append(self.steps[school_class])
        shown = [sorted(plan.items()), keep_classes, advance_year_groups, places]
        self.digest = hashlib.sha256(repr(shown).encode()).hexdigest()

        self.in_leaving_class = {student for student, old in places if self.steps[old].leaves}
        # Those with one class that leaves and another that does not.
        self.torn = self.in_leaving_class & {student for student, old in places if not self.steps[old].leaves}
        self.likely_to_stay = {
            each for each in self.torn if any(step.moves_up for step in self.steps_of[each])
        }


def _step(school_class: SchoolClass, students: int, to: str | Fate) -> Step:
    return Step(school_class, students, to if isinstance(to, str) else "", to is Fate.LEAVE)
