from functools import cached_property, partial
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
from screening.access.search import named_q
from screening.api.fields import Day, Id, Input, ModelInput
from screening.api.filters import ListFilters, StrictFilter, YesNoFilter
from screening.api.viewsets import CreateMixin, UpdateMixin
from screening.models.accounts import Role
from screening.models.consent import may_screen_q, with_consent
from screening.models.log_kinds import Kind
from screening.models.schools import Enrolment, School, SchoolClass, Student
from screening.privacy.merging import merge_students
from screening.refusal import Refused
from screening.schools import students
from screening.schools.likeness import Identity, lookalikes
from screening.schools.locks import lock_roster

_ON_A_CLASS_LIST = ["id", "school", "given_name", "family_name", "classes", "may_screen", "is_active"]
_NOT_FOR_TEACHERS = [
    "roster_id",
    "birth_date",
    "sex",
    "year_group",
    "left_on",
    "screening_consent",
    "training_consent",
]


class StudentSerializer(serializers.ModelSerializer):
    """A teacher gets what a class list shows: the fields up to `is_active`, and only their own classes."""

    classes = serializers.ListField(child=serializers.IntegerField(), help_text="Current classes.")
    may_screen = serializers.BooleanField(help_text="Whether there is consent to rate this student.")
    roster_id = serializers.CharField(required=False, help_text="The school's own ID.")
    screening_consent = serializers.BooleanField(
        required=False, allow_null=True, help_text="Null: not asked."
    )
    training_consent = serializers.BooleanField(required=False, allow_null=True)

    class Meta:
        model = Student
        fields = _ON_A_CLASS_LIST + _NOT_FOR_TEACHERS

    def to_representation(self, instance: Student) -> dict[str, Any]:
        shown, view = super().to_representation(instance), self.context["view"]
        if view.user.is_admin or instance.school_id in view.counselled:
            return shown
        return {name: shown[name] for name in _ON_A_CLASS_LIST}


class StudentDetails(ModelInput):
    roster_id = serializers.CharField(
        required=False, allow_blank=True, max_length=255, help_text="Text: 000123 and 123 are two students."
    )

    class Meta:
        model = Student
        fields = students.DETAILS


class NewStudent(StudentDetails):
    school = Id()
    school_class = Id(required=False)
    started_on = Day(required=False, help_text="When they joined the class, if that is known.")
    different_child = serializers.BooleanField(
        default=False, help_text="Add them even though they seem to be on the roster already."
    )

    class Meta(StudentDetails.Meta):
        fields = ["school", *students.DETAILS, "school_class", "started_on", "different_child"]


class StudentFilters(ListFilters):
    school = StrictFilter(Id())
    school_class = StrictFilter(Id(help_text="Those who are in this class now."), method="filter_class")
    is_active = StrictFilter(serializers.BooleanField(help_text="False for leavers."))
    may_screen = YesNoFilter(may_screen_q)

    def filter_class(self, found: QuerySet, name: str, class_id: int) -> QuerySet:
        school_class = get_object_or_404(scope.visible_classes(self.request.user), pk=class_id)
        return found.filter(pk__in=scope.students_in(school_class))


class StudentSearch(Input):
    text = serializers.CharField(max_length=255, help_text="Parts of a name in any order, or a whole ID.")


class ChosenClass(Input):
    school_class = Id()


class Joining(ChosenClass):
    keep_others = serializers.BooleanField(default=False, help_text="Stay in their other classes too.")


class Returning(Input):
    school_class = Id(required=False)


class SecondRecord(Input):
    student = Id(help_text="The other record of the same child. Its number stops working.")


class ChosenSchool(Input):
    school = Id()


def _class(class_id: int) -> SchoolClass:
    return get_object_or_404(SchoolClass, pk=class_id)


def _refuse_second_record(student: Student) -> None:
    """No person is there to judge, so a namesake with another ID or date of birth is let through."""
    new = Identity.of(student)
    for other in lookalikes(student, scope.known_to_admins()):
        known = Identity.of(other)
        # Saving refuses this one, in better words.
        if student.roster_id and (other.school_id, other.roster_id) == (student.school_id, student.roster_id):
            continue
        # A program that sends only names has no other way to add two namesakes.
        only_names = not (new.roster_id or new.born or known.roster_id or known.born)
        is_same = any(map(new.is_same_child, [known, *map(Identity.of, other.merged_records.all())]))
        if is_same and (not only_names or other.training_consent is False):
            raise Refused(
                f'This seems to be student {other.pk}. If it is not, also send "different_child": true.'
            )


