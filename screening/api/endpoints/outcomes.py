from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Day, Id, Input
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import CreateMixin
from screening.casework import outcomes
from screening.models.accounts import Role
from screening.models.cases import OtherFinding, Outcome
from screening.models.log_kinds import Kind


def _other_findings(**options: Any) -> serializers.ListField:
    return serializers.ListField(
        child=serializers.ChoiceField(OtherFinding.choices),
        allow_null=True,
        max_length=len(OtherFinding),
        help_text="What was found besides ADHD: empty if nothing was, and null if that is not recorded.",
        **options,
    )


class OutcomeSerializer(serializers.ModelSerializer):
    other_findings = _other_findings()

    class Meta:
        model = Outcome
        fields = [
            "id",
            "student",
            "case",
            "confirmed",
            "source",
            "dated",
            "recorded_by",
            "recorded_at",
            "other_findings",
        ]


class NewOutcome(Input):
    student = Id()
    confirmed = serializers.BooleanField(help_text="Whether the assessment confirmed ADHD.")
    source = serializers.ChoiceField(Outcome.Source.choices)  # type: ignore[assignment]
    dated = Day(help_text="The date of the assessment.")
    other_findings = _other_findings(required=False)
    case = Id(required=False, help_text="The student's open case, if they have one, when not given.")


class OutcomeFilters(ListFilters):
    student = StrictFilter(Id())
    school = StrictFilter(Id(), "student__school")
    case = StrictFilter(Id())
    confirmed = StrictFilter(serializers.BooleanField())
    source = StrictFilter(serializers.ChoiceField(Outcome.Source.choices))


@extend_schema(tags=["Outcomes"])
class OutcomeViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin):
    queryset = Outcome.objects.none()
    serializer_class = OutcomeSerializer
    filterset_class = OutcomeFilters
    input_classes = {"create": NewOutcome}
    read_roles = change_roles = [Role.COUNSELLOR]
    logged_as = Kind.OUTCOME

    def get_queryset(self) -> QuerySet[Outcome]:
        return Outcome.objects.filter(student__in=scope.students_counselled(self.user))

    def perform_create(self, student: int, case: int | None = None, **finding: Any) -> int:
        """Record what an assessment found

        The rules learn from outcomes, so a flag, a hunch or a closed case is never one.
        A finding opposite to one of the same date is refused: remove the mistaken one first.
        Sending an assessment again adds its `other_findings`, if none were recorded.
        """
        assessed = get_object_or_404(scope.students_counselled(self.user), pk=student)
        within = get_object_or_404(scope.cases_counselled(self.user), pk=case) if case else None
        return outcomes.record_outcome(self.user, assessed, case=within, **finding).pk

    def destroy(self, request: Request, id: int) -> Response:
        """Remove an outcome that was entered by mistake"""
        return self.change(lambda: outcomes.remove_outcome(self.user, self.record), 204)
