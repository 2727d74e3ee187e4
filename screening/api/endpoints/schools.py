from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Id, Input, ModelInput
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import CreateMixin, UpdateMixin
from screening.models.accounts import User
from screening.models.schools import School, SchoolClass, Teaching
from screening.refusal import Refused
from screening.schools import classes
from screening.staff import teaching
from screening.web.schools.forms import SchoolForm


class SchoolSerializer(serializers.ModelSerializer):
    consent_mode = serializers.ChoiceField(
        School.ConsentMode.choices, allow_blank=True, help_text="Empty until chosen, and treated as opt-in."
    )

    class Meta:
        model = School
        fields = ["id", "roster_id", *SchoolForm.Meta.fields]


class SchoolDetails(ModelInput):
    consent_mode = serializers.ChoiceField(School.ConsentMode.choices)

    class Meta:
        model = School
        fields = SchoolForm.Meta.fields
        extra_kwargs = {"time_zone": {"help_text": "Such as Europe/London. Empty: the installation's."}}


class SchoolChanges(SchoolDetails):
    opening = serializers.IntegerField(
        required=False,
        min_value=0,
        help_text="Confirms a change from opt-in to opt-out: the most students that it may open to rating.",
    )

    class Meta(SchoolDetails.Meta):
        fields = [*SchoolDetails.Meta.fields, "opening"]


@extend_schema(tags=["Schools"])
class SchoolViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin, UpdateMixin):
    queryset = School.objects.none()
    serializer_class = SchoolSerializer
    input_classes = {"create": SchoolDetails, "partial_update": SchoolChanges}

    def get_queryset(self) -> QuerySet[School]:
        return scope.visible_schools(self.user)

    def perform_create(self, **details: Any) -> int:
        """Add a school"""
        return classes.save_school(self.user, School(**details)).pk

    @transaction.atomic
    def perform_partial_update(self, opening: int = 0, **details: Any) -> None:
        """Change a school"""
        try:
            classes.save_school(self.user, self.edited(details), opening)
        except classes.OpensToRating as refusal:
            raise Refused(f'{refusal} To go ahead, also send "opening": {refusal.unanswered}.') from None

    def destroy(self, request: Request, id: int) -> Response:
        """Delete a school that has never had students"""
        return self.change(lambda: classes.delete_school(self.user, self.record), 204)


class TeachingSerializer(serializers.ModelSerializer):
    class Meta:
        model = Teaching
        fields = ["teacher", "kind"]


class ClassSerializer(serializers.ModelSerializer):
    teachers = TeachingSerializer(source="teachings", many=True)

    class Meta:
        model = SchoolClass
        fields = ["id", "school", "name", "roster_id", "is_active", "closed_on", "teachers"]


class ClassName(ModelInput):
    class Meta:
        model = SchoolClass
        fields = ["name"]


class NewClass(ClassName):
    school = Id()

    class Meta(ClassName.Meta):
        fields = ["school", "name"]


class ChosenTeacher(Input):
    teacher = Id()


class NewTeaching(ChosenTeacher):
    kind = serializers.ChoiceField(Teaching.Kind.choices, default=Teaching.Kind.CLASS_TEACHER.value)


class ClassFilters(ListFilters):
    school = StrictFilter(Id())
    teacher = StrictFilter(Id(), "teachings__teacher")
    is_active = StrictFilter(serializers.BooleanField())


@extend_schema(tags=["Classes"])
class ClassViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin, UpdateMixin):
    queryset = SchoolClass.objects.none()
    serializer_class = ClassSerializer
    filterset_class = ClassFilters
    input_classes = {
        "create": NewClass,
        "partial_update": ClassName,
        "add_teacher": NewTeaching,
        "remove_teacher": ChosenTeacher,
    }

    def get_queryset(self) -> QuerySet[SchoolClass]:
        return scope.visible_classes(self.user).prefetch_related("teachings")

    def perform_create(self, school: int, name: str) -> int:
        """Add a class"""
        new = SchoolClass(school=get_object_or_404(School, pk=school), name=name)
        return classes.save_class(self.user, new).pk

    @transaction.atomic
    def perform_partial_update(self, **details: Any) -> None:
        """Rename a class"""
        classes.save_class(self.user, self.edited(details))

    @action(["POST"], detail=True, url_path="close")
    def close_class(self, request: Request, id: int) -> Response:
        """Close a class

        Its students stay at the school with their history. Its teachers lose access to it.
        """
        return self.change(lambda: classes.close_classes(self.user, SchoolClass.objects.filter(pk=id)))

    @action(["POST"], detail=True, url_path="add-teacher")
    def add_teacher(self, request: Request, id: int) -> Response:
        """Give a class a teacher"""
        return self.change(
            lambda teacher, kind: teaching.assign(self.user, _person(teacher), [self.record], kind)
        )

    @action(["POST"], detail=True, url_path="remove-teacher")
    def remove_teacher(self, request: Request, id: int) -> Response:
        """Take a teacher off a class"""
        return self.change(lambda teacher: teaching.unassign(self.user, _person(teacher), self.record))


def _person(user_id: int) -> User:
    return get_object_or_404(User, pk=user_id)
