from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from screening.access import scope
from screening.api.endpoint import COUNSELLOR, Endpoint, changing, listing, reading
from screening.api.fields import Day, Id, Input
from screening.api.paging import Filters
from screening.casework import outcomes
from screening.models.cases import Outcome


class OutcomeSerializer(serializers.ModelSerializer):
    class Meta:
        model = Outcome
        fields = ["id", "student", "case", "confirmed", "source", "dated", "recorded_by", "recorded_at"]


class NewOutcome(Input):
    student = Id()
    confirmed = serializers.BooleanField(help_text="Whether the assessment confirmed ADHD.")
    source = serializers.ChoiceField(Outcome.Source.choices)  # type: ignore[assignment]
    dated = Day(help_text="The date of the assessment.")
    case = Id(required=False, help_text="The student's open case, if they have one, when not given.")


class OutcomeFilters(Filters):
    student = Id()
    school = Id(source="student__school")
    case = Id()
    confirmed = serializers.BooleanField()
    source = serializers.ChoiceField(Outcome.Source.choices)  # type: ignore[assignment]


class Outcomes(Endpoint):
    topic = "Outcomes"
    shows = OutcomeSerializer
    logged_as = "outcome"

    def records(self) -> QuerySet[Outcome]:
        return Outcome.objects.filter(student__in=scope.students_counselled(self.user))


class OutcomeList(Outcomes):
    @listing(COUNSELLOR, OutcomeFilters)
    def get(self) -> QuerySet[Outcome]:
        """List outcomes"""
        return self.records()

    @changing(COUNSELLOR, NewOutcome, status=201)
    def post(self, student: int, case: int | None = None, **finding: Any) -> int:
        """Record what an assessment found

        The rules learn from outcomes, so a flag, a hunch or a closed case is never one.
        A finding opposite to one of the same date is refused: remove the mistaken one first.
        """
        assessed = get_object_or_404(scope.students_counselled(self.user), pk=student)
        within = get_object_or_404(scope.cases_counselled(self.user), pk=case) if case else None
        return outcomes.record_outcome(self.user, assessed, case=within, **finding).pk


class OneOutcome(Outcomes):
    @reading(COUNSELLOR)
    def get(self) -> Outcome:
        """Read an outcome"""
        return self.record

    @changing(COUNSELLOR, status=204)
    def delete(self) -> None:
        """Remove an outcome that was entered by mistake"""
        outcomes.remove_outcome(self.user, self.record)
