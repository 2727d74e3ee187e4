from typing import Any

from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from rules.goals import GOALS
from screening.access import scope
from screening.api.fields import Id, Input
from screening.api.filters import ListFilters, StrictFilter, YesNoFilter
from screening.api.viewsets import CreateMixin, UpdateMixin
from screening.casework.support import goals
from screening.casework.support.plans import GoalDraft
from screening.casework.support.sharing import goals_to_rate
from screening.models.accounts import Role
from screening.models.goals import BEST_RATING, LONGEST_GOAL, Goal
from screening.models.log_kinds import Kind
from screening.models.support import Rhythm
from screening.models.verdicts import VERDICT_LABELS


class GoalSerializer(serializers.ModelSerializer):
    student = serializers.IntegerField(source="student_id")
    rhythm = serializers.ChoiceField(Rhythm.choices, help_text="How often teachers rate it.")
    verdict = serializers.ChoiceField(list(VERDICT_LABELS.items()), help_text="As of its latest rating.")
    plan_verdict = serializers.ChoiceField(list(VERDICT_LABELS.items()), help_text="Of all the plan's goals.")

    class Meta:
        model = Goal
        fields = [
            *("id", "student", "plan", "wording", "library_key", "baseline", "target"),
            *("rhythm", "began_on", "ended_on"),
            *("verdict", "plan_verdict", "on_target", "last_rated_on"),
        ]


class GoalChange(Input):
    wording = serializers.CharField(
        max_length=LONGEST_GOAL, required=False, help_text="The wanted behaviour, so that 10 is best."
    )
    baseline = serializers.IntegerField(min_value=0, max_value=BEST_RATING - 1)
    target = serializers.IntegerField(min_value=1, max_value=BEST_RATING, help_text="Above the baseline.")


class NewGoal(GoalChange):
    student = Id(help_text="One who has a support plan that has not ended.")
    library_key = serializers.ChoiceField(
        list(GOALS.items()), required=False, help_text="Instead of `wording`."
    )

    def validate(self, entered: dict[str, Any]) -> dict[str, Any]:
        if ("wording" in entered) == ("library_key" in entered):
            raise serializers.ValidationError({"wording": "Send either this or library_key."})
        if key := entered.pop("library_key", None):
            entered["wording"] = GOALS[key]
        return entered


class GoalFilters(ListFilters):
    student = StrictFilter(Id(), "plan__case__student")
    school = StrictFilter(Id(), "plan__case__student__school")
    plan = StrictFilter(Id())
    verdict = StrictFilter(serializers.ChoiceField(list(VERDICT_LABELS)))
    is_running = YesNoFilter(lambda: Q(ended_on=None))


@extend_schema(tags=["Cases"])
class GoalViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin, UpdateMixin):
    queryset = Goal.objects.none()
    serializer_class = GoalSerializer
    filterset_class = GoalFilters
    input_classes = {"create": NewGoal, "partial_update": GoalChange}
    read_roles = [Role.TEACHER, Role.COUNSELLOR]
    change_roles = [Role.COUNSELLOR]
    logged_as = Kind.SUPPORT_PLAN

    def get_queryset(self) -> QuerySet[Goal]:
        visible = Q(plan__case__in=scope.cases_counselled(self.user))
        if self.user.holds(Role.TEACHER):
            visible |= Q(pk__in=goals_to_rate(self.user))
        return Goal.objects.filter(visible).annotate(
            student_id=F("plan__case__student"), rhythm=F("plan__rhythm"), plan_verdict=F("plan__verdict")
        )

    def perform_create(self, student: int, **goal: Any) -> int:
        """Add a goal to a student's support plan"""
        planned_for = get_object_or_404(scope.students_counselled(self.user), pk=student)
        return goals.add_goal(self.user, planned_for, GoalDraft(**goal)).pk

    def perform_partial_update(self, **changes: Any) -> None:
        """Change a goal's baseline or target, or correct its wording"""
        goals.change_goal(self.user, self.record, **changes)

    @action(["POST"], detail=True, url_path="end")
    def end_goal(self, request: Request, id: int) -> Response:
        """End a goal, and keep its ratings"""
        return self.change(lambda: goals.end_goal(self.user, self.record))
