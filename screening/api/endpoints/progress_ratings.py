from datetime import date
from typing import Any

from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin

from screening.access import scope
from screening.api.fields import Day, Id, Input, Moment
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import CreateMixin
from screening.casework.progress.periods import SPANS, Period
from screening.casework.progress.saving import Mark, save_ratings
from screening.casework.support.sharing import goals_to_rate
from screening.models.accounts import Role
from screening.models.goals import BEST_RATING
from screening.models.log_kinds import Kind
from screening.models.progress import ProgressRating
from screening.refusal import Refused


class ProgressRatingSerializer(serializers.ModelSerializer):
    goal = serializers.IntegerField(source="goal_id")
    student = serializers.IntegerField(source="student_id")
    teacher = serializers.IntegerField(source="teacher_id")
    period = serializers.DateField(help_text="The day, or the week's Monday.")
    days = serializers.IntegerField(source="span", help_text="1 for a day and 7 for a week.")
    value = serializers.IntegerField(
        allow_null=True, help_text="0 to 10, where 10 is best. Null if absent, and if it was cleared."
    )

    class Meta:
        model = ProgressRating
        fields = [
            *("id", "goal", "student", "teacher", "period", "days"),
            *("value", "absent", "plan_used", "version", "saved_at"),
        ]


class NewProgressRating(Input):
    goal = Id()
    period = Day(help_text="The day that is rated or, for a weekly plan, any day of the week.")
    value = serializers.IntegerField(
        min_value=0,
        max_value=BEST_RATING,
        required=False,
        allow_null=True,
        help_text="10 is best. Null clears a rating.",
    )
    absent = serializers.BooleanField(
        default=False, help_text="In place of a value, which is never 0 for this."
    )
    plan_used = serializers.BooleanField(allow_null=True, default=None)
    version = serializers.IntegerField(
        min_value=0, default=0, help_text="For a correction, the version that you last read."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not attrs["absent"] and "value" not in attrs:
            raise serializers.ValidationError({"value": "Give a rating from 0 to 10, or set absent."})
        if attrs["absent"] and (attrs.get("value"), attrs["plan_used"]) != (None, None):
            raise serializers.ValidationError({"absent": "Leave out value and plan_used when this is true."})
        return attrs


class ProgressRatingFilters(ListFilters):
    goal = StrictFilter(Id())
    student = StrictFilter(Id(), "goal__plan__case__student")
    school = StrictFilter(Id(), "goal__plan__case__student__school")
    teacher = StrictFilter(Id())
    period_from = StrictFilter(Day(), "period", "gte")
    period_to = StrictFilter(Day(), "period", "lte")
    saved_after = StrictFilter(Moment(), "saved_at", "gt")


@extend_schema(tags=["Cases"])
class ProgressRatingViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin):
    """A counsellor gets every teacher's. A teacher gets their own, of the goals that they may rate now."""

    queryset = ProgressRating.objects.none()
    serializer_class = ProgressRatingSerializer
    filterset_class = ProgressRatingFilters
    input_classes = {"create": NewProgressRating}
    read_roles = [Role.TEACHER, Role.COUNSELLOR]
    change_roles = [Role.TEACHER]
    create_status = 200
    logged_as = Kind.PROGRESS_RATINGS

    def get_queryset(self) -> QuerySet[ProgressRating]:
        visible = Q(goal__plan__case__in=scope.cases_counselled(self.user))
        if self.user.holds(Role.TEACHER):
            visible |= Q(teacher=self.user, goal__in=goals_to_rate(self.user))
        return ProgressRating.objects.filter(visible).annotate(student_id=F("goal__plan__case__student"))

    def perform_create(self, goal: int, period: date, version: int, **said: Any) -> int:
        """Rate a goal for a day or a week

        Each teacher has one rating of a goal for a period, which can be given or changed until 21 days
        after the period. If you have saved another since `version`, nothing changes and the answer is 409.
        """
        plan = get_object_or_404(goals_to_rate(self.user).select_related("plan__case"), pk=goal).plan
        rated = Period.containing(period, SPANS[plan.rhythm])
        saved = save_ratings(self.user, plan.case.student_id, rated, {goal: Mark(**said)}, version)
        if rating := next((each for each in saved if each.goal_id == goal), None):
            return rating.pk
        raise Refused("There is no rating to clear.")
