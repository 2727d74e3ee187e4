from typing import Any

from django.db.models import Prefetch, Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers

from screening.access import scope
from screening.api.endpoint import COUNSELLOR, TEACHER, Endpoint, changing, listing, reading
from screening.api.fields import Day, Id, Input, Moment
from screening.api.paging import Filters
from screening.casework import cases
from screening.casework.queue import overdue_q
from screening.models.cases import LONGEST_TEXT, OPEN, Case, CaseEvent


class CaseEventSerializer(serializers.ModelSerializer):
    class Meta:
        model = CaseEvent
        fields = ["id", "kind", "summary", "text", "checklist", "by", "at"]


class CaseSerializer(serializers.ModelSerializer):
    is_overdue = serializers.BooleanField()
    flag_removed = serializers.BooleanField(help_text="A correction has taken the flag away.")
    has_news = serializers.BooleanField(help_text="Something has arrived since a counsellor last acted.")

    class Meta:
        model = Case
        fields = [
            *("id", "student", "origin", "checklist", "state", "owner", "priority", "due_on", "is_overdue"),
            *("opened_at", "decided_at", "closed_at", "flag_removed", "has_news", "version"),
        ]


class CaseWithHistorySerializer(CaseSerializer):
    events = CaseEventSerializer(many=True, help_text="Notes, decisions and concerns, oldest first.")

    class Meta(CaseSerializer.Meta):
        fields = [*CaseSerializer.Meta.fields, "events"]


class CaseFilters(Filters):
    student = Id()
    school = Id(source="student__school")
    state = serializers.ChoiceField(Case.State.choices)
    origin = serializers.ChoiceField(Case.Origin.choices)
    priority = serializers.ChoiceField(Case.Priority.choices)
    owner = Id()
    is_open = serializers.BooleanField()
    is_overdue = serializers.BooleanField()
    opened_after = Moment(source="opened_at__gt")

    def validate_is_open(self, is_open: bool) -> Q:
        return OPEN if is_open else ~OPEN

    def validate_is_overdue(self, is_overdue: bool) -> Q:
        return overdue_q() if is_overdue else ~overdue_q()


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


class CaseList(Endpoint):
    topic = "Cases"
    shows = CaseSerializer
    logged_as = "case"

    @listing(COUNSELLOR, CaseFilters)
    def get(self) -> QuerySet[Case]:
        """List cases"""
        return scope.cases_counselled(self.user).select_related("student__school")


class WholeCase(Endpoint):
    topic = "Cases"
    shows = CaseWithHistorySerializer
    logged_as = "case"

    def records(self) -> QuerySet[Case]:
        events = Prefetch("events", CaseEvent.objects.order_by("pk"))
        return scope.cases_counselled(self.user).prefetch_related(events)


class OneCase(WholeCase):
    @reading(COUNSELLOR)
    def get(self) -> Case:
        """Read a case and its history"""
        return self.record

    @changing(COUNSELLOR, CaseDetails)
    def patch(self, **details: Any) -> None:
        """Change a case's owner, priority or due date"""
        case = self.record
        if details.get("owner"):
            details["owner"] = get_object_or_404(
                cases.possible_owners(case.student.school_id), pk=details["owner"]
            )
        # With the version just read, the fields that were left out cannot undo a colleague's change.
        now = {"owner": case.owner, "priority": case.priority, "due_on": case.due_on, "version": case.version}
        cases.update_case(self.user, case, **now | details)


class AddNote(WholeCase):
    @changing(COUNSELLOR, Note)
    def post(self, text: str) -> None:
        """Add a note"""
        cases.add_note(self.user, self.record, text)


class Decide(WholeCase):
    @changing(COUNSELLOR, Decision)
    def post(self, **decision: Any) -> None:
        """Record a decision

        Closing a case is no outcome, and teaches the rules nothing.
        """
        cases.decide(self.user, self.record, **decision)


class Reopen(WholeCase):
    @changing(COUNSELLOR)
    def post(self) -> None:
        """Reopen a case"""
        cases.reopen(self.user, self.record)


class RaiseConcern(Endpoint):
    topic = "Cases"

    @changing(TEACHER + COUNSELLOR, Concern, status=204)
    def post(self, student: int, reason: str) -> None:
        """Raise a concern about a student

        It opens a case or adds to the open one. The response does not say which.
        """
        concerned = get_object_or_404(cases.students_open_to_concern(self.user), pk=student)
        cases.raise_concern(self.user, concerned, reason)
