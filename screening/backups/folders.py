"""Where backups may be kept."""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from screening.refusal import Refused

MISSING = "The folder {} is not there. If it is on a drive, plug the drive in or connect it again."
OTHER_DRIVE = (
    "The drive is missing: {} does not hold this site's backups. Plug the drive in or connect it again. "
    "To use a new drive there, choose the folder again."
)


def own_folder_name(begun: datetime) -> str:
    """Installations that share a drive are kept apart by the moment at which each began its backups."""
    return f"class-checklist-backups-{begun:%Y%m%d%H%M%S}"


def refuse_if_served(folder: Path) -> None:
    storages = (each for finder in finders.get_finders() for each in finder.storages.values())  # type: ignore[attr-defined]
    if _is_inside(folder, (Path(each.location) for each in storages)):
        raise Refused(f"The site serves the files in {folder} to anyone, so backups cannot go there.")


def check_second_folder(folder: Path) -> None:
    if not folder.is_absolute():
        raise Refused(r"Give the folder's whole path, such as /mnt/backups or E:\Backups.")
    refuse_if_served(folder)
    if _is_inside(folder, [settings.DATA_DIR, settings.BACKUP_DIR]):
        raise Refused("That is one of the site's own folders. Choose one on another drive.")


def _is_inside(folder: Path, roots: Iterable[Path]) -> bool:
    """By what the folders are, since links and letter case give one folder many names."""
    try:
        real = folder.resolve()
        present = [each for each in (real, *real.parents) if each.exists()]
        return any(
            real.is_relative_to(root) or (root.exists() and any(map(root.samefile, present)))
            for root in roots
        )
    except (OSError, RuntimeError) as error:
        raise Refused(f"The server cannot open the folder {folder}.") from error
