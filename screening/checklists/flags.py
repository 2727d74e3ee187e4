"""Keeping a student's case in step with their class checklists."""

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from rules.ruleset import Level
from screening.models.answers import Impact
from screening.models.cases import OPEN, Case, CaseEvent, first_due_date
from screening.models.checklists import Checklist, ScoredAnswers
from screening.models.event_kinds import Event
from screening.models.prepared import Prepared, Slot, save_prepared

# A checklist that is being corrected counts as it was before.
_FLAG_STANDS = Q(corrected_from=None, level=Level.REVIEW) | Q(
    revisions__version=F("corrected_from"), revisions__level=Level.REVIEW
)
_IMPACT_NOW = {
    None: Event.IMPACT_REMOVED,
    Impact.NOT_AT_ALL: Event.IMPACT_NOT_AT_ALL,
    Impact.A_LITTLE: Event.IMPACT_A_LITTLE,
    Impact.QUITE_A_LOT: Event.IMPACT_QUITE_A_LOT,
    Impact.A_GREAT_DEAL: Event.IMPACT_A_GREAT_DEAL,
}


def follow_checklist(checklist: Checklist, before: ScoredAnswers) -> None:
    """Needs the student's row locked. `before` is what the change, or the whole correction, began from."""
    flagged, was_flagged = checklist.level == Level.REVIEW, before.level == Level.REVIEW
    open_case = _open_case.first(checklist.student_id) if checklist.level else None
    if not (flagged or was_flagged):
        # A concern may have been raised before anyone had filled in a checklist.
        if open_case and open_case.checklist_id is None:
            open_case.checklist = checklist
            _note(open_case, checklist, Event.NOT_FLAGGED)
        return
    own_case = _own_case.first(checklist.student_id, checklist.pk)
    if not was_flagged:
        _raise_flag(checklist, open_case, own_case)
    elif own_case and not flagged:
        _remove_flag(checklist, own_case)
    elif own_case and _level_at_closing(checklist, own_case) not in (None, Level.REVIEW):
        # It was closed part-way through a correction, while the counsellor could see no flag.
        _raise_flag(checklist, open_case, own_case)
    elif own_case and not _is_untouched(own_case):
        if before.yes != checklist.yes:
            _note(own_case, checklist, Event.STILL_FLAGGED)
        if before.impact != checklist.impact:
            _note(own_case, checklist, _IMPACT_NOW[checklist.answers.impact])


@Prepared
def _open_case(student_id: Slot) -> QuerySet[Case]:
    return Case.objects.filter(OPEN, student=student_id)


@Prepared
def _own_case(student_id: Slot, checklist_id: Slot) -> QuerySet[Case]:
    joined = Q(checklist=checklist_id) | Q(events__checklist=checklist_id)
    return Case.objects.filter(joined, student=student_id).order_by("-pk")[:1]


def _raise_flag(checklist: Checklist, open_case: Case | None, own_case: Case | None) -> None:
    due_on = first_due_date(checklist.student.school)
    if open_case:
        if not open_case.is_flagged:
            open_case.checklist = checklist
        open_case.flag_removed = False
        open_case.promote_sample()
        _note(open_case, checklist, Event.FLAGGED)
    elif own_case and own_case.state == Case.State.WITHDRAWN:
        own_case.state, own_case.closed_at, own_case.due_on = Case.State.NEW, None, due_on
        own_case.checklist, own_case.flag_removed = checklist, False
        _note(own_case, checklist, Event.FLAG_REOPENED)
    elif own_case and _level_at_closing(checklist, own_case) == Level.REVIEW:
        # The counsellor has already weighed this flag: an untick and a tick must not undo their decision.
        own_case.checklist, own_case.flag_removed = checklist, False
        _note(own_case, checklist, Event.FLAG_BACK)
    else:
        save_prepared(Case(student_id=checklist.student_id, checklist=checklist, due_on=due_on))


def _remove_flag(checklist: Checklist, case: Case) -> None:
    joined = Q(pk=case.checklist_id) | Q(pk__in=case.events.values("checklist"))
    # Without the student, PostgreSQL reads every checklist to answer an OR with a subquery.
    flags = Checklist.objects.filter(_FLAG_STANDS, student=checklist.student_id)
    standing = flags.filter(joined).order_by("pk").first()
    if standing:
        case.checklist = standing
        _note(case, checklist, Event.ONE_FLAG_REMOVED)
        return
    case.flag_removed = True
    if _is_untouched(case):
        case.state, case.closed_at = Case.State.WITHDRAWN, timezone.now()
        _note(case, checklist, Event.WITHDRAWN)
    else:
        _note(case, checklist, Event.FLAG_REMOVED)


def _is_untouched(case: Case) -> bool:
    return case.origin == Case.Origin.FLAG and case.state == Case.State.NEW and not case.touched


def _level_at_closing(checklist: Checklist, case: Case) -> str | None:
    if case.is_open:
        return None
    saved = checklist.revisions.filter(saved_at__lte=case.closed_at)
    return saved.order_by("-version").values_list("level", flat=True).first()


def _note(case: Case, checklist: Checklist, what: Event) -> None:
    case.has_news = case.is_open and not _is_untouched(case)
    case.version += 1
    save_prepared(case)
    typed = checklist.event_parameters
    save_prepared(CaseEvent.of(what, typed, case=case, checklist=checklist, by_id=checklist.rater_id))
