import json
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from rules import store
from rules.models import StoredRuleSet
from screening.api import retries
from screening.api.fields import Id, Input
from screening.api.filters import ListFilters, StrictFilter
from screening.api.viewsets import CreateMixin
from screening.models.accounts import Role
from screening.models.training import TrainingRun
from screening.training import activation, rule_files, runs
from screening.training.advice import current_advice


class WaitSerializer(serializers.Serializer):
    flagged = serializers.IntegerField()
    unflagged = serializers.IntegerField(help_text="Each window's random sample gives these.")


class AdviceSerializer(serializers.Serializer):
    action = serializers.CharField(help_text="`activate`, `keep` or `wait`.")
    headline = serializers.CharField()
    effect = serializers.CharField(allow_blank=True)
    reason = serializers.CharField()
    students = serializers.IntegerField(allow_null=True, help_text="How many the two changes are among.")
    found_change = serializers.IntegerField(allow_null=True, help_text="More children found: an estimate.")
    cases_change = serializers.IntegerField(allow_null=True, help_text="More cases to work, rounded to 10.")
    wait = WaitSerializer(allow_null=True, help_text="About how many more outcomes, if the action is `wait`.")


def _advice_field() -> AdviceSerializer:
    return AdviceSerializer(
        allow_null=True,
        help_text="Whether to activate the rule set. Null if there is no advice that still holds: the set is "
        "active, it was compared with one that no longer is, or many outcomes have been recorded since.",
    )


class TrainingRunSerializer(serializers.ModelSerializer):
    class Meta:
        model = TrainingRun
        fields = [
            *("id", "state", "percent", "step", "error", "rule_set", "min_specificity"),
            *("started_by", "scheduled", "created_at", "finished_at"),
        ]


class TrainingRunWithAdviceSerializer(TrainingRunSerializer):
    advice = _advice_field()

    class Meta(TrainingRunSerializer.Meta):
        fields = [*TrainingRunSerializer.Meta.fields, "advice"]


class NewTrainingRun(Input):
    min_specificity = serializers.FloatField(
        min_value=0, max_value=1, required=False, help_text="The installation's own figure if not given."
    )


class RunFilters(ListFilters):
    state = StrictFilter(serializers.ChoiceField(TrainingRun.State.choices))


@extend_schema(tags=["Training runs"])
class TrainingRunViewSet(ListModelMixin, CreateMixin):
    queryset = TrainingRun.objects.all()
    serializer_class = TrainingRunSerializer
    filterset_class = RunFilters
    input_classes = {"create": NewTrainingRun}
    read_roles = [Role.ADMIN]
    create_status = 202

    def perform_create(self, min_specificity: float | None = None) -> int:
        """Retrain

        Gives the run that is under way, if there is one. Read the run until its state is `done` or
        `failed`. It never activates the rule set that it makes.
        """
        return runs.retrain(self.user, min_specificity).pk

    @extend_schema(responses=TrainingRunWithAdviceSerializer)
    def retrieve(self, request: Request, id: int) -> Response:
        """Read a training run and its advice"""
        run = self.record
        run.advice = run.rule_set and current_advice(run.rule_set, store.active_version())
        return Response(TrainingRunWithAdviceSerializer(run).data)


class RuleSetSerializer(serializers.ModelSerializer):
    is_active = serializers.BooleanField(help_text="Whether it scores new checklists.")

    class Meta:
        model = StoredRuleSet
        fields = ["version", "origin", "is_active", "created_at", "compared_with"]


class RuleSerializer(serializers.Serializer):
    id = serializers.CharField()
    origin = serializers.CharField(help_text="`learned`, `starter` or `floor`.")
    sentence = serializers.CharField()


class RuleSetWithReportSerializer(RuleSetSerializer):
    rules = RuleSerializer(many=True)
    advice = _advice_field()
    report = serializers.DictField(
        help_text="What the Rules pages show. Empty for the starter rules. A figure about fewer than 10 "
        "children is null. Its `verdict` and `advice` are those of the day it was made. An imported set is "
        "measured again at each reading, against `compared_with`."
    )

    class Meta(RuleSetSerializer.Meta):
        fields = [*RuleSetSerializer.Meta.fields, "rules", "advice", "report"]


class RuleFile(Input):
    """A rule file, as the Rules pages export it and `fit_rules` writes it."""

    format = serializers.CharField()
    version = serializers.IntegerField(help_text="Of the file format.")
    rules = serializers.ListField(child=serializers.DictField())

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"examined": rule_files.examine(json.dumps(attrs).encode())}


class RuleSetFilters(ListFilters):
    origin = StrictFilter(serializers.ChoiceField(StoredRuleSet.Origin.choices))
    is_active = StrictFilter(serializers.BooleanField())


class Replacing(Input):
    replacing = Id(required=False, help_text="The version that you expect to be active. Another gives 409.")


@extend_schema(tags=["Rule sets"])
class RuleSetViewSet(ListModelMixin, CreateMixin):
    queryset = StoredRuleSet.objects.none()
    serializer_class = RuleSetSerializer
    filterset_class = RuleSetFilters
    input_classes = {"create": RuleFile, "activate": Replacing}
    read_roles = [Role.ADMIN]

    def get_queryset(self) -> QuerySet[StoredRuleSet]:
        is_active = ExpressionWrapper(Q(version=store.active_version()), BooleanField())
        rule_sets = StoredRuleSet.objects.annotate(is_active=is_active)
        return rule_sets.defer("document", "report") if self.is_list else rule_sets

    def perform_create(self, examined: rule_files.Examined) -> int:
        """Import a rule file

        It becomes a new version that is not active. A malformed or unsafe file is refused.
        """
        return rule_files.keep(self.user, examined).pk

    @extend_schema(responses=RuleSetWithReportSerializer)
    def retrieve(self, request: Request, id: int) -> Response:
        """Read a rule set and its evaluation"""
        stored: Any = rule_files.measured_now(self.record)
        stored.rules, stored.advice = store.load(id).rules, current_advice(stored, store.active_version())
        return Response(RuleSetWithReportSerializer(stored).data)

    @extend_schema(responses=RuleFile)
    @action(detail=True, url_path="export")
    def export_rule_set(self, request: Request, id: int) -> Response:
        """Export a rule file"""
        return Response(json.loads(rule_files.export_rules(self.user, self.record)))

    # A receipt would hold SQLite's write lock all through the tally. `replacing` makes a retry safe.
    @extend_schema(parameters=[OpenApiParameter(retries.HEADER, location="header", exclude=True)])
    @action(["POST"], detail=True)
    def activate(self, request: Request, id: int) -> Response:
        """Activate a rule set

        One that is unsafe, or clearly worse than the active one, is refused. Activating the active one
        does nothing.
        """
        activation.activate(self.user, self.record, self.validated_input().get("replacing"))
        return self.response_with(id)
