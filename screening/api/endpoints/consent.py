from datetime import date
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.http import Http404
from rest_framework import serializers

from screening.api.endpoint import ADMIN, Endpoint, changing, listing
from screening.api.fields import Day, Id, Input
from screening.api.paging import Filters
from screening.audit import kinds
from screening.consent.recording import MOST_STUDENTS, record_consent
from screening.models.consent import ConsentRecord
from screening.models.schools import Student
from screening.schools.listing import known_to_admins


class ConsentRecordSerializer(serializers.ModelSerializer):
    class Meta:
        model = ConsentRecord
        fields = ["id", "student", "dated", "screening", "training", "recorded_by", "recorded_at"]


class NewConsent(Input):
    students = serializers.ListField(child=Id(), min_length=1, max_length=MOST_STUDENTS)
    screening = serializers.BooleanField(help_text="May the students be rated?")
    training = serializers.BooleanField(help_text="May their answers be used to train the rules?")
    dated = Day(required=False, help_text="When the parents said so. Today if not given.")
    replace_refusals = serializers.BooleanField(
        required=False,
        help_text="Whether a yes replaces a recorded no. If not given: true for one student, false for more.",
    )


class ConsentRecordedSerializer(serializers.Serializer):
    overruled = serializers.IntegerField(
        help_text="How many of the students keep another answer: one of a later date, or a no that stands."
    )


class ConsentFilters(Filters):
    student = Id()
    school = Id(source="student__school")


class Consent(Endpoint):
    topic = "Consent"
    shows = ConsentRecordSerializer
    shows_after_change = ConsentRecordedSerializer
    logged_as = kinds.CONSENT

    @listing(ADMIN, ConsentFilters)
    def get(self) -> QuerySet[ConsentRecord]:
        """List consent records

        They are never changed. For each student the one with the latest date holds, except that a no
        always replaces a yes that was dated the day it was recorded.
        """
        return ConsentRecord.objects.filter(Exists(known_to_admins().filter(pk=OuterRef("student"))))

    @changing(ADMIN, NewConsent, status=201)
    def post(
        self,
        students: list[int],
        screening: bool,
        training: bool,
        dated: date | None = None,
        replace_refusals: bool | None = None,
    ) -> int:
        """Record or withdraw consent

        For one student or many. If any of them is not known, nothing is recorded.
        """
        if Student.objects.filter(pk__in=students).count() < len(set(students)):
            raise Http404
        changed_minds = {None: None, True: students, False: []}[replace_refusals]
        return record_consent(self.user, students, screening, training, dated, changed_minds)

    def result_of(self, number: int) -> Any:
        return {"overruled": number}
