"""Running Celery's worker and scheduler: inside the web process, or as processes of their own."""

import os
import threading
from pathlib import Path
from typing import Any

from celery.beat import Service
from celery.utils.dispatch import Signal
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection

from config.celery import app
from config.database import prepare_database
from screening.access.address import is_guessed
from screening.health.tasks import heartbeat
from screening.mail.server import is_set_by_environment


def start_embedded_worker() -> None:
    # Otherwise the time that the site was switched off would show as a late worker.
    heartbeat()
    app.loader.import_default_modules()
    # The threads pool stalls on the in-memory transport.
    worker = app.WorkController(pool_cls="solo", concurrency=1, without_gossip=True, without_mingle=True)
    threading.Thread(target=worker.start, name="worker", daemon=True).start()
    scheduler = Service(app, scheduler_cls=app.conf.beat_scheduler)
    threading.Thread(target=scheduler.start, name="scheduler", daemon=True).start()


def run_celery(arguments: list[str], alive_file: Path | None, sign_of_life: Signal) -> None:
    if settings.EMBEDDED_WORKER:
        raise ImproperlyConfigured(
            "Set CELERY_BROKER_URL to a Redis server. Without one, `serve` does the background work itself."
        )
    if is_set_by_environment() and is_guessed():
        raise ImproperlyConfigured("Set HCAD_SITE_URL, so that links in emails lead to the site.")
    prepare_database()
    connection.close()

    def touch(**_: Any) -> None:
        if alive_file:
            alive_file.touch()

    sign_of_life.connect(touch, weak=False)
    if hasattr(os, "nice"):
        # On a shared machine, teachers come before training.
        os.nice(10)
    app.start(["--quiet", *arguments])
