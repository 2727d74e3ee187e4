"""Saving answers: consent, scoring, history, the log and the counsellor's case, in one transaction."""

from contextlib import suppress
from copy import copy
from datetime import date, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from rules import store
from screening.access import scope
from screening.audit import log
from screening.checklists import flags
from screening.checklists.rateable import OffTheList, lock_student, lock_student_in, require_rateable
from screening.models.accounts import User
from screening.models.answers import Answers, State
from screening.models.checklists import ANSWERED, BEING_CORRECTED, Checklist, Revision, ScoredAnswers
from screening.models.giving import NOT_SAID, Giving
from screening.models.prepared import Prepared, Slot, save_prepared
from screening.models.schools import SchoolClass, Student
from screening.models.windows import SignOff, Window
from screening.refusal import Refused

# An open page ends its own correction sooner: see QUIET_MS in row.js.
CORRECTION_ENDS_AFTER = timedelta(minutes=2)
_SCORED_FIELDS = [field.attname for field in ScoredAnswers._meta.fields]
_latest_activation = Prepared(store.latest_activation)


class Conflict(Refused):
    def __init__(self, saved: Checklist) -> None:
        super().__init__(gettext("These answers were changed in another tab or by another teacher."))
        self.saved = saved


def save_class_row(
    teacher: User,
    school_class: SchoolClass,
    window: Window,
    student_id: int,
    answers: Answers,
    version: int,
    tentative: bool = False,
    keep_impact: bool = False,
    giving: Giving = NOT_SAID,
) -> Checklist:
    """Save one student's row. The caller takes the class and window from `scope.class_in_window`.

    `version` is the one that the teacher was looking at, 0 for a new row. Sending answers that are
    already saved changes nothing, so a double click or a retry is safe.

    A `tentative` change to a finished row may be half of a correction, or a slip about to be undone.
    It is saved and scored like any other, but the student's case waits until the correction ends.

    `keep_impact` is for a sender that says nothing of impact, and so must not remove a teacher's answer.
    """
    _require_open(window)
    with transaction.atomic():
        student = lock_student_in(school_class, student_id)
        require_rateable(student)
        saved = _class_row.first(window.pk, school_class.pk, student.pk)
        checklist = saved or Checklist(window=window, school_class=school_class)
        checklist.student = student
        if keep_impact:
            answers = answers.with_impact(checklist.answers.impact)
        if checklist.answers != answers:
            if checklist.version != version:
                raise Conflict(checklist)
            before = copy(checklist)
            if tentative and checklist.level and checklist.corrected_from is None:
                checklist.corrected_from = checklist.version
            _store(checklist, answers, teacher, school_class.school.today(), giving)
            if checklist.corrected_from is None:
                flags.follow_checklist(checklist, before)
        if not tentative:
            _end_correction(checklist)
    return checklist


def end_abandoned_corrections() -> None:
    """For a page that never said that its correction was over: the lid was shut, or the line dropped."""
    abandoned = Checklist.objects.filter(BEING_CORRECTED, saved_at__lt=timezone.now() - CORRECTION_ENDS_AFTER)
    for student_id in set(abandoned.values_list("student", flat=True)):
        with suppress(OffTheList), transaction.atomic():
            lock_student(Student.objects.all(), student_id)
            for checklist in abandoned.filter(student=student_id):
                _end_correction(checklist)


def sign_off(teacher: User, school_class: SchoolClass, window: Window) -> None:
    """Ticks that were never finished have no level, so nobody would ever look at that student."""
    _require_open(window)
    if window.mode != Window.Mode.CONCERN_ONLY:
        raise Refused(gettext("A class is marked as finished only in a window for students of concern."))
    rows = scope.class_checklists(teacher, school_class, window)
    if rows.filter(~ANSWERED, yes__gt=0).exists():
        raise Refused(gettext("Some students have ticks but are not finished. Finish each row, or clear it."))
    SignOff.objects.get_or_create(window=window, school_class=school_class, defaults={"by": teacher})


@transaction.atomic
def add_checklist(
    student_id: int, answers: Answers, source: Checklist.Source, rater: User | None, giving: Giving = NOT_SAID
) -> Checklist:
    """Save a checklist that belongs to no class, such as a parent's. The caller has checked access.

    It was asked for by a case, and neither opens nor withdraws one.
    """
    student = lock_student(Student.objects.all(), student_id)
    require_rateable(student)
    checklist = Checklist(student=student, source=source)
    _store(checklist, answers, rater, student.school.today(), giving)
    return checklist


def fill_in(checklist: Checklist, answers: Answers, rule_set_version: int, by: User | None) -> Revision:
    """Put the answers and their result on the checklist, and return its next revision. Saves neither."""
    checklist.yes, checklist.answered, checklist.not_known = answers.yes, answers.answered, answers.not_known
    checklist.impact = answers.impact
    checklist.level, checklist.rule_id, checklist.rule_set_id = "", "", None
    if answers.state is State.FINISHED:
        score = store.load(rule_set_version).score(answers.yes)
        checklist.level = score.level.value
        checklist.rule_id = score.rule.id if score.rule else ""
        checklist.rule_set_id = rule_set_version
    checklist.version += 1
    checklist.saved_at = timezone.now()
    return Revision(checklist=checklist, by=by, **{name: getattr(checklist, name) for name in _SCORED_FIELDS})


@Prepared
def _class_row(window_id: Slot, class_id: Slot, student_id: Slot) -> QuerySet[Checklist]:
    return Checklist.objects.filter(window=window_id, school_class=class_id, student=student_id)


@Prepared
def _revision(checklist_id: Slot, version: Slot) -> QuerySet[Revision]:
    return Revision.objects.filter(checklist=checklist_id, version=version)


def _active_version() -> int:
    activation = _latest_activation.first()
    return activation.rule_set_id if activation else store.active_version()


def _require_open(window: Window) -> None:
    if not window.is_open:
        raise Refused(gettext("This screening window is not open. Ask your admin to extend it."))


def _store(checklist: Checklist, answers: Answers, by: User | None, today: date, giving: Giving) -> None:
    checklist.note_giving(giving)
    checklist.rater, checklist.rated_on = by, today
    revision = fill_in(checklist, answers, _active_version(), by)
    save_prepared(checklist)
    revision.checklist = checklist
    save_prepared(revision)
    log.record(giving.typed_by or by, log.Action.CHANGED, log.Kind.CHECKLIST, [checklist.student_id])


def _end_correction(checklist: Checklist) -> None:
    if checklist.corrected_from is None:
        return
    before = _revision.all(checklist.pk, checklist.corrected_from)[0]
    checklist.corrected_from = None
    save_prepared(checklist)
    flags.follow_checklist(checklist, before)
