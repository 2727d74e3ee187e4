import os
from typing import Any

from django.core.management import BaseCommand

from config.backup import automatic


class Command(BaseCommand):
    help = "Make, copy and rotate the nightly backup, if it is due. The site runs this by itself."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        if hasattr(os, "nice"):
            # A worker of its own has lowered it already.
            os.nice(max(0, 10 - os.nice(0)))
        # An admin may have asked for another while one was being made.
        while automatic.run_if_due():
            pass
