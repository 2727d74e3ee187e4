"""Which cases a meeting takes, and when. A meeting is one school's, so its agenda shows no other's child."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date

from django.db import IntegrityError, transaction
from django.db.models import QuerySet

from screening.access import scope
from screening.audit import log
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.meetings import AgendaItem, Meeting
from screening.refusal import Refused
from screening.schools.locks import locked

MOST_CASES = 60


def meetings_of(counsellor: User) -> QuerySet[Meeting]:
    return Meeting.objects.filter(school__in=scope.schools_counselled(counsellor)).select_related("school")


def cases_in(counsellor: User, meeting: Meeting) -> QuerySet[Case]:
    """A student who has moved to another school drops out, even for a counsellor of both."""
    cases = scope.cases_counselled(counsellor).filter(student__school=meeting.school_id)
    return cases.filter(agenda_items__meeting=meeting).order_by("agenda_items__pk")


@transaction.atomic
def put_on_agenda(counsellor: User, case_ids: Collection[int], held_on: date) -> list[Meeting]:
    """Each case joins its own school's meeting of that day, which is made if there is none."""
    students = scope.students_counselled(counsellor)
    held = locked(students.filter(pk__in=Case.objects.filter(pk__in=case_ids).values("student")))
    school_of = dict(held.values_list("pk", "school"))
    found = Case.objects.filter(student__in=school_of).in_bulk(list(case_ids))
    if not found:
        raise Refused("None of these cases is among your cases now.")
    by_school = defaultdict(list)
    for case in (found[pk] for pk in case_ids if pk in found):
        by_school[school_of[case.student_id]].append(case)
    meetings = []
    for school_id, cases in by_school.items():
        meeting, _ = Meeting.objects.get_or_create(school_id=school_id, held_on=held_on)
        items = (AgendaItem(meeting=meeting, case=case) for case in cases)
        AgendaItem.objects.bulk_create(items, ignore_conflicts=True)
        if meeting.items.count() > MOST_CASES:
            raise Refused(f"A meeting takes at most {MOST_CASES} cases. Choose fewer, or another day.")
        meetings.append(meeting)
    log.record(counsellor, log.Action.CHANGED, log.Kind.MEETING, school_of)
    return meetings


@transaction.atomic
def take_off_agenda(counsellor: User, meeting: Meeting, case: Case) -> None:
    """Its actions stay on the case."""
    if meeting.items.filter(case=case).delete()[0]:
        log.record(counsellor, log.Action.CHANGED, log.Kind.MEETING, [case.student_id])


def move(counsellor: User, meeting: Meeting, held_on: date) -> None:
    try:
        with transaction.atomic():
            Meeting.objects.filter(pk=meeting.pk).update(held_on=held_on)
            _log_change(counsellor, meeting)
    except IntegrityError:
        raise Refused("This school has another meeting on that day.") from None


@transaction.atomic
def cancel(counsellor: User, meeting: Meeting) -> None:
    """Its actions stay on their cases."""
    _log_change(counsellor, meeting)
    Meeting.objects.filter(pk=meeting.pk).delete()


def _log_change(counsellor: User, meeting: Meeting) -> None:
    students = set(cases_in(counsellor, meeting).values_list("student", flat=True))
    log.record(counsellor, log.Action.CHANGED, log.Kind.MEETING, students)
