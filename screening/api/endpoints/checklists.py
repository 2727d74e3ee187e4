from functools import cached_property
from typing import Any

from django.db.models import F, Prefetch, Q, QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin

from rules.ruleset import Level
from screening.access import scope
from screening.api.answers import AnswersField, ResultSerializer, SentAnswersField, result
from screening.api.fields import TYPED_BY, Id, Input, Moment
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import CreateMixin
from screening.casework.places import current_place
from screening.checklists.saving import save_class_row
from screening.models.accounts import Role
from screening.models.answers import Answers, Impact, State
from screening.models.checklists import FINISHED, NOT_OF_A_CLASS, UNSCORED, Checklist, Revision
from screening.models.log_kinds import Kind
from screening.models.places import Place

_STATES = {
    State.FINISHED.value: FINISHED,
    State.NOT_KNOWN.value: UNSCORED & Q(not_known=True),
    State.UNFINISHED.value: UNSCORED & Q(not_known=False),
}
_SCORED = ["version", "saved_at", "state", "answers", "impact", "result", "given_how", "typed_by", "language"]
_IMPACT = "How much the yeses get in the way of learning or friendships. It never changes the level."


class VisibleResult(ResultSerializer):
    """What the rules make of a finished checklist. It is a screening result, never a diagnosis."""

    def get_attribute(self, instance: Checklist | Revision) -> Any:
        checklist: Any = instance.checklist if isinstance(instance, Revision) else instance
        has_level = instance.level and checklist.shows_level
        return instance if has_level and checklist.school not in self.context["view"].hiding else None

    def to_representation(self, instance: Checklist | Revision) -> dict[str, Any]:
        return result(instance.yes, instance.level, instance.rule, instance.rule_set_id)

    class Meta:
        ref_name = "StoredResult"


class PlaceSerializer(serializers.Serializer):
    """Where a class checklist stands among those of its window. It never changes a level."""

    adjusted_percentile = serializers.FloatField(
        source="percentile", help_text="0 to 100, allowing for the rater."
    )
    rater_allowance = serializers.FloatField(
        source="allowance", help_text="In log odds. Above 0 where the rater ticks less than colleagues do."
    )
    year_group = serializers.CharField(allow_blank=True, help_text="At the time, such as “Year 3”.")
    year_percentile = serializers.FloatField(
        allow_null=True,
        help_text="How many in 100 of that year group have fewer ticks. Null for a small one.",
    )

    def get_attribute(self, instance: Any) -> Place | None:
        if instance.school not in self.context["view"].counselled:
            return None
        return current_place(instance, instance.school, instance.window_school)


class ScoredSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField(list(_STATES), source="answers.state.value")
    typed_by = serializers.IntegerField(source="typed_by_id", allow_null=True, help_text=TYPED_BY)
    answers = AnswersField()
    impact = serializers.ChoiceField(
        Impact.choices, allow_null=True, help_text=f"{_IMPACT} Null when it was not asked or not given."
    )
    result = VisibleResult(
        allow_null=True, help_text="Null unless finished, and where the school keeps results from teachers."
    )


class RevisionSerializer(ScoredSerializer):
    class Meta:
        model = Revision
        fields = ["by", *_SCORED]


class ChecklistSerializer(ScoredSerializer):
    # A related field would wrap each id in an object, which slows a long page.
    student = serializers.IntegerField(source="student_id")
    school_class = serializers.IntegerField(source="school_class_id", allow_null=True)
    window = serializers.IntegerField(source="window_id", allow_null=True)
    rater = serializers.IntegerField(source="rater_id", allow_null=True)
    set_aside = serializers.BooleanField(
        source="is_set_aside", help_text="A counsellor has marked these answers as mistaken: leave them out."
    )
    place = PlaceSerializer(
        allow_null=True, help_text="For the school's counsellors only. It follows a save within a minute."
    )

    class Meta:
        model = Checklist
        fields = [
            "id",
            "student",
            "source",
            "school_class",
            "window",
            "rater",
            "rated_on",
            *_SCORED,
            "set_aside",
            "place",
        ]


class ChecklistWithHistorySerializer(ChecklistSerializer):
    revisions = RevisionSerializer(many=True, help_text="Every saved version, oldest first.")

    class Meta(ChecklistSerializer.Meta):
        fields = [*ChecklistSerializer.Meta.fields, "revisions"]