@extend_schema(tags=["Students"])
class StudentViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin, UpdateMixin):
    queryset = Student.objects.none()
    serializer_class = StudentSerializer
    filterset_class = StudentFilters
    input_classes = {
        "create": NewStudent,
        "partial_update": StudentDetails,
        "find_students": StudentSearch,
        "join_class": Joining,
        "leave_class": ChosenClass,
        "transfer": ChosenSchool,
        "come_back": Returning,
        "merge": SecondRecord,
    }
    student_attribute = "pk"

    @property
    def logged_as(self) -> Kind:  # type: ignore[override]
        """Admins see who read a roster entry. Whom a counsellor looked up would hint at a case."""
        only_keeps_rosters = self.user.is_admin and Role.COUNSELLOR not in self.user.roles
        return Kind.ROSTER_ENTRY if only_keeps_rosters else Kind.STUDENT

    @property
    def is_list(self) -> bool:
        return self.action in ("list", "find_students")

    @cached_property
    def counselled(self) -> set[int]:
        return set(scope.schools_counselled(self.user).values_list("pk", flat=True))

    def get_queryset(self) -> QuerySet[Student]:
        return with_consent(scope.visible_students(self.user))

    def before_showing(self, records: list[Any]) -> None:
        by_id = {student.pk: student for student in records}
        for student in records:
            student.classes, student.may_screen = [], bool(student.may_screen)
        current = Enrolment.objects.current().filter(student__in=list(by_id)).order_by("pk")
        taught = set(scope.classes_taught(self.user).values_list("pk", flat=True))
        for student_id, class_id in current.values_list("student", "school_class"):
            student = by_id[student_id]
            if self.user.is_admin or student.school_id in self.counselled or class_id in taught:
                student.classes.append(class_id)
        super().before_showing(records)

    @transaction.atomic
    def perform_create(
        self, school: int, different_child: bool, school_class: int | None = None, **details: Any
    ) -> int:
        """Add a student"""
        started_on = details.pop("started_on", None)
        student = Student(school=get_object_or_404(School, pk=school), **details)
        lock_roster()
        if not different_child:
            _refuse_second_record(student)
        joining = _class(school_class) if school_class else None
        return students.add_student(self.user, student, joining, started_on).pk

    @transaction.atomic
    def perform_partial_update(self, **details: Any) -> None:
        """Correct a student's details"""
        students.save_details(self.user, self.edited(details))

    @extend_schema(responses=StudentSerializer(many=True))
    @action(["POST"], detail=False, url_path="search", only_reads=True)
    def find_students(self, request: Request) -> Response:
        """Find students by name or ID

        A POST, so that no name goes into an address. For the next page, post the same body to `next`.
        """
        found = self.filter_queryset(self.get_queryset()).filter(named_q(self.validated_input()["text"]))
        return self.get_paginated_response(self.get_serializer(self.paginate_queryset(found), many=True).data)

    @action(["POST"], detail=True, url_path="join-class")
    def join_class(self, request: Request, id: int) -> Response:
        """Move a student to a class"""
        join = partial(students.join_class, self.user, self.record)
        return self.change(lambda school_class, keep_others: join(_class(school_class), keep_others))

    @action(["POST"], detail=True, url_path="leave-class")
    def leave_class(self, request: Request, id: int) -> Response:
        """Take a student out of a class"""
        leave = partial(students.leave_class, self.user, self.record)
        return self.change(lambda school_class: leave(_class(school_class)))

    @action(["POST"], detail=True)
    def transfer(self, request: Request, id: int) -> Response:
        """Move a student to another school

        Their whole record goes too: the new school's counsellors see it, and the old school's do not.
        """
        transfer = partial(students.transfer, self.user, self.record)
        return self.change(lambda school: transfer(get_object_or_404(School, pk=school)))

    @action(["POST"], detail=True)
    def leave(self, request: Request, id: int) -> Response:
        """Mark a student as having left

        Their history is kept.
        """
        return self.change(lambda: students.leave(self.user, self.record))

    @action(["POST"], detail=True, url_path="come-back")
    def come_back(self, request: Request, id: int) -> Response:
        """Bring a leaver back"""
        come_back = partial(students.come_back, self.user, self.record)
        return self.change(lambda school_class=None: come_back(school_class and _class(school_class)))

    @action(["POST"], detail=True)
    def merge(self, request: Request, id: int) -> Response:
        """Merge a second record of a student into this one

        This one's details are kept, with gaps filled from the other. All history is kept, and a parent's
        no or a hold on either stands. It cannot be undone.
        """
        merge = partial(merge_students, self.user, id)
        return self.change(lambda student: merge(get_object_or_404(self.get_queryset(), pk=student).pk))
