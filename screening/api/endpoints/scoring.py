from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_serializer
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from rules import store
from rules.items import ALL_ITEMS, ITEMS, YES_MEANS, Domain, items_in
from rules.models import StoredRuleSet
from screening.access import scope
from screening.api.answers import ResultSerializer, SentAnswersField, read_answers, result
from screening.api.errors import MOST_FIELD_ERRORS
from screening.api.fields import Id, Input
from screening.api.viewsets import ApiViewSet
from screening.models.answers import Answers
from screening.web.access import bodies

MOST_CHECKLISTS = 50_000
# Each checklist and its answers, with some to spare.
_MOST_VALUES = MOST_CHECKLISTS * (len(ITEMS) + 2)
_TOO_MANY = f"Send at most {MOST_CHECKLISTS:,} checklists in one call."


class ItemSerializer(serializers.Serializer):
    key = serializers.CharField()
    domain = serializers.ChoiceField([domain.value for domain in Domain])
    label = serializers.CharField()  # type: ignore[assignment]
    wording = serializers.CharField()
    example = serializers.CharField()


@extend_schema_serializer(many=False)
class ItemListSerializer(serializers.Serializer):
    yes_means = serializers.CharField()
    results = ItemSerializer(many=True)


@extend_schema(tags=["Scoring"], filters=False)
class ItemViewSet(ApiViewSet):
    serializer_class = ItemListSerializer
    read_roles = []
    is_list = False

    def list(self, request: Request) -> Response:
        """List the 13 items"""
        return Response(ItemListSerializer({"yes_means": YES_MEANS, "results": ITEMS}).data)


class ScoreSerializer(serializers.Serializer):
    result = ResultSerializer(allow_null=True, help_text="Null unless all 13 items are answered.")
    unanswered = serializers.ListField(child=serializers.CharField(), help_text="Keys of items.")


class ScoresSerializer(serializers.Serializer):
    results = ScoreSerializer(many=True, help_text="In the order of the request.")


class ChosenRules(Input):
    rule_set = Id(required=False, help_text="An admin can try any version. The active one if not given.")


class OneToScore(ChosenRules):
    answers = SentAnswersField()


class Batch(serializers.ListField):
    """Gives up at once on a list that is too long, and early on one that is full of errors."""

    def run_child_validation(self, data: list[Any]) -> list[Answers]:
        if len(data) > MOST_CHECKLISTS:
            raise serializers.ValidationError(_TOO_MANY)
        read, errors = [], {}
        for index, each in enumerate(data):
            try:
                read.append(read_answers(each))
            except serializers.ValidationError as error:
                errors[str(index)] = error.detail
                if len(errors) == MOST_FIELD_ERRORS:
                    break
        if errors:
            raise serializers.ValidationError(errors)
        return read


class ManyToScore(ChosenRules):
    checklists = Batch(child=SentAnswersField(), max_length=MOST_CHECKLISTS)


@extend_schema(tags=["Scoring"])
class ScoreViewSet(ApiViewSet):
    input_classes = {"create": OneToScore, "score_batch": ManyToScore}
    only_reads = True

    def check_reach(self) -> None:
        super().check_reach()
        # Otherwise a teacher could get a hidden result by sending the same answers here.
        if not self.user.is_admin and scope.schools_hiding_results(self.user):
            raise Http404

    def scores(self, checklists: list[Answers], chosen: int | None) -> list[dict[str, Any]]:
        version = store.active_version()
        if chosen not in (None, version):
            if not self.user.is_admin:
                raise Http404
            version = get_object_or_404(StoredRuleSet.objects.only("pk"), pk=chosen).pk
        rule_set = store.load(version)

        def score(answers: Answers) -> dict[str, Any]:
            if answers.answered != ALL_ITEMS:
                return {"result": None, "unanswered": [item.key for item in items_in(~answers.answered)]}
            return {"result": result(answers.yes, *rule_set.score(answers.yes), version), "unanswered": []}

        return [score(answers) for answers in checklists]

    @extend_schema(responses={200: ScoreSerializer})
    def create(self, request: Request) -> Response:
        """Score one checklist

        Nothing is stored. Not for a teacher whose school keeps results from teachers.
        """
        sent = self.validated_input()
        return Response(self.scores([sent["answers"]], sent.get("rule_set"))[0])

    @extend_schema(responses=ScoresSerializer)
    @action(
        ["POST"],
        detail=False,
        url_path="batch",
        most_bytes=bodies.API.largest,
        most_values=_MOST_VALUES,
        too_many_values=_TOO_MANY,
    )
    def score_batch(self, request: Request) -> Response:
        """Score many checklists

        Up to 50,000, all by one rule set. Nothing is stored. An error names its place in the list, from 0.
        """
        sent = self.validated_input()
        return Response({"results": self.scores(sent["checklists"], sent.get("rule_set"))})
