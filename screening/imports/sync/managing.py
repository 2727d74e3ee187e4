"""Setting the sync up, starting and stopping its runs, pausing it and removing it."""

import datetime as dt
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from screening.audit import log
from screening.imports.sync import credentials, holding
from screening.imports.sync.transport import IN_DEMO
from screening.jobs import running
from screening.models.accounts import User
from screening.models.jobs import UNFINISHED, Job
from screening.models.schools import School
from screening.models.sync import SyncImport, SyncRun, SyncService
from screening.refusal import Refused

NIGHT_HOUR = 2
RUNS_KEPT = 14
NEEDS_SECRET = "Enter the client secret. A stored one is never sent to a new address."
_ADDRESSES = ("address", "token_address")
# Other values here may mean other schools, so the next run is previewed again.
_WHOSE_ROSTER = (*_ADDRESSES, "client_id", "version")


def save_settings(by: User, secret: str, **values: Any) -> None:
    """A blank `secret` keeps the stored one. A preview is then fetched, which tries the settings."""
    if settings.DEMO:
        raise Refused(IN_DEMO)
    for name in _ADDRESSES:
        credentials.check_address(values[name])
    _check_secret(SyncService.objects.first() or SyncService(), secret, values)
    stop(by)
    with transaction.atomic():
        service, is_new = SyncService.objects.select_for_update().get_or_create(pk=1)
        _check_secret(service, secret, values)
        if any(getattr(service, name) != values[name] for name in _WHOSE_ROSTER):
            service.is_agreed = service.is_paused = False
        for name, value in values.items():
            setattr(service, name, value)
        if secret:
            service.encrypted_secret = credentials.encrypt(secret)
        service.save()
        log_sync(by, log.Kind.SYNC_SET_UP if is_new else log.Kind.SYNC_CHANGED, service)
        start(by, is_preview=True)


def _check_secret(service: SyncService, secret: str, values: dict[str, Any]) -> None:
    if not secret and any(getattr(service, name) != values[name] for name in _ADDRESSES):
        raise Refused(NEEDS_SECRET)


@transaction.atomic
def start(by: User | None, is_preview: bool = False) -> SyncRun:
    service = _locked_service()
    if job_under_way():
        raise Refused("A run is already under way.")
    holding.release()
    run = service.runs.create(by=by, is_preview=is_preview or not service.is_agreed)
    service.runs.filter(
        pk__in=list(service.runs.order_by("-pk").values_list("pk", flat=True)[RUNS_KEPT:])
    ).delete()
    log_sync(by, log.Kind.SYNC_STARTED, service)
    running.start(run)
    return run


@transaction.atomic
def start_if_due() -> None:
    """Once for each night. A night that the server slept through is made up when it wakes."""
    service = SyncService.objects.select_for_update().filter(is_agreed=True, is_paused=False).first()
    if service and (night := tonight(service)) > (service.last_night or dt.date.min) and not job_under_way():
        SyncService.objects.update(last_night=night)
        start(None)


def stop(by: User) -> None:
    """Call it outside a transaction: it waits for a run that is saving, and that needs the service's row."""
    if job := job_under_way():
        running.stop(job)
        if job.error == running.STOPPED and (service := SyncService.objects.first()):
            log_sync(by, log.Kind.SYNC_STOPPED, service)


def set_paused(by: User, is_paused: bool) -> None:
    if is_paused and SyncRun.objects.filter(UNFINISHED, by=None).exists():
        stop(by)
    with transaction.atomic():
        service = _locked_service()
        if service.is_paused != is_paused:
            SyncService.objects.update(is_paused=is_paused, last_night=tonight(service))
            log_sync(by, log.Kind.SYNC_PAUSED if is_paused else log.Kind.SYNC_RESUMED, service)


def remove(by: User) -> None:
    """Students, classes and staff stay."""
    stop(by)
    with transaction.atomic():
        service = _locked_service()
        holding.release()
        log_sync(by, log.Kind.SYNC_REMOVED, service)
        service.delete()


def job_under_way() -> Job | None:
    return SyncRun.objects.filter(UNFINISHED).first() or SyncImport.objects.filter(UNFINISHED).first()


def run_needing_admin(service: SyncService) -> SyncRun | None:
    """The latest run to reach an end by itself, if it failed or had doubts."""
    run = service.runs.exclude(UNFINISHED).exclude(error=running.STOPPED).order_by("pk").last()
    return run if run and (run.error or run.doubts) else None


def zone_of(service: SyncService) -> ZoneInfo:
    """That of the first school that the service lists."""
    schools = School.objects.order_by("pk")
    return (schools.filter(roster_id__in=service.school_ids).first() or schools.first() or School()).zone


def tonight(service: SyncService) -> dt.date:
    """The date of the latest night whose hour has come."""
    return (timezone.now().astimezone(zone_of(service)) - dt.timedelta(hours=NIGHT_HOUR)).date()


def log_sync(by: User | None, kind: log.Kind, service: SyncService) -> None:
    log.record(by, log.Action.CHANGED, kind, host=service.host)


def _locked_service() -> SyncService:
    if service := SyncService.objects.select_for_update().first():
        return service
    raise Refused("No sync is set up.")
