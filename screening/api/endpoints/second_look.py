from typing import Any

from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import TYPED_BY, Day, Id, Input
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import ApiViewSet, CreateMixin
from screening.casework.second_look import outside_scores
from screening.models.accounts import Role
from screening.models.full_form import FullForm, OtherConcern, OutsideScore
from screening.models.giving import Way
from screening.models.log_kinds import Kind


class FullFormSerializer(serializers.ModelSerializer):
    student = serializers.IntegerField(source="student_id")
    case = serializers.IntegerField(source="reply.invitation.case_id")
    asked_as = serializers.CharField(
        source="reply.invitation.kind", help_text="second_teacher (any teacher), re_rating or parent."
    )
    teacher = serializers.IntegerField(source="reply.invitation.teacher_id", allow_null=True)
    rater = serializers.CharField(source="reply.invitation.asked_of")
    subject = serializers.CharField(source="reply.invitation.subject")
    answered_at = serializers.DateTimeField(source="reply.answered_at")
    given_how = serializers.ChoiceField(Way.choices, source="reply.given_how", allow_blank=True)
    typed_by = serializers.IntegerField(source="reply.typed_by_id", allow_null=True, help_text=TYPED_BY)
    language = serializers.CharField(source="reply.language", allow_blank=True)
    is_set_aside = serializers.BooleanField(help_text="A counsellor has marked these answers as mistaken.")
    ratings = serializers.DictField(
        child=serializers.IntegerField(), help_text="0 to 3 for each of 18 items."
    )
    inattention = serializers.IntegerField(source="counts.inattention", help_text="Items of 9 rated 2 or 3.")
    hyperactivity = serializers.IntegerField(source="counts.hyperactivity", help_text="Likewise.")
    total = serializers.IntegerField(source="counts.total", help_text="0 to 54.")
    concerns = serializers.ListField(child=serializers.ChoiceField(OtherConcern.choices))
    comment = serializers.CharField(source="reply.comment")

    class Meta:
        model = FullForm
        exclude = ["reply"]


class FullFormFilters(ListFilters):
    student = StrictFilter(Id(), "reply__invitation__case__student")
    school = StrictFilter(Id(), "reply__invitation__case__student__school")
    case = StrictFilter(Id(), "reply__invitation__case")


@extend_schema(tags=["Cases"])
class FullFormViewSet(ListModelMixin, RetrieveModelMixin, ApiViewSet):
    queryset = FullForm.objects.none()
    serializer_class = FullFormSerializer
    filterset_class = FullFormFilters
    read_roles = [Role.COUNSELLOR]
    logged_as = Kind.SECOND_LOOK

    def get_queryset(self) -> QuerySet[FullForm]:
        forms = FullForm.objects.filter(reply__invitation__case__in=scope.cases_counselled(self.user))
        return forms.select_related("reply__invitation__teacher").annotate(
            student_id=F("reply__invitation__case__student"), is_set_aside=Q(reply__set_aside__isnull=False)
        )


class OutsideScoreSerializer(serializers.ModelSerializer):
    class Meta:
        model = OutsideScore
        fields = "__all__"


class NewOutsideScore(Input):
    student = Id()
    kind = serializers.ChoiceField(OutsideScore.Kind.choices)
    name = serializers.CharField(max_length=100, help_text="The scale or test.")
    score = serializers.CharField(max_length=200, help_text="As it should be shown.")
    dated = Day()
    completed_by = serializers.CharField(max_length=100, allow_blank=True, default="")


class OutsideScoreFilters(ListFilters):
    student = StrictFilter(Id())
    school = StrictFilter(Id(), "student__school")


@extend_schema(tags=["Cases"])
class OutsideScoreViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin):
    queryset = OutsideScore.objects.none()
    serializer_class = OutsideScoreSerializer
    filterset_class = OutsideScoreFilters
    input_classes = {"create": NewOutsideScore}
    read_roles = change_roles = [Role.COUNSELLOR]
    logged_as = Kind.SECOND_LOOK

    def get_queryset(self) -> QuerySet[OutsideScore]:
        return OutsideScore.objects.filter(student__in=scope.students_counselled(self.user))

    def perform_create(self, student: int, **entered: Any) -> int:
        """Record a score from another scale, or of attainment"""
        scored = get_object_or_404(scope.students_counselled(self.user), pk=student)
        return outside_scores.add_score(self.user, scored, **entered).pk

    def destroy(self, request: Request, id: int) -> Response:
        """Remove a score that was entered by mistake"""
        return self.change(lambda: outside_scores.remove_score(self.user, self.record), 204)
