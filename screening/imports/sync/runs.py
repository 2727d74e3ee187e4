"""The work of a run: fetch, plan, and either apply or wait for an admin."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from django.utils import timezone

from screening.audit import log
from screening.imports.remembering import RememberingAccount, roster_schools
from screening.imports.rosters import jobs, wording
from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.planning.plan import Plan
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.roster import Coverage
from screening.imports.rosters.reading.sources import Files, open_source
from screening.imports.sync import answers, holding
from screening.imports.sync.doubts import doubts_about
from screening.imports.sync.fetching import fetch_files
from screening.imports.sync.managing import log_sync, tonight
from screening.jobs.running import Claim
from screening.models.schools import School
from screening.models.sync import SyncImport, SyncRun, SyncService
from screening.refusal import Refused
from spreadsheets import TableError

KEPT_OPTIONS = ("school", "coverage")
UNREADABLE = "What the service sent cannot be read as a roster. The preview says why."
KEPT_CHANGING = "Someone kept changing the roster here while the run was being saved."


def perform(run: SyncRun, claim: Claim) -> None:
    service = run.service
    try:
        if run.by and not (run.by.is_active and run.by.is_admin):
            raise Refused("Whoever started this run was no longer an admin when its turn came.")
        files = fetch_files(service, claim.progress, list(School.objects.filter(stores_addresses=True)))
    except Refused:
        log_sync(run.by, log.Kind.SYNC_FAILED, service)
        raise
    claim.progress(0.7, "Reading the roster")

    @contextmanager
    def finishing(plan: Plan) -> Iterator[None]:
        with claim.finishing() as fields:
            yield
            fields |= _note_applied(plan, service)
            log_sync(run.by, log.Kind.SYNC_APPLIED, service)

    try:
        importing, plan = _planned(files, service, claim)
        if service.is_agreed and not run.is_preview:
            claim.progress(0.9, "Finishing")
            saving = importing.save(plan, run.by, lambda each: not doubts_about(each, service), finishing)
            if (plan := finish(saving)).applied:
                return
            doubts = doubts_about(plan, service) or [KEPT_CHANGING]
        else:
            doubts = doubts_about(plan, service)
    except TableError:
        # Its message may quote a cell.
        doubts = [UNREADABLE]
    with claim.finishing() as fields:
        fields["doubts"] = doubts
        log_sync(run.by, log.Kind.SYNC_WAITING, service)
        if run.by:
            holding.hold(run, run.by, files)


def _planned(files: Files, service: SyncService, claim: Claim) -> tuple[RosterImport, Plan]:
    """With all that admins have answered before."""
    school, coverage = (service.options.get(name, "") for name in KEPT_OPTIONS)
    source, _ = RememberingAccount.opening(
        lambda account: open_source(files, account=account), {}, partial(roster_schools, given=school)
    )
    importing = RosterImport.as_of_today(
        source, Replies(), school=school, coverage=Coverage(coverage) if coverage else None
    )

    def plan_with(replies: Replies) -> Plan:
        nonlocal importing
        importing = replace(importing, replies=replies)
        return finish(importing.preview(), lambda step: claim.progress(0.7 + 0.3 * step.share, step.doing))

    plan = answers.with_earlier_answers(plan_with(Replies()), service, plan_with)
    return importing, plan


def apply_previewed(job: SyncImport, claim: Claim) -> None:
    """What the admin chose and answered holds for the nights that follow."""
    if not job.by.is_admin:
        raise Refused(jobs.NO_LONGER_ALLOWED)
    if not (kept := holding.held_for(job.by)):
        raise Refused(holding.GONE)
    run, _ = kept
    with jobs.reading(job, claim) as previewed:
        importing = RosterImport.as_previewed(previewed)
        plan = finish(importing.preview())
    options = {name: str(previewed.choices[name]) for name in KEPT_OPTIONS if previewed.choices.get(name)}

    @contextmanager
    def finishing(plan: Plan) -> Iterator[None]:
        with claim.finishing():
            yield
            outcome = _note_applied(plan, run.service, is_agreed=True, options=options)
            SyncRun.objects.filter(pk=run.pk).update(doubts=[], finished_at=timezone.now(), **outcome)
            log_sync(job.by, log.Kind.SYNC_AGREED, run.service)
            holding.release()

    saving = importing.save(plan, job.by, lambda each: each.fingerprint == previewed.fingerprint, finishing)
    if not finish(saving).applied:
        raise Refused("The school's records changed after your preview. Look at it again.")


def _note_applied(plan: Plan, service: SyncService, **settled: Any) -> dict[str, Any]:
    """Makes this the run that the next is compared with. Gives the fields for its row."""
    service.school_ids = sorted(plan.roster.school_ids.values())
    SyncService.objects.update(
        school_ids=service.school_ids,
        rows_left_out=len(plan.problems),
        matches=answers.digests(plan),
        last_night=tonight(service),
        **settled,
    )
    result = {
        "counts": plan.counts,
        "classes": len(plan.classes),
        "new_staff": len(plan.new_staff),
        "warnings": wording.warnings(plan),
        **jobs.rows_left_out(plan.problems),
    }
    return {"applied": True, "result": result}
