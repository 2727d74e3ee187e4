"""Training runs: asking for one, doing it, and the schedule. A run never activates what it makes."""

from datetime import datetime, timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from rules import store
from rules.models import StoredRuleSet
from screening.access.address import site_address
from screening.access.reach import staff_can_reach
from screening.audit import log
from screening.jobs import running
from screening.mail.outbox import queue_mail
from screening.models.accounts import User
from screening.models.jobs import UNFINISHED
from screening.models.training import TrainingRun, TrainingSettings
from screening.refusal import Refused
from screening.training.cluster_findings import assessed_children, publish_findings
from screening.training.current_students import count_students
from screening.training.level_changes import level_changes
from screening.training.tally import current_tally


def retrain(admin: User | None, min_specificity: float | None = None) -> TrainingRun:
    """Ask the worker for a run, or give the one that is under way."""
    run = _waiting_run(admin, min_specificity)
    running.start(run)
    return run


def retrain_here(
    admin: User | None = None,
    min_specificity: float | None = None,
    on_progress: running.Progress | None = None,
) -> TrainingRun:
    """Do a run in this process, and give it finished. Its `rule_set` is the new version."""
    running.recover(TrainingRun)
    run = _waiting_run(admin, min_specificity)
    running.run_here(run, on_progress)
    if run.rule_set_id is None:
        raise Refused(run.error or "A training run is already under way. Try again in a minute.")
    return run


def retrain_if_due() -> None:
    with store.locked():
        due = next_scheduled()
        if due and due <= timezone.now():
            running.start(_waiting_run(None, None, scheduled=True))


def next_scheduled() -> datetime | None:
    """Counted from the latest run of any kind. One that failed is tried again after a day."""
    every_days = TrainingSettings.current().every_days
    if not every_days:
        return None
    latest = TrainingRun.objects.order_by("pk").last()
    if latest is None:
        return timezone.now()
    return latest.created_at + timedelta(days=1 if latest.error else every_days)


@transaction.atomic
def change_settings(admin: User, **fields: float) -> None:
    TrainingSettings.objects.update_or_create(pk=1, defaults=fields)
    log.record(admin, log.Action.CHANGED, log.Kind.TRAINING_SETTINGS)


def perform(run: TrainingRun, claim: running.Claim) -> None:
    from rules.training import DEFAULT_MIN_SPECIFICITY, train  # NumPy stays out of web start-up.

    claim.progress(0.05, "Counting checklists and outcomes")
    active_version = store.active_version()
    active = store.load(active_version)
    made_for = StoredRuleSet.objects.values_list("report__min_specificity", flat=True).get(pk=active_version)
    students = count_students()
    training = train(
        current_tally(),
        min_specificity=run.min_specificity,
        active=active,
        active_min_specificity=DEFAULT_MIN_SPECIFICITY if made_for is None else made_for,
        students=students.by_pattern,
        progress=lambda share, step: claim.progress(0.25 + 0.65 * share, step) if share < 1 else None,
    )
    claim.progress(0.9, "Counting what assessments found")
    report = {**training.report, "level_changes": level_changes(training.rule_set, active, students)}
    assessed = assessed_children()
    with claim.finishing() as fields:
        report["findings"] = publish_findings(training, assessed)
        stored = fields["rule_set"] = store.add(
            training.rule_set, StoredRuleSet.Origin.TRAINED, report=report, compared_with_id=active_version
        )
        if run.scheduled:
            _tell_admins(stored)


def _waiting_run(admin: User | None, min_specificity: float | None, scheduled: bool = False) -> TrainingRun:
    if min_specificity is not None and not 0 <= min_specificity <= 1:
        raise Refused("The least specificity must be from 0 to 1, such as 0.9.")
    with store.locked():
        if run := TrainingRun.objects.filter(UNFINISHED).first():
            if min_specificity not in (None, run.min_specificity):
                raise Refused("A run with another limit on false flags is under way. Wait for it to finish.")
            return run
        if min_specificity is None:
            min_specificity = TrainingSettings.current().min_specificity
        log.record(admin, log.Action.CHANGED, log.Kind.TRAINING_RUN)
        return TrainingRun.objects.create(
            started_by=admin, min_specificity=min_specificity, scheduled=scheduled
        )


def _tell_admins(stored: StoredRuleSet) -> None:
    body = (
        f"Scheduled training has made version {stored.version} of the rules.\n\n"
        f"Advice: {stored.report['advice']['headline']}.\n\n"
        "Nothing changes until an admin reads and activates it.\n"
    )
    if staff_can_reach():
        body += f"\n{site_address()}{reverse('training:version', args=[stored.version])}\n"
    for email in User.objects.filter(is_admin=True, is_active=True).values_list("email", flat=True):
        queue_mail(email, "New rules are ready to read", body)
