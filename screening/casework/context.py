"""What to bear in mind when reading a checklist. None of it changes a score."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from screening.casework.case_file import CaseFile
from screening.models.checklists import Checklist
from screening.models.schools import Student
from screening.models.second_look import Reply, YesNoUnsure
from screening.schools.ages import YOUNGEST_FROM, age_on, months_younger

INTENDED_AGES = range(6, 14)
TIME_TO_KNOW = timedelta(weeks=6)


class Caution(NamedTuple):
    heading: str
    why: str


def cautions_for(file: CaseFile, replies: Iterable[Reply]) -> list[Caution]:
    lead = file.lead
    cautions = list(_age_cautions(file.student, lead.rated_on if lead else file.student.school.today()))
    newly_met = {each.invitation.asked_of for each in replies if each.known_six_weeks == YesNoUnsure.NO}
    newly_met |= {
        each.rater.name for each in file.class_checklists if each.rater and _newly_joined(file, each)
    }
    if newly_met:
        why = f"{', '.join(sorted(newly_met))} had only just met the student, who may be settling in."
        cautions.append(Caution("Known for under six weeks", why))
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
    long_ago = checklist.rated_on - TIME_TO_KNOW
    # A teacher may have moved up with the class.
    if any(each.rater_id == checklist.rater_id and each.rated_on <= long_ago for each in file.checklists):
        return False
    starts = [
        each.started_on for each in file.enrolments if each.school_class_id == checklist.school_class_id
    ]
    return bool(starts) and all(day and checklist.rated_on - day < TIME_TO_KNOW for day in starts)
