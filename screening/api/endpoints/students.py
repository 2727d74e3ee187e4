from datetime import date
from functools import cached_property
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from screening.access import scope
from screening.access.search import named_q
from screening.api import reach
from screening.api.endpoint import ADMIN, EVERY_ROLE, Endpoint, changing, listing, reading
from screening.api.fields import Day, Id, Input, ModelInput
from screening.api.paging import Filters
from screening.audit import kinds
from screening.models.accounts import Role
from screening.models.consent import may_screen_q, with_consent
from screening.models.schools import Enrolment, School, SchoolClass, Student
from screening.privacy.merging import merge_students
from screening.refusal import Refused
from screening.schools import students
from screening.schools.likeness import Identity, lookalikes
from screening.schools.listing import is_spared, known_to_admins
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


class StudentFilters(Filters):
    school = Id()
    school_class = Id(help_text="Those who are in this class now.")
    is_active = serializers.BooleanField(help_text="False for leavers.")
    may_screen = serializers.BooleanField()

    def validate_school_class(self, class_id: int) -> Q:
        school_class = get_object_or_404(reach.classes(self.context["view"].user), pk=class_id)
        return Q(pk__in=scope.students_in(school_class))

    def validate_may_screen(self, may_screen: bool) -> Q:
        return may_screen_q() if may_screen else ~may_screen_q()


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
    for other in lookalikes(student, known_to_admins()):
        known = Identity.of(other)
        # Saving refuses this one, in better words.
        if student.roster_id and (other.school_id, other.roster_id) == (student.school_id, student.roster_id):
            continue
        # A program that sends only names has no other way to add two namesakes.
        only_names = not (new.roster_id or new.born or known.roster_id or known.born)
        if new.is_same_child(known) and (not only_names or other.training_consent is False):
            raise Refused(
                f'This seems to be student {other.pk}. If it is not, also send "different_child": true.'
            )


class Students(Endpoint):
    topic = "Students"
    shows = StudentSerializer
    student_attribute = "pk"

    @property
    def logged_as(self) -> str:  # type: ignore[override]
        """Admins see who read a roster entry. Whom a counsellor looked up would hint at a case."""
        only_keeps_rosters = self.user.is_admin and Role.COUNSELLOR not in self.user.roles
        return kinds.ROSTER_ENTRY if only_keeps_rosters else "student"

    @cached_property
    def counselled(self) -> set[int]:
        return set(scope.schools_counselled(self.user).values_list("pk", flat=True))

    def records(self) -> QuerySet[Student]:
        spared = Q(is_spared(), is_active=False) & ~Q(school__in=self.counselled)
        return with_consent(reach.students(self.user).exclude(spared))

    def shown(self, records: list[Any]) -> Any:
        by_id = {student.pk: student for student in records}
        for student in records:
            student.classes, student.may_screen = [], bool(student.may_screen)
        current = Enrolment.objects.filter(student__in=list(by_id), ended_on=None).order_by("pk")
        taught = set(scope.classes_taught(self.user).values_list("pk", flat=True))
        for student_id, class_id in current.values_list("student", "school_class"):
            student = by_id[student_id]
            if self.user.is_admin or student.school_id in self.counselled or class_id in taught:
                student.classes.append(class_id)
        return super().shown(records)


class StudentList(Students):
    @listing(EVERY_ROLE, StudentFilters)
    def get(self) -> QuerySet[Student]:
        """List students"""
        return self.records()

    @changing(ADMIN, NewStudent, status=201)
    @transaction.atomic
    def post(
        self,
        school: int,
        different_child: bool,
        school_class: int | None = None,
        started_on: date | None = None,
        **details: Any,
    ) -> int:
        """Add a student"""
        student = Student(school=get_object_or_404(School, pk=school), **details)
        lock_roster()
        if not different_child:
            _refuse_second_record(student)
        joining = _class(school_class) if school_class else None
        return students.add_student(self.user, student, joining, started_on).pk


class FindStudents(Students):
    @listing(EVERY_ROLE, StudentFilters, StudentSearch)
    def post(self, text: str) -> QuerySet[Student]:
        """Find students by name or ID

        A POST, so that no name goes into an address. For the next page, post the same body to `next`.
        """
        return self.records().filter(named_q(text))


class OneStudent(Students):
    @reading(EVERY_ROLE)
    def get(self) -> Student:
        """Read a student"""
        return self.record

    @changing(ADMIN, StudentDetails)
    @transaction.atomic
    def patch(self, **details: Any) -> None:
        """Correct a student's details"""
        students.save_details(self.user, self.edited(details))


class JoinClass(Students):
    @changing(ADMIN, Joining)
    def post(self, school_class: int, keep_others: bool) -> None:
        """Move a student to a class"""
        students.join_class(self.user, self.record, _class(school_class), keep_others)


class LeaveClass(Students):
    @changing(ADMIN, ChosenClass)
    def post(self, school_class: int) -> None:
        """Take a student out of a class"""
        students.leave_class(self.user, self.record, _class(school_class))


class Transfer(Students):
    @changing(ADMIN, ChosenSchool)
    def post(self, school: int) -> None:
        """Move a student to another school

        Their whole record goes too: the new school's counsellors see it, and the old school's do not.
        """
        students.transfer(self.user, self.record, get_object_or_404(School, pk=school))


class Leave(Students):
    @changing(ADMIN)
    def post(self) -> None:
        """Mark a student as having left

        Their history is kept.
        """
        students.leave(self.user, self.record)


class ComeBack(Students):
    @changing(ADMIN, Returning)
    def post(self, school_class: int | None = None) -> None:
        """Bring a leaver back"""
        students.come_back(self.user, self.record, _class(school_class) if school_class else None)


class Merge(Students):
    @changing(ADMIN, SecondRecord)
    def post(self, student: int) -> None:
        """Merge a second record of a student into this one

        This one's details are kept, with gaps filled from the other. All history is kept, and a parent's
        no or a hold on either stands. It cannot be undone.
        """
        merge_students(self.user, self.record.pk, get_object_or_404(self.records(), pk=student).pk)
