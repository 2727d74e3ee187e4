"""The Celery app, and the tasks that the scheduler sends."""

import os
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

app = Celery("hcad_screen")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
app.autodiscover_tasks(["screening", "config.backup"])

# Seconds between sends. Each task works out from the database what is due, so the scheduler
# keeps no state and a missed or repeated send does no harm.
PERIODIC_TASKS: dict[str, int] = {
    "screening.health.tasks.heartbeat": 30,
    "screening.jobs.tasks.recover_jobs": 15,
    "back_up_if_due": 300,
    "screening.training.tasks.retrain_if_due": 600,
    "screening.accounts.tasks.forget_expired": 3600,
    "screening.api.tasks.forget_receipts": 3600,
    "screening.checklists.tasks.end_corrections": 30,
    "screening.checklists.tasks.keep_places_current": 30,
    "screening.imports.rosters.tasks.make_due_changes": 60,
    "screening.mail.tasks.deliver_mail": 30,
    "screening.windows.tasks.remind_before_closing": 15 * 60,
    "screening.totals.tasks.fix_closed_windows": 60,
    "screening.privacy.tasks.erase_expired": 15 * 60,
    "screening.casework.tasks.send_casework_mail": 900,
    "screening.casework.tasks.bring_back_cases": 900,
    "screening.casework.tasks.delete_stranded_drafts": 900,
    "screening.imports.sync.tasks.sync_if_due": 600,
}

app.conf.beat_scheduler = "celery.beat:Scheduler"
app.conf.beat_schedule = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in PERIODIC_TASKS.items()
}


@signals.setup_logging.connect
def keep_our_logging(**_: Any) -> None:
    """With a receiver here Celery adds no handlers of its own, which would print exceptions in full."""
