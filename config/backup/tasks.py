import subprocess
import sys
import threading

from celery import shared_task

from config.backup import automatic
from screening.backups.managing import TASK
from screening.models.backups import BackupPlan

# -P keeps whatever is in the working folder from being imported.
_COMMAND = [sys.executable, "-P", "-c", "from config.cli import main; main()", "nightly_backup"]


@shared_task(name=TASK)
def back_up_if_due() -> None:
    """In a process of its own: as a thread of `serve` it would take turns with teachers' saves."""
    if automatic.has_records() and automatic.is_due(BackupPlan.objects.get_or_create(pk=1)[0]):
        priority = getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0)
        process = subprocess.Popen(_COMMAND, stdin=subprocess.DEVNULL, creationflags=priority)
        # The worker is then free for mail and imports.
        threading.Thread(target=process.wait, name="backup", daemon=True).start()
