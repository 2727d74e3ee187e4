"""Starting a comparison, and doing it in a worker."""

from contextlib import suppress

from django.db import IntegrityError, transaction

from screening.jobs import running
from screening.models.comparison import ComparisonRun
from screening.models.training import TrainingSettings
from screening.training.tally import current_tally


def start_comparison() -> None:
    """Does nothing if one is already under way."""
    with suppress(IntegrityError), transaction.atomic():
        running.start(ComparisonRun.objects.create())


def perform(run: ComparisonRun, claim: running.Claim) -> None:
    claim.progress(0, "Counting the checklists")
    # scikit-learn stays out of web start-up.
    from rules.comparison.tallies import compare_on_tally

    report = compare_on_tally(current_tally(), TrainingSettings.current().min_specificity, claim.progress)
    with claim.finishing() as fields:
        fields["report"] = report
        # Two reports side by side could give away the few children who were added between them.
        ComparisonRun.objects.filter(pk__lt=run.pk).delete()
