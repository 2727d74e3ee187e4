"""What every change to a case shares: the lock, the check for a stale page, the history and the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.text import normalize_newlines

from screening.access import scope
from screening.audit import log
from screening.checklists.rateable import lock_student
from screening.models.accounts import User
from screening.models.cases import LONGEST_TEXT, Case, CaseEvent
from screening.models.event_kinds import Event
from screening.refusal import Refused, Stale

_DOUBLE_CLICK = timedelta(minutes=1)


@contextmanager
def changing(counsellor: User, case: Case, what: log.Kind = log.Kind.CASE) -> Iterator[None]:
    """Brings `case` up to date under the lock, then saves and logs whatever the block does to it."""
    with transaction.atomic():
        student = lock_student(scope.students_counselled(counsellor), case.student_id)
        case.refresh_from_db()
        case.student = student
        yield
        case.touched, case.has_news = True, False
        if case.setback:
            case.see_progress()
        case.save()
        log.record(counsellor, log.Action.CHANGED, what, [case.student_id])


def require_open(case: Case) -> None:
    if not case.is_open:
        raise Refused(f"This case has been {case.get_state_display().lower()}. Reopen it first.")


def advance_version(case: Case, seen: int | None) -> None:
    """`seen` is the version that the counsellor was looking at; None skips the check."""
    if seen is not None and seen != case.version:
        latest = case.events.exclude(kind=CaseEvent.Kind.NOTE).order_by("-pk").first()
        change = f" ({latest.summary})" if latest else ""
        raise Stale(
            f"This case changed after you opened it{change}. Nothing of yours was saved. "
            "Check the case, then save again if you still want to.",
            case.version,
        )
    case.version += 1


def add_event(case: Case, by: User | None, what: Event, text: str = "", **parameters: Any) -> CaseEvent:
    event = CaseEvent.of(what, parameters, case=case, by=by, text=checked_text(text))
    event.save()
    return event


def repeated_event(case: Case, by: User, what: Event, text: str) -> CaseEvent | None:
    """The case's latest event if this would only say it again, as a double click does."""
    latest = case.events.filter(at__gte=timezone.now() - _DOUBLE_CLICK).order_by("-pk").first()
    same = latest and (latest.by_id, latest.what, latest.text) == (by.pk, what, checked_text(text))
    return latest if same else None


def checked_text(text: str) -> str:
    text = normalize_newlines(text).strip()
    if len(text) > LONGEST_TEXT:
        raise Refused(f"Keep the text to {LONGEST_TEXT:,} characters.")
    return text
