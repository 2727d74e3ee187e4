"""What every change to a case shares: the lock, the check for a stale page, the history and the log."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.text import normalize_newlines

from screening.access import scope
from screening.audit import log
from screening.checklists.rateable import lock_student
from screening.models.accounts import User
from screening.models.cases import LONGEST_TEXT, Case, CaseEvent
from screening.refusal import Refused

_DOUBLE_CLICK = timedelta(minutes=1)


class Stale(Refused):
    """Someone else got there first. Sending the change again with `version` goes ahead regardless."""

    def __init__(self, message: str, version: int) -> None:
        super().__init__(message)
        self.version = version


@contextmanager
def changing(counsellor: User, case: Case, what: str = "case") -> Iterator[None]:
    """Brings `case` up to date under the lock, then saves and logs whatever the block does to it."""
    with transaction.atomic():
        student = lock_student(scope.students_counselled(counsellor), case.student_id)
        case.refresh_from_db()
        case.student = student
        yield
        case.touched, case.has_news = True, False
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


def add_event(
    case: Case, by: User | None, summary: str, text: str = "", kind: CaseEvent.Kind = CaseEvent.Kind.UPDATE
) -> CaseEvent:
    return case.events.create(kind=kind, summary=summary, text=checked_text(text), by=by)


def add_news(case_id: int, by: User | None, summary: str) -> None:
    """Something that no counsellor did, and that one should see. The caller has locked the student."""
    Case.objects.filter(pk=case_id).update(has_news=True, version=F("version") + 1)
    CaseEvent.objects.create(case_id=case_id, kind=CaseEvent.Kind.UPDATE, summary=summary, by=by)


def repeated_event(case: Case, by: User, summary: str, text: str) -> CaseEvent | None:
    """The case's latest event if this would only say it again, as a double click does."""
    latest = case.events.filter(at__gte=timezone.now() - _DOUBLE_CLICK).order_by("-pk").first()
    same = latest and (latest.by_id, latest.summary, latest.text) == (by.pk, summary, checked_text(text))
    return latest if same else None


def checked_text(text: str) -> str:
    text = normalize_newlines(text).strip()
    if len(text) > LONGEST_TEXT:
        raise Refused(f"Keep the text to {LONGEST_TEXT:,} characters.")
    return text
