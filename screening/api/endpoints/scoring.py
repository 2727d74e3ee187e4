from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from rules import store
from rules.items import ALL_ITEMS, ITEMS, YES_MEANS, Domain, items_in
from rules.models import StoredRuleSet
from screening.api import reach
from screening.api.answers import AnswersField, ResultSerializer, read_answers, result
from screening.api.endpoint import ANY_TOKEN, EVERY_ROLE, Endpoint, reading
from screening.api.errors import MOST_FIELD_ERRORS
from screening.api.fields import Id, Input
from screening.models.answers import Answers

MOST_CHECKLISTS = 50_000


class ItemSerializer(serializers.Serializer):
    key = serializers.CharField()
    domain = serializers.ChoiceField([domain.value for domain in Domain])
    label = serializers.CharField()  # type: ignore[assignment]
    wording = serializers.CharField()
    example = serializers.CharField()


class ItemListSerializer(serializers.Serializer):
    yes_means = serializers.CharField()
    results = ItemSerializer(many=True)


class Items(Endpoint):
    topic = "Scoring"
    shows = ItemListSerializer

    @reading(ANY_TOKEN)
    def get(self) -> Any:
        """List the 13 items"""
        return self.shows({"yes_means": YES_MEANS, "results": ITEMS}).data


class ScoreSerializer(serializers.Serializer):
    result = ResultSerializer(allow_null=True, help_text="Null unless all 13 items are answered.")
    unanswered = serializers.ListField(child=serializers.CharField(), help_text="Keys of items.")


class ScoresSerializer(serializers.Serializer):
    results = ScoreSerializer(many=True, help_text="In the order of the request.")


class ChosenRules(Input):
    rule_set = Id(required=False, help_text="An admin can try any version. The active one if not given.")


class OneToScore(ChosenRules):
    answers = AnswersField()


class Batch(serializers.ListField):
    """Gives up at once on a list that is too long, and early on one that is full of errors."""

    def run_child_validation(self, data: list[Any]) -> list[Answers]:
        if len(data) > MOST_CHECKLISTS:
            raise serializers.ValidationError(f"Send at most {MOST_CHECKLISTS:,} checklists in one call.")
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
    checklists = Batch(child=AnswersField(), max_length=MOST_CHECKLISTS)


class Scoring(Endpoint):
    topic = "Scoring"

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Otherwise a teacher could get a hidden result by sending the same answers here.
        if not self.user.is_admin and reach.schools_hiding_results(self.user):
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


class ScoreOne(Scoring):
    shows = ScoreSerializer

    @reading(EVERY_ROLE, OneToScore)
    def post(self, answers: Answers, rule_set: int | None = None) -> Any:
        """Score one checklist

        Nothing is stored. Not for a teacher whose school keeps results from teachers.
        """
        return self.scores([answers], rule_set)[0]


class ScoreMany(Scoring):
    shows = ScoresSerializer
    most_bytes = 32 * 2**20

    @reading(EVERY_ROLE, ManyToScore)
    def post(self, checklists: list[Answers], rule_set: int | None = None) -> Any:
        """Score many checklists

        Up to 50,000, all by one rule set. Nothing is stored. An error names its place in the list, from 0.
        """
        return {"results": self.scores(checklists, rule_set)}
