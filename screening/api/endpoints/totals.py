from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field, inline_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from screening.access import scope
from screening.api.fields import Id
from screening.api.filters import ListFilters, StrictFilter, YesNoFilter
from screening.api.viewsets import ApiViewSet
from screening.audit import log
from screening.models.accounts import Role
from screening.models.totals import FixedTotals
from screening.totals import choosing, fixing
from screening.totals.counts import PART_OF, from_stored
from screening.totals.figures import Figure, Precision
from screening.totals.summary import Summary


class FigureSerializer(serializers.Serializer):
    precision = serializers.ChoiceField([each.value for each in Precision if each is not Precision.EXACT])
    students = serializers.IntegerField(allow_null=True, help_text="Blurred and rounded. Null if withheld.")
    percent = serializers.IntegerField(allow_null=True, help_text="Of the stage that this is a part of.")


_Stages = type(
    inline_serializer("Stages", {each: FigureSerializer(required=False) for each in ("students", *PART_OF)})
)


class FiguresSerializer(serializers.Serializer):
    findings = serializers.ListField(child=serializers.CharField(), help_text="What stands out, in words.")
    all = _Stages()
    by_sex = serializers.DictField(child=_Stages())
    by_age = serializers.DictField(child=_Stages())
    by_year = serializers.DictField(child=_Stages())


def _figures(copies: Sequence[FixedTotals]) -> dict[str, Any]:
    """Written by hand, since a page holds thousands of figures and nested serializers are slow."""

    def stages(figures: dict[str, Figure]) -> dict[str, Any]:
        return {stage: figure._asdict() for stage, figure in figures.items()}

    summary = Summary([from_stored(copy.counts) for copy in copies])
    return {
        "findings": [each.sentence for each in summary.findings],
        "all": stages(summary.total),
        "by_sex": {row.key: stages(row.figures) for row in summary.by_sex},
        "by_age": {row.key: stages(row.figures) for row in summary.by_age},
        "by_year": {row.label: stages(row.figures) for row in summary.by_year},
    }


class TotalsSerializer(serializers.ModelSerializer):
    school = serializers.IntegerField(source="window.school_id")
    school_name = serializers.CharField(source="window.school.name")
    window_name = serializers.CharField(source="window.name")
    window_mode = serializers.CharField(source="window.mode")
    closes_on = serializers.DateField(source="window.closes_on")
    figures = serializers.SerializerMethodField()

    class Meta:
        model = FixedTotals
        fields = [
            "id",
            "school",
            "school_name",
            "window",
            "window_name",
            "window_mode",
            "closes_on",
            "number",
            "fixed_on",
            "reopened",
            "figures",
        ]

    @extend_schema_field(FiguresSerializer)
    def get_figures(self, copy: FixedTotals) -> dict[str, Any]:
        return _figures([copy])


class CombinedTotalsSerializer(serializers.Serializer):
    totals = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of those that are added."
    )
    figures = FiguresSerializer(allow_null=True)


class TotalsFilters(ListFilters):
    school = StrictFilter(Id(), "window__school")
    window = StrictFilter(Id())
    is_latest = YesNoFilter(lambda: Q(pk__in=fixing.latest_copies()))


@extend_schema(tags=["Totals"])
class TotalsViewSet(ListModelMixin, RetrieveModelMixin, ApiViewSet):
    """The leaders' report: a window's figures, each time that they were fixed. They never change."""

    queryset = FixedTotals.objects.none()
    serializer_class = TotalsSerializer
    filterset_class = TotalsFilters
    read_roles = change_roles = [Role.LEADER, Role.COUNSELLOR]

    def get_queryset(self) -> QuerySet[FixedTotals]:
        copies = FixedTotals.objects.filter(window__school__in=scope.schools_reported_to(self.user))
        return copies.select_related("window__school")

    def before_showing(self, records: list[Any]) -> None:
        if records:
            log.record(self.user, log.Action.VIEWED, log.Kind.REPORT)

    @extend_schema(responses=CombinedTotalsSerializer, filters=False)
    @action(["GET"], detail=False, url_path="combined")
    def combined_totals(self, request: Request) -> Response:
        """Add up the latest figures of all of your schools"""
        copies = choosing.current_copies(choosing.fixed_windows(list(scope.schools_reported_to(self.user))))
        self.before_showing(copies)
        return Response(
            {"totals": [each.pk for each in copies], "figures": _figures(copies) if copies else None}
        )

    @extend_schema(responses={201: TotalsSerializer})
    @action(["POST"], detail=True, url_path="issue")
    def issue_totals(self, request: Request, id: int) -> Response:
        """Issue these figures again, with the follow-up as it is now"""

        def issue() -> int:
            fixing.issue(self.user, [self.record])
            return fixing.latest_copies().get(window=self.record.window).pk

        return self.response_with(self.perform_once(issue), 201)
