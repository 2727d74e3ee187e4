"""The backups that nobody has to ask for: each night, and before an upgrade."""

import logging
import shutil
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection, transaction
from django.utils import timezone

from config import database
from config.backup import files, rotation, saving
from screening.backups import folders
from screening.backups.managing import NIGHT_HOUR
from screening.health.outage import is_disk_full
from screening.models.accounts import User
from screening.models.audit import Action, LogEntry
from screening.models.backups import RETRY_AFTER, BackupPlan, is_within
from screening.models.schools import School
from screening.refusal import Refused

logger = logging.getLogger(__name__)
# A backup must not take the room that teachers' answers need.
_SPARE_BYTES = 50 * 2**20


def has_records() -> bool:
    """Backing up a site that was only started would write to its log, and `restore` would then refuse it."""
    if School._meta.db_table not in connection.introspection.table_names():
        return False
    return User.objects.exists() or School.objects.exists()


def is_due(plan: BackupPlan) -> bool:
    if plan.is_under_way:
        return False
    unfinished = plan.problem or plan.copy_problem or plan.is_running
    if unfinished and not plan.is_asked_for:
        return not is_within(plan.tried_at, RETRY_AFTER)
    return plan.is_asked_for or not _is_fresh(plan)


def _is_fresh(plan: BackupPlan) -> bool:
    """The log does not say who was erased, so the newest backup must not be one that brings them back."""
    erasures = LogEntry.objects.filter(action=Action.ERASED, at__lte=timezone.now())
    return _has_tonights(plan) and not erasures.filter(at__gt=plan.good_at).exists()


def _has_tonights(plan: BackupPlan) -> bool:
    """So a night for which the computer was off is made up when it starts."""
    zone = (School.objects.order_by("pk").first() or School()).zone
    moments = (plan.good_at, timezone.now())
    nights = {each and (each.astimezone(zone) - timedelta(hours=NIGHT_HOUR)).date() for each in moments}
    return len(nights) == 1


def run_if_due() -> bool:
    """Of any number of processes, one gets the row and does the work."""
    if not has_records():
        return False
    with transaction.atomic():
        plan = BackupPlan.locked()
        if not is_due(plan):
            return False
        BackupPlan.objects.update(is_asked_for=False, is_running=True, tried_at=timezone.now())
    making = _problem_with(settings.BACKUP_DIR, lambda: _make_nightly(plan))
    tidying = _problem_with(settings.BACKUP_DIR, _tidy_first_folder)
    BackupPlan.objects.update(problem=making or tidying)
    plan.refresh_from_db()
    if not plan.restored_as_of:
        _look_after_other_folders(plan)
    BackupPlan.objects.update(is_running=False)
    return True


def _look_after_other_folders(plan: BackupPlan) -> None:
    if plan.second_folder:
        problem = _problem_with(plan.second_folder, lambda: _copy_to_second_folder(plan))
        BackupPlan.objects.filter(second_folder=plan.second_folder).update(copy_problem=problem)
    for folder in plan.former_folders:
        # The page lists it for as long as it cannot be emptied.
        with suppress(OSError):
            _empty_former_folder(plan, folder)


def back_up_before_upgrade() -> Path:
    """Call it under the schema's lock, so that nothing is saved between the backup and the upgrade."""
    try:
        path = _make(rotation.BEFORE_UPGRADE)
        rotation.rotate(path.parent)
    except (Refused, OSError) as error:
        raise ImproperlyConfigured(
            f"The database was not upgraded, because it could not be backed up first. "
            f"{_in_words(settings.BACKUP_DIR, error)}\nSet HCAD_BACKUP_DIR to another folder. "
            "Or, if you have a backup of your own, run `hcad-screen migrate --no-backup`."
        ) from None
    return path


def needs_backup_before_upgrade() -> bool:
    executor = database.migration_executor()
    is_begun = any(app == "screening" for app, _ in executor.loader.applied_migrations)
    return is_begun and database.pending_migrations(executor) and has_records()


def _make(kind: str) -> Path:
    folder: Path = settings.BACKUP_DIR
    folders.refuse_if_served(folder)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    last_size = sum(each.stat().st_size for each in rotation.own_backups(folder)[-1:])
    if shutil.disk_usage(folder).free < 2 * last_size + _SPARE_BYTES:
        raise Refused(f"The disk that holds {folder} is too full for another backup.")
    public_key = saving.recovery_key()
    path = folder / rotation.new_name(kind, public_key)
    with files.scratch(folder) as draft:
        if kind == rotation.NIGHTLY:
            saving.back_up(draft, logger.warning)
        else:
            saving.write_snapshot(draft)
        saving.check(draft)
        files.store(draft, path, public_key)
    return path


def _make_nightly(plan: BackupPlan) -> None:
    if plan.is_asked_for or not (_is_fresh(plan) and (settings.BACKUP_DIR / plan.good_file).is_file()):
        started = timezone.now()
        BackupPlan.objects.update(good_file=_make(rotation.NIGHTLY).name, good_at=started)


def _tidy_first_folder() -> None:
    rotation.rotate(settings.BACKUP_DIR)
    if public_key := saving.recovery_key():
        rotation.encrypt_plain(settings.BACKUP_DIR, public_key)


def _copy_to_second_folder(plan: BackupPlan) -> None:
    named = Path(plan.second_folder)
    own = named / folders.own_folder_name(plan.created_at)
    # A link may lead elsewhere than it did when the folder was named.
    folders.check_second_folder(own)
    if plan.second_is_new and named.is_dir():
        own.mkdir(mode=0o700, exist_ok=True)
    # Where a drive was, there is often an empty folder on the server's own disk.
    if not own.is_dir():
        raise Refused((folders.OTHER_DRIVE if named.is_dir() else folders.MISSING).format(named))
    same_folder = BackupPlan.objects.filter(second_folder=plan.second_folder)
    with transaction.atomic():
        BackupPlan.objects.update(used_folders=sorted({*BackupPlan.locked().used_folders, str(named)}))
        same_folder.update(second_is_new=False)
    rotation.rotate(own)
    if plan.good_file.endswith(".age"):
        if not (own / plan.good_file).is_file():
            with (settings.BACKUP_DIR / plan.good_file).open("rb") as source:
                files.store(source, own / plan.good_file)
            rotation.rotate(own)
        is_on_same_disk = own.stat().st_dev == settings.BACKUP_DIR.stat().st_dev
        same_folder.update(copied_at=plan.good_at, copy_is_on_same_disk=is_on_same_disk)


def _empty_former_folder(plan: BackupPlan, folder: str) -> None:
    own = Path(folder, folders.own_folder_name(plan.created_at))
    rotation.rotate(own, keep_last=False)
    if not rotation.own_backups(own):
        with transaction.atomic():
            used = [each for each in BackupPlan.locked().used_folders if each != folder]
            BackupPlan.objects.update(used_folders=used)


def _problem_with(folder: Path | str, work: Callable[[], None]) -> str:
    try:
        work()
    except (Refused, OSError) as error:
        logger.warning("A backup run had a problem. %s", words := _in_words(folder, error))
        return words
    except Exception:
        logger.exception("A backup run failed")
        return "Something went wrong. The server's log says where."
    return ""


def _in_words(folder: Path | str, error: Refused | OSError) -> str:
    if isinstance(error, Refused):
        return str(error)
    if isinstance(error, PermissionError):
        return f"The site's own user may not write to {folder}. On a rented server, that user is hcad."
    return f"The server cannot write to {folder}: {'disk full' if is_disk_full(error) else error.strerror}."
