"""The work of a run: fetch, plan, and either apply or wait for an admin."""

from dataclasses import replace
from functools import partial
from typing import Any

from screening.audit import log
from screening.imports.remembering import RememberingAccount, roster_schools
from screening.imports.rosters import jobs, wording
from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.planning.plan import Plan
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.roster import Coverage
from screening.imports.rosters.reading.sources import Files, open_source
from screening.imports.sync import doubts, holding
from screening.imports.sync.fetching import fetch_files
from screening.imports.sync.managing import log_sync, tonight
from screening.jobs.running import Claim
from screening.models.sync import SyncImport, SyncRun, SyncService
from screening.refusal import Refused
from spreadsheets import Account, TableError

KEPT_OPTIONS = ("school", "coverage")


def perform(run: SyncRun, claim: Claim) -> None:
    service = run.service
    try:
        if run.by and not (run.by.is_active and run.by.is_admin):
            raise Refused("Whoever started this run was no longer an admin when its turn came.")
        files = fetch_files(service, claim.progress)
    except Refused:
        log_sync(run.by, log.Kind.SYNC_FAILED, service)
        raise
    claim.progress(0.7, "Comparing with the students already here")
    may_apply = service.is_agreed and not run.is_preview
    try:
        importing, plan = planned(files, service)
        found = doubts.doubts_about(plan, service)
    except TableError:
        # Its message may quote a cell.
        found = [doubts.UNREADABLE]
    claim.progress(0.85, "Saving the changes, all at once" if may_apply and not found else "Finishing")
    with claim.finishing() as fields:
        if may_apply and not found:
            plan = finish(importing.apply(run.by, lambda fresh: not doubts.doubts_about(fresh, service)))
            if plan.applied:
                fields |= _note_applied(plan, service)
                log_sync(run.by, log.Kind.SYNC_APPLIED, service)
                return
            found = doubts.doubts_about(plan, service)
        fields["doubts"] = found
        log_sync(run.by, log.Kind.SYNC_WAITING, service)
        if run.by:
            holding.hold(run, run.by, files)


def planned(files: Files, service: SyncService) -> tuple[RosterImport, Plan]:
    """With all that admins have answered before."""
    school, coverage = (service.options.get(name) for name in KEPT_OPTIONS)
    source, _ = RememberingAccount.opening(
        lambda account: open_source(files, account=account), {}, partial(roster_schools, given=school or "")
    )
    importing = RosterImport.as_of_today(
        source, Replies(), school=school or "", coverage=Coverage(coverage) if coverage else None
    )
    plan = finish(importing.preview())
    if (replies := doubts.recalled_replies(plan, service)).chosen:
        importing = replace(importing, replies=replies)
        plan = finish(importing.preview())
    return importing, plan


def apply_previewed(job: SyncImport, claim: Claim) -> None:
    """What the admin chose and answered holds for the nights that follow."""
    if not job.by.is_admin:
        raise Refused(jobs.NO_LONGER_ALLOWED)
    if not (kept := holding.held_for(job.by)):
        raise Refused(holding.GONE)
    run, _ = kept
    with jobs.reading(job, claim) as previewed:
        choices = dict(previewed.choices)
        source = open_source(previewed.files, account=Account(choices.pop("answers", {})))
        importing = RosterImport.as_of_today(source, **choices)
    with claim.finishing() as fields:
        plan = finish(importing.apply(job.by, lambda plan: plan.fingerprint == previewed.fingerprint))
        if not plan.applied:
            raise Refused("The school's records changed after your preview. Look at it again.")
        options = {name: str(choices[name]) for name in KEPT_OPTIONS if choices.get(name)}
        outcome = _note_applied(plan, run.service, is_agreed=True, options=options)
        SyncRun.objects.filter(pk=run.pk).update(doubts=[], **outcome)
        fields["result"] = outcome["result"]
        log_sync(job.by, log.Kind.SYNC_AGREED, run.service)
        holding.release()


def _note_applied(plan: Plan, service: SyncService, **settled: Any) -> dict[str, Any]:
    """Makes this the run that the next is compared with. Gives the fields for its row."""
    service.school_ids = sorted(plan.roster.school_ids.values())
    SyncService.objects.update(
        school_ids=service.school_ids,
        rows_left_out=len(plan.problems),
        matches=doubts.match_digests(plan),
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
