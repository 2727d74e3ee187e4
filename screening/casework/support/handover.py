"""Passing a school's plans on to the teachers of their students' new classes, in one step."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple
from zlib import crc32

from django.db import transaction
from django.db.models import Count, Exists, OuterRef, QuerySet

from screening.access import scope
from screening.audit import log
from screening.casework.support.sharing import PlanReaders, present_places, shared_plans, teachers_by_class
from screening.models.accounts import User
from screening.models.cases import Case, CaseEvent
from screening.models.event_kinds import Event
from screening.models.schools import School, SchoolClass
from screening.models.support import SupportPlan
from screening.schools.locks import locked

_SharedWith, _KeptFrom = SupportPlan.classes.through, SupportPlan.kept_from.through


@dataclass(frozen=True)
class Reach:
    """Who sees one plan, and who would if it were handed over."""

    plan: SupportPlan
    classes: list[SchoolClass]
    readers: PlanReaders
    new_classes: list[SchoolClass]
    new_readers: PlanReaders
    was_left_out: bool

    @property
    def tick(self) -> str:
        """So that a plan goes only to teachers who were shown, and never past a colleague's unseen "no"."""
        shown = repr(([each.pk for each in self.new_classes], self.new_readers, self.was_left_out))
        return f"{self.plan.pk}-{crc32(shown.encode())}"


class Handover(NamedTuple):
    passed_on: int
    left_out: int
    # Ticked, but ended, handed over, left out or bound for other teachers since they were shown.
    changed: int


def waiting_plans() -> QuerySet[SupportPlan]:
    """The student is in a class that the plan has been neither shared with nor kept from."""
    same = {"supportplan": OuterRef(OuterRef("pk")), "schoolclass": OuterRef("school_class")}
    undecided = present_places().filter(
        ~Exists(_SharedWith.objects.filter(**same)),
        ~Exists(_KeptFrom.objects.filter(**same)),
        student=OuterRef("case__student"),
    )
    return shared_plans().filter(Exists(undecided))


def waiting_by_school(counsellor: User) -> dict[int, int]:
    # Given a join, SQLite would read all of a district's students to find their far fewer plans.
    counselled = scope.students_counselled(counsellor).filter(pk=OuterRef("case__student"))
    waiting = waiting_plans().filter(Exists(counselled))
    return dict(waiting.values_list("case__student__school").annotate(Count("pk")))


def reach_in(counsellor: User, school: School) -> list[Reach]:
    """Of each shared plan, by the student's name, in a fixed number of queries."""
    students = scope.students_counselled(counsellor).filter(school=school, is_active=True)
    plans = list(
        shared_plans()
        .filter(case__student__in=students)
        .select_related("case__student")
        .order_by("case__student__family_name", "case__student__given_name", "pk")
    )
    shared_with, kept_from = (
        set(table.objects.filter(supportplan__in=plans).values_list("supportplan", "schoolclass"))
        for table in (_SharedWith, _KeptFrom)
    )
    places = present_places().filter(student__in=[plan.case.student_id for plan in plans])
    attends = defaultdict(list)
    for place in places.select_related("school_class").order_by("school_class__name"):
        attends[place.student_id].append(place.school_class)
    teachers = teachers_by_class(places.values("school_class"))

    def reach(plan: SupportPlan) -> Reach:
        classes = attends[plan.case.student_id]
        new_classes = [each for each in classes if (plan.pk, each.pk) not in shared_with]
        now = {who for each in classes if each not in new_classes for who in teachers[each.pk]}
        then = {who for each in new_classes for who in teachers[each.pk]} - now
        left_out = bool(new_classes) and all((plan.pk, each.pk) in kept_from for each in new_classes)
        return Reach(plan, classes, PlanReaders.among(now), new_classes, PlanReaders.among(then), left_out)

    return [reach(plan) for plan in plans]


@transaction.atomic
def hand_over(counsellor: User, school: School, shown: Collection[str], ticked: Collection[str]) -> Handover:
    """Takes `Reach.tick` values. A plan that was shown and not ticked is left out, and stops waiting."""
    planned_for = shared_plans().values("case__student")
    list(locked(scope.students_counselled(counsellor).filter(school=school, pk__in=planned_for)))
    offered = [each for each in reach_in(counsellor, school) if each.new_classes and each.tick in shown]
    passed = [each for each in offered if each.tick in ticked]
    left_out = [each for each in offered if each.tick not in ticked and not each.was_left_out]
    for table in (_SharedWith, _KeptFrom):
        table.objects.filter(supportplan__in=[each.plan for each in passed]).delete()
    _link(_SharedWith, [(each.plan, to) for each in passed for to in each.classes])
    _link(_KeptFrom, [(each.plan, to) for each in left_out for to in each.new_classes])
    CaseEvent.objects.bulk_create(
        CaseEvent.of(what, {"classes": _names(each.new_classes)}, case=each.plan.case, by=counsellor)
        for what, group in ((Event.PLAN_HANDED_OVER, passed), (Event.PLAN_LEFT_OUT, left_out))
        for each in group
    )
    # The new teachers have their weeks to begin rating before the case can come back for want of it.
    Case.objects.filter(plan__in=[each.plan for each in passed]).update(progress_seen_on=school.today())
    decided = [each.plan.case.student_id for each in (*passed, *left_out)]
    log.record(counsellor, log.Action.CHANGED, log.Kind.SUPPORT_PLAN, decided)
    return Handover(len(passed), len(left_out), len(set(ticked)) - len(passed))


def _link(table: Any, pairs: list[tuple[SupportPlan, SchoolClass]]) -> None:
    rows = [table(supportplan=plan, schoolclass=school_class) for plan, school_class in pairs]
    table.objects.bulk_create(rows, ignore_conflicts=True)


def _names(classes: list[SchoolClass]) -> str:
    return ", ".join(each.name for each in classes)
