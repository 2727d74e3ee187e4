"""What is known about a student or a case, gathered for a page in a fixed number of queries."""

from functools import cached_property
from typing import Any

from django.utils.formats import date_format

from rules.items import Item, items_in
from rules.ruleset import Level
from rules.strategies import leaning
from screening.access.scope import spared_leavers
from screening.casework.cases import has_owner
from screening.casework.history_chart import Bar, bars_for
from screening.casework.known import known_q
from screening.casework.meetings.actions import with_reach
from screening.casework.places import place_in_words
from screening.casework.progress.chart import charts_of
from screening.casework.support.handover import waiting_plans
from screening.casework.support.sharing import PlanReaders, plans_left_behind, readers_of
from screening.checklists.rateable import why_not_rateable
from screening.models.cases import Case, CaseEvent, Outcome
from screening.models.checklists import Checklist
from screening.models.consent import with_consent
from screening.models.full_form import FullForm, OutsideScore
from screening.models.meetings import CaseAction, Meeting
from screening.models.schools import Enrolment, Student
from screening.models.support import SupportPlan


class StudentFile:
    def __init__(self, student: Student) -> None:
        self.student = student

    @cached_property
    def not_rateable(self) -> str:
        return why_not_rateable(with_consent(Student.objects.all()).get(pk=self.student.pk))

    @cached_property
    def is_past_retention(self) -> bool:
        return not self.student.is_active and spared_leavers().filter(pk=self.student.pk).exists()

    @cached_property
    def enrolments(self) -> list[Enrolment]:
        return list(self.student.enrolments.select_related("school_class").order_by("pk"))

    @property
    def classes(self) -> list[str]:
        current = (each.school_class for each in self.enrolments if each.ended_on is None)
        return [school_class.name for school_class in current if school_class.is_active]

    @property
    def details(self) -> str:
        """The line under the student's name."""
        student = self.student
        born = f"born {date_format(student.birth_date)}" if student.birth_date else ""
        number = student.roster_id and f"ID {student.roster_id}"
        return " · ".join(filter(None, (student.school.name, ", ".join(self.classes), born, number)))

    @cached_property
    def checklists(self) -> list[Checklist]:
        """Oldest first."""
        rows = self.student.checklists.select_related(
            "rater", "typed_by", "window", "school_class", "reply", "set_aside", "place"
        )
        return list(rows.order_by("rated_on", "pk"))

    @property
    def ticked_items(self) -> list[tuple[Checklist, tuple[Item, ...], list[str]]]:
        return [(each, items_in(each.yes), place_in_words(each)) for each in reversed(self.checklists)]

    @cached_property
    def bars(self) -> list[Bar]:
        return bars_for([each for each in self.checklists if not hasattr(each, "set_aside")])

    @cached_property
    def cases(self) -> list[Case]:
        return list(self.student.cases.select_related("owner").order_by("-pk"))

    @property
    def open_case(self) -> Case | None:
        return next((case for case in self.cases if case.is_open), None)

    @cached_property
    def plans(self) -> list[SupportPlan]:
        """The one that teachers are meant to see comes first."""
        return list(
            SupportPlan.objects.filter(case__student=self.student)
            .select_related("case")
            .order_by("-shared", "-pk")
        )

    @property
    def present_plan(self) -> SupportPlan | None:
        """The one to carry on with, instead of starting another."""
        return next((plan for plan in self.plans if plan.shared or plan.case.is_open), None)

    @cached_property
    def full_forms(self) -> list[FullForm]:
        forms = FullForm.objects.filter(reply__invitation__case__student=self.student)
        return list(
            forms.select_related(
                "reply__invitation__teacher", "reply__set_aside", "reply__typed_by"
            ).order_by("-pk")
        )

    @cached_property
    def outside_scores(self) -> list[OutsideScore]:
        return list(self.student.outside_scores.order_by("kind", "-dated", "-pk"))

    @cached_property
    def is_known(self) -> bool:
        return self.student.cases.filter(known_q()).exists()

    @cached_property
    def outcomes(self) -> list[Outcome]:
        """The one that holds comes first."""
        return list(self.student.outcomes.select_related("recorded_by").order_by("-dated", "-pk"))


class CaseFile(StudentFile):
    def __init__(self, case: Case) -> None:
        super().__init__(case.student)
        self.case = case

    @cached_property
    def events(self) -> list[CaseEvent]:
        return list(self.case.events.select_related("by").order_by("-pk"))

    @cached_property
    def actions(self) -> list[CaseAction]:
        return with_reach(self.case.actions.all())

    @cached_property
    def meetings(self) -> list[Meeting]:
        """Those of a school that the student has left are not this one's to open."""
        taken_to = Meeting.objects.filter(items__case=self.case, school=self.student.school_id)
        return list(taken_to.order_by("-held_on"))

    @cached_property
    def has_owner(self) -> bool:
        return has_owner(self.case)

    @cached_property
    def plan_left_behind(self) -> bool:
        return hasattr(self.case, "plan") and plans_left_behind().filter(case=self.case).exists()

    @cached_property
    def charted_plan(self) -> SupportPlan | None:
        """An open case goes by the plan that teachers follow, which may be an earlier case's."""
        own = getattr(self.case, "plan", None)
        if not self.case.is_open or (own and own.shared):
            return own
        return SupportPlan.objects.filter(case__student=self.student, shared=True).first() or own

    @cached_property
    def progress(self) -> dict[str, Any] | None:
        return charts_of(self.charted_plan) if self.charted_plan else None

    @cached_property
    def plan_is_waiting(self) -> bool:
        return waiting_plans().filter(case=self.case).exists()

    @cached_property
    def plan_readers(self) -> PlanReaders:
        return readers_of(self.case)

    @cached_property
    def lead(self) -> Checklist | None:
        return next((each for each in self.checklists if each.pk == self.case.checklist_id), None)

    @property
    def lead_place(self) -> list[str]:
        return place_in_words(self.lead) if self.lead else []

    @property
    def leaning(self) -> str:
        return leaning(self.lead.yes) if self.lead and self.lead.level else ""

    @cached_property
    def class_checklists(self) -> list[Checklist]:
        """The lead, then other teachers' from its window and any flags that joined the case."""
        lead, joined = self.lead, {event.checklist_id for event in self.events}
        window_id = lead.window_id if lead else None
        related = [
            each
            for each in self.checklists
            if each.level
            and (each is lead or each.pk in joined or (window_id and each.window_id == window_id))
        ]
        return sorted(related, key=lambda each: each is not lead)

    @property
    def further_flags(self) -> list[Checklist]:
        return [
            each for each in self.class_checklists if each is not self.lead and each.level == Level.REVIEW
        ]

    @cached_property
    def later_flags(self) -> list[Checklist]:
        """From windows after the lead's, while the case stayed open."""
        first = self.lead.window if self.lead else None
        return [
            each
            for each in self.further_flags
            if first and each.window and each.window.opens_on > first.opens_on
        ]

    @cached_property
    def other_cases(self) -> list[tuple[Case, str]]:
        """Newest first, each with the reason given for its last decision."""
        others = [
            each for each in self.cases if each.pk != self.case.pk and each.state != Case.State.WITHDRAWN
        ]
        decisions = CaseEvent.objects.filter(case__in=others, kind=CaseEvent.Kind.DECISION)
        reasons = dict(decisions.order_by("pk").values_list("case", "text"))
        return [(each, reasons.get(each.pk, "")) for each in others]
