from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from screening.api import reach
from screening.api.endpoint import ADMIN, EVERY_ROLE, Endpoint, changing, listing, reading
from screening.api.fields import Id, Input, ModelInput
from screening.api.paging import Filters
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


class Schools(Endpoint):
    topic = "Schools"
    shows = SchoolSerializer

    def records(self) -> QuerySet[School]:
        return reach.schools(self.user)


class SchoolList(Schools):
    @listing(EVERY_ROLE)
    def get(self) -> QuerySet[School]:
        """List schools"""
        return self.records()

    @changing(ADMIN, SchoolDetails, status=201)
    def post(self, **details: Any) -> int:
        """Add a school"""
        return classes.save_school(self.user, School(**details)).pk


class OneSchool(Schools):
    @reading(EVERY_ROLE)
    def get(self) -> School:
        """Read a school"""
        return self.record

    @changing(ADMIN, SchoolChanges)
    @transaction.atomic
    def patch(self, opening: int = 0, **details: Any) -> None:
        """Change a school"""
        try:
            classes.save_school(self.user, self.edited(details), opening)
        except classes.OpensToRating as refusal:
            raise Refused(f'{refusal} To go ahead, also send "opening": {refusal.unanswered}.') from None

    @changing(ADMIN, status=204)
    def delete(self) -> None:
        """Delete a school that has never had students"""
        classes.delete_school(self.user, self.record)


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


class ClassFilters(Filters):
    school = Id()
    teacher = Id(source="teachings__teacher")
    is_active = serializers.BooleanField()


class Classes(Endpoint):
    topic = "Classes"
    shows = ClassSerializer

    def records(self) -> QuerySet[SchoolClass]:
        return reach.classes(self.user).prefetch_related("teachings")


class ClassList(Classes):
    @listing(EVERY_ROLE, ClassFilters)
    def get(self) -> QuerySet[SchoolClass]:
        """List classes"""
        return self.records()

    @changing(ADMIN, NewClass, status=201)
    def post(self, school: int, name: str) -> int:
        """Add a class"""
        new = SchoolClass(school=get_object_or_404(School, pk=school), name=name)
        return classes.save_class(self.user, new).pk


class OneClass(Classes):
    @reading(EVERY_ROLE)
    def get(self) -> SchoolClass:
        """Read a class"""
        return self.record

    @changing(ADMIN, ClassName)
    @transaction.atomic
    def patch(self, **details: Any) -> None:
        """Rename a class"""
        classes.save_class(self.user, self.edited(details))


class CloseClass(Classes):
    @changing(ADMIN)
    def post(self) -> None:
        """Close a class

        Its students stay at the school with their history. Its teachers lose access to it.
        """
        classes.close_classes(self.user, SchoolClass.objects.filter(pk=self.record.pk))


class AddTeacher(Classes):
    @changing(ADMIN, NewTeaching)
    def post(self, teacher: int, kind: str) -> None:
        """Give a class a teacher"""
        teaching.assign(self.user, get_object_or_404(User, pk=teacher), [self.record], kind)


class RemoveTeacher(Classes):
    @changing(ADMIN, ChosenTeacher)
    def post(self, teacher: int) -> None:
        """Take a teacher off a class"""
        teaching.unassign(self.user, get_object_or_404(User, pk=teacher), self.record)
