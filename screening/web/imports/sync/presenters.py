"""The sync's state and runs, in words."""

from typing import Any, NamedTuple

from screening.imports.rosters.reading.roster import count_of
from screening.imports.sync import managing
from screening.jobs.running import STOPPED
from screening.models.sync import SyncRun, SyncService


class RunLine(NamedTuple):
    run: SyncRun
    tone: str
    outcome: str
    detail: str


def run_line(run: SyncRun) -> RunLine:
    if run.applied:
        return RunLine(run, "success", "Applied", _changes(run.result))
    if run.error == STOPPED:
        return RunLine(run, "", "Stopped", "Nothing was changed.")
    if run.error:
        return RunLine(run, "error", "Failed", run.error)
    if run.doubts:
        return RunLine(run, "warning", "Held back", " ".join(run.doubts))
    return RunLine(run, "info", "Fetched", "For a preview. Nothing was changed.")


def _changes(result: dict[str, Any]) -> str:
    parts = [f"{label}: {number:,}." for label, number in result["counts"] if number and label != "Unchanged"]
    if result["classes"]:
        parts.append(f"Classes added or changed: {result['classes']:,}.")
    if result["new_staff"]:
        parts.append(f"New teachers to invite: {result['new_staff']:,}.")
    parts = parts or ["There was nothing to change."]
    if result["left_out"]:
        parts.append(f"Left out for errors: {count_of(result['left_out'], 'record')}, which a preview lists.")
    return " ".join([*parts, *result["warnings"]])


def sync_notice() -> dict[str, Any] | None:
    """What the admin's home page says of the sync, if it needs them."""
    service = SyncService.objects.filter(is_paused=False).first()
    if service and ((run := managing.run_needing_admin(service)) or not service.is_agreed):
        return {"run": run}
    return None
