"""A window's random sample of unflagged students, which shows whom the rules miss."""

from math import ceil
from random import SystemRandom

from django.db import transaction
from django.db.models import QuerySet

from rules.ruleset import Level
from screening.access import scope
from screening.audit import log
from screening.models.accounts import User
from screening.models.cases import OPEN, Case, first_due_date
from screening.models.checklists import FINISHED, Checklist
from screening.models.consent import may_screen_q
from screening.models.schools import Student, today_at
from screening.models.windows import Window
from screening.refusal import Refused
from screening.schools.locks import locked

ONE_IN = 25
LARGEST_SAMPLE = 20


def windows_to_sample(counsellor: User) -> QuerySet[Window]:
    return Window.objects.filter(
        school__in=scope.schools_counselled(counsellor), opens_on__lte=today_at("school")
    )


def unflagged_in(window: Window) -> QuerySet[Student]:
    """Current students with consent who were rated in the window, and whom no teacher flagged in it."""
    rated = Checklist.objects.filter(FINISHED, window=window)
    return Student.objects.filter(
        may_screen_q(), school=window.school_id, is_active=True, pk__in=rated.values("student")
    ).exclude(pk__in=rated.filter(level=Level.REVIEW).values("student"))


def places_left(window: Window) -> int:
    """The sample grows as more classes are rated, and is never drawn afresh, so nobody can pick it."""
    size = min(ceil(unflagged_in(window).count() / ONE_IN), LARGEST_SAMPLE)
    return max(size - window.sampled_cases.count(), 0)


@transaction.atomic
def draw_sample(counsellor: User, window: Window) -> list[Case]:
    """Open a low-priority case for each student drawn."""
    if not windows_to_sample(counsellor).select_for_update(no_key=True).filter(pk=window.pk).first():
        raise Refused("That window is not one of yours, or has not opened.")
    free = (
        unflagged_in(window)
        .exclude(pk__in=Case.objects.filter(OPEN).values("student"))
        .exclude(pk__in=window.sampled_cases.values("student"))
    )
    ids = list(free.values_list("pk", flat=True))
    drawn = SystemRandom().sample(ids, min(places_left(window), len(ids)))
    # A teacher may be flagging one of them at this moment: wait for that, then look again.
    list(locked(Student.objects.filter(pk__in=drawn)).values("pk"))
    rated = Checklist.objects.filter(FINISHED, window=window, student__in=free.filter(pk__in=drawn))
    checklist_of = dict(rated.order_by("pk").values_list("student", "pk"))
    if not checklist_of:
        raise Refused("There is nobody more to draw from this window.")
    log.record(counsellor, log.Action.CHANGED, log.Kind.RANDOM_SAMPLE, checklist_of)
    sampled = {
        "origin": Case.Origin.SAMPLE,
        "sampled_in": window,
        "priority": Case.Priority.LOW,
        "due_on": first_due_date(window.school),
    }
    return Case.objects.bulk_create(
        Case(student_id=student_id, checklist_id=checklist_id, **sampled)
        for student_id, checklist_id in checklist_of.items()
    )
