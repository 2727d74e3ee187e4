"""How much room the records have left."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.db import connection

_FULL_BELOW = 2**20
_SPARE = 500 * 2**20
# By default PostgreSQL lets its write-ahead log grow to this, and stops if it cannot.
_WRITE_AHEAD_LOG = 2**30


@dataclass(frozen=True)
class Room:
    free: int
    # An upgrade may write the whole database again before it lets go of the old pages.
    wanted: int

    @property
    def is_full(self) -> bool:
        return self.free < _FULL_BELOW

    @property
    def is_low(self) -> bool:
        return self.free < self.wanted


def room() -> Room | None:
    """None for a PostgreSQL on another machine, since it does not tell its clients about its disk."""
    if connection.vendor == "postgresql":
        folder = settings.DATABASE_DISK
        return Room(shutil.disk_usage(folder).free, _WRITE_AHEAD_LOG + _SPARE) if folder else None
    path = Path(connection.settings_dict["NAME"])
    if not path.is_file():
        return None
    return Room(shutil.disk_usage(path.parent).free, path.stat().st_size + _SPARE)
