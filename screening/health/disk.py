"""How much room the records have left."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from django.db import connection

_FULL_BELOW = 2**20
_SPARE = 500 * 2**20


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
    """None on PostgreSQL, which does not tell its clients about its disk."""
    path = Path(connection.settings_dict["NAME"])
    if connection.vendor != "sqlite" or not path.is_file():
        return None
    return Room(shutil.disk_usage(path.parent).free, path.stat().st_size + _SPARE)
