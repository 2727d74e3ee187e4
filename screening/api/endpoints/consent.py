from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Day, Id, Input
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import ApiViewSet
from screening.consent.recording import MOST_STUDENTS, record_consent
from screening.models.accounts import Role
from screening.models.consent import ConsentRecord
from screening.models.log_kinds import Kind


class ConsentRecordSerializer(serializers.ModelSerializer):
    language = serializers.CharField(
        source="wording.language", allow_null=True, help_text="The language that the parent was shown."
    )
    notice_version = serializers.IntegerField(
        source="wording.version", allow_null=True, help_text="0 is the standard notice."
    )

    class Meta:
        model = ConsentRecord
        fields = [
            *("id", "student", "dated", "screening", "training", "recorded_by", "recorded_at", "source"),
            *("parent_name", "relationship", "language", "notice_version"),
        ]


class NewConsent(Input):
    students = serializers.ListField(child=Id(), min_length=1, max_length=MOST_STUDENTS)
    screening = serializers.BooleanField(help_text="May the students be rated?")
    training = serializers.BooleanField(help_text="May their answers be used to train the rules?")
    dated = Day(required=False, help_text="When the parents said so. Today if not given.")
    replace_refusals = serializers.BooleanField(
        required=False,
        help_text="Whether a yes replaces a recorded no. If not given: true for one student, unless the no "
        "came by a consent letter, and false for more.",
    )


class ConsentRecordedSerializer(serializers.Serializer):
    overruled = serializers.IntegerField(
        help_text="How many of the students keep another answer: one of a later date, or a no that stands."
    )


class ConsentFilters(ListFilters):
    student = StrictFilter(Id())
    school = StrictFilter(Id(), "student__school")


@extend_schema(tags=["Consent"])
class ConsentViewSet(ListModelMixin, ApiViewSet):
    """Records are never changed. For each student the one with the latest date holds, except that a no
    always replaces a yes that was dated the day it was recorded, and that a reply to a letter never
    replaces anyone else's no. A slip that was undone is left out.
    """

    queryset = ConsentRecord.objects.none()
    serializer_class = ConsentRecordSerializer
    filterset_class = ConsentFilters
    input_classes = {"create": NewConsent}
    read_roles = [Role.ADMIN]
    logged_as = Kind.CONSENT

    def get_queryset(self) -> QuerySet[ConsentRecord]:
        known = Exists(scope.known_to_admins().filter(pk=OuterRef("student")))
        return ConsentRecord.objects.filter(known, undone_at=None).prefetch_related("wording")

    @extend_schema(responses={201: ConsentRecordedSerializer})
    def create(self, request: Request) -> Response:
        return Response({"overruled": self.perform_once(self.perform_create)}, 201)

    def perform_create(self, students: list[int], replace_refusals: bool | None = None, **answer: Any) -> int:
        """Record or withdraw consent

        For one student or many. If any of them is not known, nothing is recorded.
        """
        if scope.known_to_admins().filter(pk__in=students).count() < len(set(students)):
            raise Http404
        changed_minds = {None: None, True: students, False: []}[replace_refusals]
        return record_consent(self.user, students, changed_minds=changed_minds, **answer)
