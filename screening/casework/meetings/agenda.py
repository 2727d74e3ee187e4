"""What a meeting needs to know of each case, read for all of them together."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from screening.casework.case_file import CaseFile
from screening.casework.meetings.actions import with_reach
from screening.casework.progress.chart import charts_of_plans
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.rater import AREAS, Rater
from screening.models.answers import Impact
from screening.models.cases import Case, CaseEvent
from screening.models.checklists import Checklist
from screening.models.meetings import CaseAction
from screening.models.second_look import RaterInvitation
from screening.models.support import SupportPlan

_AREA_WORDS = {"learning": "learning", "friendships": "friendships", "daily_life": "class or home"}


@dataclass(frozen=True)
class Briefing:
    case: Case
    concern: CaseEvent | None
    # Latest first, each with what they said.
    raters: list[tuple[Rater, str]]
    plan: SupportPlan | None
    progress: dict[str, Any] | None
    actions: list[CaseAction]


def briefings_on(cases: list[Case]) -> list[Briefing]:
    students = [case.student_id for case in cases]
    telling = Q(kind=CaseEvent.Kind.CONCERN) | Q(checklist__isnull=False)
    events = _grouped(CaseEvent.objects.filter(telling, case__in=cases).select_related("by").order_by("-pk"))
    checklists = _grouped(_checklists_in_question(cases, events), "student_id")
    related = ("teacher", "link", "reply__checklist", "reply__set_aside", "reply__full_form")
    asked = _grouped(RaterInvitation.objects.filter(case__in=cases).select_related(*related).order_by("pk"))
    actions = _grouped(with_reach(CaseAction.objects.filter(case__in=cases)))
    # A plan outlasts its case. The last for each student holds: the shared one, or else the latest.
    theirs = SupportPlan.objects.filter(case__student__in=students).select_related("case")
    plans = {plan.case.student_id: plan for plan in theirs.order_by("shared", "saved_at")}
    charts = charts_of_plans(list(plans.values()))
    briefings = []
    for case in cases:
        look = SecondLook(file := CaseFile(case))
        file.checklists, file.events = checklists[case.student_id], events[case.pk]
        look.invitations = asked[case.pk]
        raters = sorted(look.raters, key=lambda each: each.answered_on(look.school.zone), reverse=True)
        concern = next((each for each in file.events if each.kind == CaseEvent.Kind.CONCERN), None)
        plan = plans.get(case.student_id)
        said = [(each, _in_brief(each)) for each in raters]
        briefings.append(
            Briefing(case, concern, said, plan, charts.get(plan.pk) if plan else None, actions[case.pk])
        )
    return briefings


def _checklists_in_question(cases: list[Case], events: dict[int, list[CaseEvent]]) -> QuerySet[Checklist]:
    """Those that `SecondLook.raters` can use, out of what may be hundreds for each student."""
    leads = [case.checklist for case in cases if case.checklist]
    joined = {each.checklist_id for own in events.values() for each in own}
    wanted = Checklist.objects.filter(
        Q(pk__in=joined | {each.pk for each in leads})
        | Q(window__in={each.window_id for each in leads})
        | Q(source=Checklist.Source.PARENT),
        student__in=[case.student_id for case in cases],
    )
    related = ("window", "rater", "school_class", "reply", "set_aside")
    return wanted.select_related(*related).order_by("rated_on", "pk")


def _grouped(rows: Any, key: str = "case_id") -> dict[int, list[Any]]:
    groups = defaultdict(list)
    for row in rows:
        groups[getattr(row, key)].append(row)
    return groups


def _in_brief(rater: Rater) -> str:
    said = []
    if counts := rater.symptoms:
        said.append(f"Inattention {counts.inattention} of 9, hyperactivity {counts.hyperactivity} of 9.")
    elif checklist := rater.checklist:
        said.append(f"{checklist.yes.bit_count()} of 13 items.")
        if checklist.impact is not None and not rater.reply:
            said.append(f"Gets in the way: {Impact(checklist.impact).label.lower()}.")
    if effects := [
        f"{_AREA_WORDS[area]}: {word.lower()}" for area in AREAS if (word := rater.impairment(area))
    ]:
        said.append(f"Affects {'; '.join(effects)}.")
    return " ".join(said)
