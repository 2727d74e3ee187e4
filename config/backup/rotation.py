"""The site's own backups in a folder, known by their names. No other file is ever touched."""

import re
from datetime import UTC, timedelta
from itertools import groupby
from pathlib import Path

from django.utils import timezone

from config.backup import files
from screening.backups.keys import label_of
from screening.models.backups import KEPT_DAYS

NIGHTLY, BEFORE_UPGRADE = "nightly", "before-upgrade"
_MOMENT = "%Y-%m-%d-%H%M%S"
_NAME = re.compile(
    rf"class-checklist-(?P<moment>\d{{4}}-\d\d-\d\d-\d{{6}})Z-(?P<kind>{NIGHTLY}|{BEFORE_UPGRADE})"
    r"(\.zip|-key-\w{6}\.zip\.age)"
)
# Rotation runs once a night, and a night may be 25 hours after the last.
_EXPIRES_AFTER = timedelta(days=KEPT_DAYS, hours=-26)


def new_name(kind: str, public_key: str) -> str:
    stem = f"class-checklist-{timezone.now().astimezone(UTC):{_MOMENT}}Z-{kind}"
    return stem + _ending(public_key)


def _ending(public_key: str) -> str:
    return f"-key-{label_of(public_key)}.zip.age" if public_key else ".zip"


def own_backups(folder: Path) -> list[Path]:
    """Oldest first."""
    named = (each for each in folder.iterdir() if _NAME.fullmatch(each.name))
    return sorted(each for each in named if each.is_file() and not each.is_symlink())


def rotate(folder: Path, keep_last: bool = True) -> None:
    """With `keep_last` the newest stays however old it is: a school with no backup could lose everything."""
    files.remove_abandoned_drafts(folder)
    backups = own_backups(folder)
    expired = (timezone.now() - _EXPIRES_AFTER).astimezone(UTC).strftime(_MOMENT)
    doomed = {each for each in backups[: -1 if keep_last else None] if _part(each, "moment") < expired}
    # A button that is pressed all day, or an upgrade that fails at every start, must not fill the disk.
    for _, same_day in groupby(sorted(backups, key=_kind_and_day), _kind_and_day):
        doomed.update(list(same_day)[1:-1])
    for each in doomed:
        each.unlink(missing_ok=True)


def encrypt_plain(folder: Path, public_key: str) -> None:
    """Those from before there was a key."""
    for plain in own_backups(folder):
        if plain.suffix == ".zip":
            with plain.open("rb") as source:
                files.store(source, plain.with_name(plain.stem + _ending(public_key)), public_key)
            plain.unlink()


def _part(backup: Path, name: str) -> str:
    return _NAME.sub(rf"\g<{name}>", backup.name)


def _kind_and_day(backup: Path) -> tuple[str, str]:
    return _part(backup, "kind"), _part(backup, "moment").rpartition("-")[0]
