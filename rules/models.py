"""Rule sets as the database keeps them. Neither kind of row changes once it is written."""

from django.db import models
from django.utils import timezone

# Earlier reports said "need" for ADHD, as if a child without ADHD needed nothing.
_REWORDED = {
    "a confirmed need": "confirmed ADHD",
    "with no confirmed need": "without ADHD",
    "confirm a need": "confirm ADHD",
}


def _reworded(sentence: str) -> str:
    for old, new in _REWORDED.items():
        sentence = sentence.replace(old, new)
    return sentence


class StoredRuleSet(models.Model):
    class Origin(models.TextChoices):
        STARTER = "starter", "Starter rules"
        TRAINED = "trained", "Trained"
        IMPORTED = "imported", "Imported"

    version = models.PositiveIntegerField(primary_key=True)
    origin = models.CharField(max_length=10, choices=Origin)
    document = models.JSONField()
    # What was measured when the set was made: rules.training.Report, or for an imported set part of one.
    report = models.JSONField(default=dict)
    compared_with = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    @property
    def verdict(self) -> str:
        return _reworded(self.report.get("verdict", ""))

    @property
    def notes(self) -> list[str]:
        return [_reworded(each) for each in self.report.get("notes", ())]

    @property
    def is_trained(self) -> bool:
        return self.origin == self.Origin.TRAINED

    @property
    def is_imported(self) -> bool:
        return self.origin == self.Origin.IMPORTED


class Activation(models.Model):
    """The latest activation names the rule set that scores new checklists."""

    rule_set = models.ForeignKey(StoredRuleSet, models.PROTECT, related_name="activations")
    # A name and not a link, because this app knows nothing of staff.
    by = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=timezone.now)