class ClassRow(Input):
    school_class = Id()
    window = Id()
    student = Id()
    answers = SentAnswersField(required=False, help_text="They replace all of the saved answers.")
    impact = serializers.ChoiceField(
        Impact.choices,
        required=False,
        allow_null=True,
        help_text=f"{_IMPACT} Only for a finished checklist with a yes. Left out, a saved impact stays; "
        "null removes it.",
    )
    not_known = serializers.BooleanField(
        default=False, help_text="In place of answers: “I don't know this child well enough yet”."
    )
    version = serializers.IntegerField(
        min_value=0, default=0, help_text="For a correction, the version that you last read."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        answers = attrs.get("answers")
        if attrs.get("impact") is not None and not (answers and answers.is_asked_about_impact):
            message = "Give this only when all 13 items are answered, and at least one is a yes."
            raise serializers.ValidationError({"impact": message})
        if attrs.pop("not_known"):
            if answers and answers.answered:
                raise serializers.ValidationError({"answers": "Leave these out when not_known is true."})
            return attrs | {"answers": Answers(not_known=True)}
        if answers is None or not (answers.answered or attrs["version"]):
            raise serializers.ValidationError({"answers": "Answer at least one item, or set not_known."})
        return attrs


class ChecklistFilters(ListFilters):
    student = StrictFilter(Id())
    school = StrictFilter(Id(), "student__school")
    school_class = StrictFilter(Id())
    window = StrictFilter(Id())
    source = StrictFilter(serializers.ChoiceField(Checklist.Source.choices), method="filter_source")
    state = StrictFilter(serializers.ChoiceField(list(_STATES)), method="filter_state")
    level = StrictFilter(
        serializers.ChoiceField([level.value for level in Level], help_text="Matches no hidden result."),
        method="filter_level",
    )
    saved_after = StrictFilter(Moment(), "saved_at", "gt")

    def filter_source(self, checklists: QuerySet, name: str, source: str) -> QuerySet:
        # SQLite takes a partial index only when the query repeats its condition.
        return checklists.filter(Q() if source == Checklist.Source.CLASS else NOT_OF_A_CLASS, source=source)

    def filter_state(self, checklists: QuerySet, name: str, state: str) -> QuerySet:
        return checklists.filter(_STATES[state])

    def filter_level(self, checklists: QuerySet, name: str, level: str) -> QuerySet:
        hiding = self.request.parser_context["view"].hiding
        from_teachers = checklists.exclude(source=Checklist.Source.PARENT)
        return from_teachers.filter(level=level).exclude(student__school__in=hiding)


@extend_schema(tags=["Checklists"])
class ChecklistViewSet(ListModelMixin, RetrieveModelMixin, CreateMixin):
    """By student. A teacher gets those of their own classes and, once a window has closed, only those
    in which they saved answers.
    """

    queryset = Checklist.objects.none()
    filterset_class = ChecklistFilters
    # The order of an index, so that a page is found without sorting every checklist in reach.
    ordering = ["student_id", "pk"]
    input_classes = {"create": ClassRow}
    read_roles = [Role.TEACHER, Role.COUNSELLOR]
    change_roles = [Role.TEACHER]
    create_status = 200
    logged_as = Kind.CHECKLIST

    @cached_property
    def hiding(self) -> set[int]:
        return scope.schools_hiding_results(self.user)

    @cached_property
    def counselled(self) -> set[int]:
        return set(scope.schools_counselled(self.user).values_list("pk", flat=True))

    def get_queryset(self) -> QuerySet[Checklist]:
        set_aside = Q(set_aside__isnull=False)
        found = (
            scope.visible_checklists(self.user)
            .annotate(school=F("student__school"), window_school=F("window__school"), is_set_aside=set_aside)
            .select_related("place")
        )
        if self.detail:
            return found.prefetch_related(Prefetch("revisions", Revision.objects.order_by("version")))
        return found

    def get_serializer_class(self) -> type[ChecklistSerializer]:
        return ChecklistWithHistorySerializer if self.detail else ChecklistSerializer

    def perform_create(
        self, school_class: int, window: int, student: int, answers: Answers, version: int, **optional: Any
    ) -> int:
        """Save and score a student's checklist

        A student has one for each class and window, and a correction keeps its history. A flag opens a
        case. If someone has saved other answers since `version`, nothing changes and the answer is 409.
        """
        taught, opened = scope.class_in_window(self.user, school_class, window)
        get_object_or_404(scope.students_in(taught), pk=student)
        answers, keep = answers.with_impact(optional.get("impact")), "impact" not in optional
        return save_class_row(self.user, taught, opened, student, answers, version, keep_impact=keep).pk
