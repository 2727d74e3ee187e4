from functools import partial
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Day, Id, Input, Moment
from screening.api.filters import ListFilters, StrictFilter, YesNoFilter
from screening.api.viewsets import CreateMixin, UpdateMixin
from screening.casework import cases
from screening.casework.known import known_q
from screening.models.accounts import Role
from screening.models.cases import LONGEST_TEXT, OPEN, Case, CaseEvent, overdue_q
from screening.models.log_kinds import Kind


class CaseEventSerializer(serializers.ModelSerializer):
    class Meta:
        model = CaseEvent
        fields = ["id", "kind", "summary", "text", "checklist", "by", "at"]


class CaseSerializer(serializers.ModelSerializer):
    is_overdue = serializers.BooleanField()
    flag_removed = serializers.BooleanField(help_text="A correction has taken the flag away.")
    has_news = serializers.BooleanField(help_text="Something has arrived since a counsellor last acted.")
    is_known = serializers.BooleanField(
        help_text="The student has a recorded diagnosis or a live support plan. "
        "The pages show a `new` case of theirs as Known, and do not count it as new."
    )
    priority_set = serializers.BooleanField(help_text="A counsellor chose high or low priority.")

    class Meta:
        model = Case
        fields = [
            *("id", "student", "origin", "checklist", "state", "owner", "priority", "due_on", "is_overdue"),
            *("opened_at", "decided_at", "closed_at", "flag_removed", "has_news", "version"),
            *("is_known", "priority_set", "setback"),
        ]


class CaseWithHistorySerializer(CaseSerializer):
    events = CaseEventSerializer(many=True, help_text="Notes, decisions and concerns, oldest first.")

    class Meta(CaseSerializer.Meta):
        fields = [*CaseSerializer.Meta.fields, "events"]


class CaseFilters(ListFilters):
    student = StrictFilter(Id())
    school = StrictFilter(Id(), "student__school")
    state = StrictFilter(serializers.ChoiceField(Case.State.choices))
    origin = StrictFilter(serializers.ChoiceField(Case.Origin.choices))
    priority = StrictFilter(serializers.ChoiceField(Case.Priority.choices))
    owner = StrictFilter(Id())
    is_open = YesNoFilter(lambda: OPEN)
    is_overdue = YesNoFilter(overdue_q)
    is_known = YesNoFilter(known_q)
    opened_after = StrictFilter(Moment(), "opened_at", "gt")


class SeenVersion(Input):
    version = serializers.IntegerField(
        min_value=0, required=False, help_text="The version that you last read. A later one gives 409."
    )


class CaseDetails(SeenVersion):
    owner = Id(allow_null=True, help_text="A counsellor at the student's school.")
    priority = serializers.ChoiceField(Case.Priority.choices, help_text="1 is high, 2 normal and 3 low.")
    due_on = Day()


class Decision(SeenVersion):
    state = serializers.ChoiceField([state.value for state in cases.DECISIONS])
    reason = serializers.CharField(max_length=LONGEST_TEXT, allow_blank=True, default="")


class Note(Input):
    text = serializers.CharField(max_length=LONGEST_TEXT)


class Concern(Input):
    student = Id()
    reason = serializers.CharField(max_length=LONGEST_TEXT)


@extend_schema(tags=["Cases"])
class CaseViewSet(ListModelMixin, RetrieveModelMixin, UpdateMixin):
    queryset = Case.objects.none()
    filterset_class = CaseFilters
    input_classes = {"partial_update": CaseDetails, "add_note": Note, "decide": Decision}
    read_roles = change_roles = [Role.COUNSELLOR]
    logged_as = Kind.CASE

    def get_queryset(self) -> QuerySet[Case]:
        counselled = scope.cases_counselled(self.user).annotate(is_known=known_q())
        if self.detail:
            return counselled.prefetch_related(Prefetch("events", CaseEvent.objects.order_by("pk")))
        return counselled.select_related("student__school")

    def get_serializer_class(self) -> type[CaseSerializer]:
        return CaseWithHistorySerializer if self.detail else CaseSerializer

    def perform_partial_update(self, **details: Any) -> None:
        """Change a case's owner, priority or due date"""
        case = self.record
        if details.get("owner"):
            owners = cases.possible_owners(case.student.school_id)
            details["owner"] = get_object_or_404(owners, pk=details["owner"])
        # With the version just read, the fields that were left out cannot undo a colleague's change.
        now = {"owner": case.owner, "priority": case.priority, "due_on": case.due_on, "version": case.version}
        cases.update_case(self.user, case, **now | details)

    @action(["POST"], detail=True, url_path="notes")
    def add_note(self, request: Request, id: int) -> Response:
        """Add a note"""
        return self.change(partial(cases.add_note, self.user, self.record))

    @action(["POST"], detail=True)
    def decide(self, request: Request, id: int) -> Response:
        """Record a decision

        Closing a case is no outcome, and teaches the rules nothing.
        """
        return self.change(partial(cases.decide, self.user, self.record))

    @action(["POST"], detail=True)
    def reopen(self, request: Request, id: int) -> Response:
        """Reopen a case"""
        return self.change(partial(cases.reopen, self.user, self.record))


@extend_schema(tags=["Cases"])
class ConcernViewSet(CreateMixin):
    input_classes = {"create": Concern}
    change_roles = [Role.TEACHER, Role.COUNSELLOR]
    create_status = 204

    def perform_create(self, student: int, reason: str) -> None:
        """Raise a concern about a student

        It opens a case or adds to the open one. The response does not say which.
        """
        concerned = get_object_or_404(cases.students_open_to_concern(self.user), pk=student)
        cases.raise_concern(self.user, concerned, reason)
