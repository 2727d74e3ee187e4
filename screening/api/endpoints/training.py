import json
from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from rest_framework import serializers

from rules import store
from rules.models import StoredRuleSet
from screening.api.endpoint import ADMIN, Endpoint, changing, listing, reading
from screening.api.fields import Id, Input
from screening.api.paging import Filters
from screening.models.training import TrainingRun
from screening.training import activation, rule_files, runs


class TrainingRunSerializer(serializers.ModelSerializer):
    class Meta:
        model = TrainingRun
        fields = [
            *("id", "state", "percent", "step", "error", "rule_set", "min_specificity"),
            *("started_by", "scheduled", "created_at", "finished_at"),
        ]


class NewTrainingRun(Input):
    min_specificity = serializers.FloatField(
        min_value=0, max_value=1, required=False, help_text="The installation's own figure if not given."
    )


class RunFilters(Filters):
    state = serializers.ChoiceField(TrainingRun.State.choices)


class Runs(Endpoint):
    topic = "Training runs"
    shows = TrainingRunSerializer

    def records(self) -> QuerySet[TrainingRun]:
        return TrainingRun.objects.all()


class RunList(Runs):
    @listing(ADMIN, RunFilters)
    def get(self) -> QuerySet[TrainingRun]:
        """List training runs"""
        return self.records()

    @changing(ADMIN, NewTrainingRun, status=202)
    def post(self, min_specificity: float | None = None) -> int:
        """Retrain

        Gives the run that is under way, if there is one. Read the run until its state is `done` or
        `failed`. It never activates the rule set that it makes.
        """
        return runs.retrain(self.user, min_specificity).pk


class OneRun(Runs):
    @reading(ADMIN)
    def get(self) -> TrainingRun:
        """Read a training run"""
        return self.record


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
    report = serializers.DictField(
        help_text="What the Rules pages show. Empty for the starter rules. A figure about fewer than 10 "
        "children is null. An imported set is measured again at each reading, against `compared_with`."
    )

    class Meta(RuleSetSerializer.Meta):
        fields = [*RuleSetSerializer.Meta.fields, "rules", "report"]


class RuleFile(Input):
    """A rule file, as the Rules pages export it and `fit_rules` writes it."""

    format = serializers.CharField()
    version = serializers.IntegerField(help_text="Of the file format.")
    rules = serializers.ListField(child=serializers.DictField())

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return {"examined": rule_files.examine(json.dumps(attrs).encode())}


class RuleSetFilters(Filters):
    origin = serializers.ChoiceField(StoredRuleSet.Origin.choices)
    is_active = serializers.BooleanField()


class Replacing(Input):
    replacing = Id(required=False, help_text="The version that you expect to be active. Another gives 409.")


class RuleSets(Endpoint):
    topic = "Rule sets"

    def records(self) -> QuerySet[StoredRuleSet]:
        is_active = ExpressionWrapper(Q(version=store.active_version()), BooleanField())
        return StoredRuleSet.objects.annotate(is_active=is_active)


class RuleSetList(RuleSets):
    shows = RuleSetSerializer

    @listing(ADMIN, RuleSetFilters)
    def get(self) -> QuerySet[StoredRuleSet]:
        """List rule sets"""
        return self.records().defer("document", "report")

    @changing(ADMIN, RuleFile, status=201)
    def post(self, examined: rule_files.Examined) -> int:
        """Import a rule file

        It becomes a new version that is not active. A malformed or unsafe file is refused.
        """
        return rule_files.keep(self.user, examined).pk


class OneRuleSet(RuleSets):
    shows = RuleSetWithReportSerializer

    @reading(ADMIN)
    def get(self) -> StoredRuleSet:
        """Read a rule set and its evaluation"""
        self.record.rules = store.load(self.record.version).rules
        return rule_files.measured_now(self.record)


class ExportRuleSet(RuleSets):
    shows = RuleFile

    @reading(ADMIN)
    def get(self) -> Any:
        """Export a rule file"""
        return json.loads(rule_files.export_rules(self.user, self.record))


class Activate(RuleSets):
    shows = RuleSetSerializer

    # A receipt would hold SQLite's write lock all through the tally. `replacing` makes a retry safe.
    @changing(ADMIN, Replacing, receipt=False)
    def post(self, replacing: int | None = None) -> None:
        """Activate a rule set

        One that is unsafe, or clearly worse than the active one, is refused. Activating the active one
        does nothing.
        """
        activation.activate(self.user, self.record, replacing)
