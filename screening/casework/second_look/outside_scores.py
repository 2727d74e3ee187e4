"""Scores from other scales and tests. They belong to the student, so a later case shows them too."""

from datetime import date

from django.db import transaction

from screening.access import scope
from screening.audit import log
from screening.casework import changes
from screening.checklists.rateable import lock_student, require_rateable
from screening.models.accounts import User
from screening.models.cases import OPEN
from screening.models.event_kinds import Event
from screening.models.full_form import OutsideScore
from screening.models.schools import Student
from screening.refusal import Refused
from screening.schools.ages import is_within_a_lifetime

MOST_SCORES = 100


@transaction.atomic
def add_score(
    counsellor: User, student: Student, kind: str, name: str, score: str, dated: date, completed_by: str = ""
) -> OutsideScore:
    """Entering the same score twice keeps one."""
    student = lock_student(scope.students_counselled(counsellor), student.pk)
    require_rateable(student)
    if not is_within_a_lifetime(dated, student.school.today()) or dated < (student.birth_date or dated):
        raise Refused("Choose a date between the student's birth and today.")
    entered = {"kind": kind, "name": name, "score": score, "dated": dated, "completed_by": completed_by}
    if same := student.outside_scores.filter(**entered).first():
        return same
    if student.outside_scores.count() >= MOST_SCORES:
        raise Refused(f"This student already has {MOST_SCORES} scores. Remove one first.")
    _add_to_history(counsellor, student, Event.SCORE_ADDED)
    return student.outside_scores.create(recorded_by=counsellor, **entered)


@transaction.atomic
def remove_score(counsellor: User, score: OutsideScore) -> None:
    student = lock_student(scope.students_counselled(counsellor), score.student_id)
    removed, _ = OutsideScore.objects.filter(pk=score.pk).delete()
    if removed:
        _add_to_history(counsellor, student, Event.SCORE_REMOVED)


def _add_to_history(counsellor: User, student: Student, what: Event) -> None:
    """The history does not repeat the score, which may turn out to be another child's."""
    if case := student.cases.filter(OPEN).first():
        changes.add_event(case, counsellor, what)
    log.record(counsellor, log.Action.CHANGED, log.Kind.SECOND_LOOK, [student.pk])
