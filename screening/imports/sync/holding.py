"""Keeping a fetched roster, encrypted, for the preview of the admin who asked for it."""

from screening.imports.rosters import sealing
from screening.imports.rosters.reading.sources import Files
from screening.jobs import held
from screening.jobs.running import Claim
from screening.models.accounts import User
from screening.models.sync import HeldRoster, SyncRun

GONE = "That preview has expired, or a newer run has replaced it. Nothing was changed. Fetch a new one."


def hold(run: SyncRun, admin: User, files: Files) -> None:
    held.keep(HeldRoster.objects.create(run=run, state=HeldRoster.State.RUNNING), sealing.seal(files, admin))


def held_for(admin: User) -> tuple[SyncRun, str] | None:
    """The run, and its files as a sealed upload."""
    roster = HeldRoster.objects.filter(run__by=admin).select_related("run__service").first()
    return (roster.run, sealed) if roster and (sealed := held.fetch(roster)) else None


def release() -> None:
    for roster in HeldRoster.objects.all():
        held.discard(roster)
        roster.delete()


def expire(roster: HeldRoster, claim: Claim) -> None:
    with claim.finishing():
        pass
