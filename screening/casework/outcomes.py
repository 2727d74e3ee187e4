"""Recording what an assessment found. These are the only labels that training learns from."""

from collections.abc import Collection
from datetime import date

from django.db import transaction

from screening.access import scope
from screening.audit import log
from screening.casework import changes
from screening.checklists.rateable import lock_student
from screening.models.accounts import User
from screening.models.cases import OPEN, Case, OtherFinding, Outcome
from screening.models.event_kinds import Event
from screening.models.schools import Student
from screening.refusal import Refused, Stale


def newest_outcome_id(student: Student) -> int:
    return max(student.outcomes.values_list("pk", flat=True), default=0)


@transaction.atomic
def record_outcome(
    counsellor: User,
    student: Student,
    confirmed: bool,
    source: str,
    dated: date,
    case: Case | None = None,
    version: int | None = None,
    other_findings: Collection[str] | None = None,
) -> Outcome:
    """For any student, so an existing diagnosis needs no case. Without `case` it joins the open one.

    `version` is the `newest_outcome_id` that the counsellor knew of; None skips that check.
    """
    student = lock_student(scope.students_counselled(counsellor), student.pk)
    if source not in Outcome.Source.values:
        raise Refused("An outcome comes from a clinician or from a full school assessment.")
    if dated > student.school.today():
        raise Refused("The date of the assessment cannot be in the future.")
    if student.birth_date and dated < student.birth_date:
        raise Refused("The date of the assessment is before the student was born.")
    if case and case.student_id != student.pk:
        raise Refused("That case is about another student.")
    finding = {"confirmed": confirmed, "source": source, "dated": dated}
    others = _checked(other_findings)
    if same := student.outcomes.filter(**finding).last():
        return same if others is None else change_other_findings(counsellor, same, others, replacing=None)
    _require_no_conflict(student, confirmed, dated, version)
    case = case or student.cases.filter(OPEN).first()
    outcome = student.outcomes.create(case=case, recorded_by=counsellor, other_findings=others, **finding)
    _add_to_history(counsellor, outcome, Event.CONFIRMED if confirmed else Event.NOT_CONFIRMED)
    return outcome


@transaction.atomic
def change_other_findings(
    counsellor: User, outcome: Outcome, found: Collection[str] | None, replacing: list[str] | None
) -> Outcome:
    """`replacing` is what the counsellor believes to be recorded now."""
    student = lock_student(scope.students_counselled(counsellor), outcome.student_id)
    stored, others = student.outcomes.filter(pk=outcome.pk).first(), _checked(found)
    if stored is None:
        raise Refused("That outcome has just been removed.")
    if stored.other_findings == others:
        return stored
    if stored.other_findings != replacing:
        raise Refused(
            f"That assessment is already recorded differently. {stored.other_findings_in_words} "
            "Yours was not saved. To correct it, choose “Change other findings” on the student's page."
        )
    stored.other_findings = others
    stored.save(update_fields=["other_findings"])
    _add_to_history(counsellor, stored, Event.OTHER_FINDINGS)
    return stored


def _checked(found: Collection[str] | None) -> list[str] | None:
    if not set(found or ()) <= set(OtherFinding.values):
        raise Refused(f"The other findings are among: {', '.join(OtherFinding.values)}.")
    return OtherFinding.in_order(found)


def _require_no_conflict(student: Student, confirmed: bool, dated: date, version: int | None) -> None:
    # The later date holds, so nothing could settle two opposite findings of one day.
    if opposite := student.outcomes.filter(dated=dated, confirmed=not confirmed).first():
        raise Refused(
            f"{_recorder(opposite)} has recorded the opposite for that date ({opposite.in_words}). "
            "Yours was not saved. Check the date, or remove that outcome first if it is the mistake."
        )
    if version is not None and (unseen := student.outcomes.filter(pk__gt=version).order_by("pk").last()):
        raise Stale(
            f"{_recorder(unseen)} recorded an outcome after you opened this page ({unseen.in_words}). "
            "Yours was not saved. Record it again if it is from another assessment.",
            unseen.pk,
        )


def _recorder(outcome: Outcome) -> str:
    return outcome.recorded_by.name if outcome.recorded_by else "Someone"


@transaction.atomic
def remove_outcome(counsellor: User, outcome: Outcome) -> None:
    """For one that was entered by mistake, so that it does not teach the rules."""
    lock_student(scope.students_counselled(counsellor), outcome.student_id)
    removed, _ = Outcome.objects.filter(pk=outcome.pk).delete()
    if removed:
        _add_to_history(counsellor, outcome, Event.OUTCOME_REMOVED)


def _add_to_history(counsellor: User, outcome: Outcome, what: Event) -> None:
    if outcome.case:
        with changes.changing(counsellor, outcome.case, log.Kind.OUTCOME):
            changes.add_event(outcome.case, counsellor, what)
    else:
        log.record(counsellor, log.Action.CHANGED, log.Kind.OUTCOME, [outcome.student_id])
