"""What to bear in mind when reading a checklist. None of it changes a score."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from math import sqrt
from typing import NamedTuple

from django.db.models import Count, Q

from rules.ruleset import SMALLEST_GROUP, Level
from screening.casework.case_file import CaseFile
from screening.models.checklists import FINISHED, Checklist
from screening.models.schools import Student
from screening.models.second_look import Reply, YesNoUnsure
from screening.models.windows import Window
from screening.schools.ages import YOUNGEST_FROM, age_on, months_younger

INTENDED_AGES = range(6, 14)
TIME_TO_KNOW = timedelta(weeks=6)
# A rater stands out at this many times their colleagues' rate, if chance is unlikely to explain it.
FAR_APART = 2
STANDARD_ERRORS = 2


class Caution(NamedTuple):
    heading: str
    why: str


def cautions_for(file: CaseFile, replies: Iterable[Reply], compare_teachers: bool = True) -> list[Caution]:
    lead = file.lead
    cautions = list(_age_cautions(file.student, lead.rated_on if lead else file.student.school.today()))
    newly_met = {each.invitation.asked_of for each in replies if each.known_six_weeks == YesNoUnsure.NO}
    newly_met |= {
        each.rater.name for each in file.class_checklists if each.rater and _newly_joined(file, each)
    }
    if newly_met:
        why = f"{', '.join(sorted(newly_met))} had only just met the student, who may be settling in."
        cautions.append(Caution("Known for under six weeks", why))
    # How a teacher compares with colleagues does not follow a student to another school.
    if compare_teachers and lead and lead.window and lead.window.school_id == file.student.school_id:
        cautions.extend(_against_colleagues(lead))
    return cautions


def _age_cautions(student: Student, day: date) -> Iterator[Caution]:
    if student.birth_date is None:
        yield Caution("No date of birth", "Age, and age within the year group, cannot be checked.")
        return
    if months_younger(student.birth_date.month, student.school.year_starts_month) >= YOUNGEST_FROM:
        yield Caution(
            "Among the youngest in the year",
            "Born in the last three months of the year group. Being younger is easily taken for inattention.",
        )
    if (age := age_on(student.birth_date, day)) not in INTENDED_AGES:
        yield Caution(
            "Outside ages 6 to 13", f"Aged {age} at the time, and the checklist is meant for 6 to 13."
        )


def _newly_joined(file: CaseFile, checklist: Checklist) -> bool:
    starts = [
        each.started_on for each in file.enrolments if each.school_class_id == checklist.school_class_id
    ]
    return bool(starts) and all(day and checklist.rated_on - day < TIME_TO_KNOW for day in starts)


def _against_colleagues(lead: Checklist) -> Iterator[Caution]:
    # Where only students of concern are rated, a share of them says nothing about the rater.
    if not (lead.rater_id and lead.window and lead.window.mode == Window.Mode.WHOLE_CLASS):
        return
    own, flagged = Q(rater=lead.rater_id), Q(level=Level.REVIEW)
    counts = Checklist.objects.filter(FINISHED, window=lead.window).aggregate(
        own_flags=Count("pk", filter=own & flagged),
        own=Count("pk", filter=own),
        other_flags=Count("pk", filter=~own & flagged),
        others=Count("pk", filter=~own),
    )
    if direction := stands_out(**counts):
        yield Caution(
            f"This teacher flags far {direction} than colleagues",
            f"{counts['own_flags'] / counts['own']:.0%} of the {counts['own']} students they rated in "
            f"this window, against {counts['other_flags'] / counts['others']:.0%} elsewhere."
            " Classes do differ.",
        )


def stands_out(own_flags: int, own: int, other_flags: int, others: int) -> str:
    """Gives "more", "less" or nothing, by a two-proportion z-test and the size of the gap."""
    if min(own, others) < SMALLEST_GROUP:
        return ""
    own_rate, other_rate = own_flags / own, other_flags / others
    pooled = (own_flags + other_flags) / (own + others)
    if abs(own_rate - other_rate) <= STANDARD_ERRORS * sqrt(pooled * (1 - pooled) * (1 / own + 1 / others)):
        return ""
    if own_rate >= FAR_APART * other_rate:
        return "more"
    return "less" if other_rate >= FAR_APART * own_rate else ""
