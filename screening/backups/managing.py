"""An admin who holds the key and can reach a backup can read every record, so counsellors are told."""

from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from screening.accounts import notices
from screening.audit import log
from screening.backups import folders, keys
from screening.jobs.sending import send_on_commit
from screening.models.accounts import User
from screening.models.backups import BackupPlan
from screening.models.mail import QueuedMail
from screening.models.schools import School
from screening.refusal import Refused

TASK = "back_up_if_due"
# An hour after the nightly sync.
NIGHT_HOUR = 3
_OFFERS_KEPT = 20


@transaction.atomic
def offer_key() -> tuple[str, str]:
    """A new key and its label. Earlier offers stand, since the sheet may be from before a reload."""
    identity, plan = keys.new_identity(), BackupPlan.locked()
    public_key = str(identity.to_public())
    plan.offered_keys = [*plan.offered_keys, public_key][-_OFFERS_KEPT:]
    plan.save()
    return str(identity), keys.label_of(public_key)


@transaction.atomic
def adopt_key(by: User, typed: str) -> str:
    """Gives the key's label. Typing the key that is in use changes nothing."""
    public_key, plan = str(keys.typed_identity(typed).to_public()), BackupPlan.locked()
    label = keys.label_of(public_key)
    if public_key == plan.public_key:
        return label
    if public_key not in plan.offered_keys:
        if not plan.public_key:
            raise Refused(f"That is key {label}, which this site has not offered lately. Make a new key.")
        raise Refused(
            f"That is key {label}, which is neither the one in use nor a new one. Backups have used key "
            f"{keys.label_of(plan.public_key)} since {timezone.localtime(plan.key_made_at):%d %b %Y}. "
            "The log says who made it. Find its sheet, and replace the key only if that is lost."
        )
    kind = log.Kind.RECOVERY_KEY_REPLACED if plan.public_key else log.Kind.RECOVERY_KEY
    plan.public_key, plan.offered_keys, plan.key_made_at = public_key, [], timezone.now()
    _save_and_back_up(plan)
    log.record(by, log.Action.CHANGED, kind, label=label)
    _tell_counsellors(by, "made a new recovery key, which opens backups of every student's records")
    return label


def set_second_folder(by: User, folder: str) -> None:
    """Blank stops the copies. Naming the same folder again lets a new drive take the old one's place."""
    if folder:
        folder = _checked(Path(folder))
    with transaction.atomic():
        plan = BackupPlan.locked()
        if folder and not plan.public_key:
            raise Refused("Make a recovery key first. Only encrypted backups go to a second folder.")
        if not (folder or plan.second_folder):
            return
        if folder != plan.second_folder:
            plan.copied_at, plan.copy_is_on_same_disk = None, False
        plan.second_folder, plan.second_is_new, plan.copy_problem = folder, True, ""
        if not folder:
            plan.save()
            log.record(by, log.Action.CHANGED, log.Kind.NO_BACKUP_FOLDER)
            return
        _save_and_back_up(plan)
        log.record(by, log.Action.CHANGED, log.Kind.BACKUP_FOLDER, folder=folder)
        _tell_counsellors(
            by,
            "chose a second folder for backups. "
            "Whoever has that folder and the recovery key can read every student's records",
        )


@transaction.atomic
def forget_folder(by: User, folder: str) -> None:
    plan = BackupPlan.locked()
    if folder in plan.former_folders:
        plan.used_folders.remove(folder)
        plan.save()
        log.record(by, log.Action.CHANGED, log.Kind.BACKUP_FOLDER_FORGOTTEN, folder=folder)


@transaction.atomic
def take_over(by: User) -> None:
    """The admin's word that this restored copy has replaced the site that it was made from."""
    if BackupPlan.take_over():
        log.record(by, log.Action.CHANGED, log.Kind.RESTORED_TOOK_OVER)
        QueuedMail.objects.release()
        send_on_commit(TASK)


@transaction.atomic
def back_up_now() -> None:
    _save_and_back_up(BackupPlan.locked())


def _checked(folder: Path) -> str:
    if settings.DEMO:
        raise Refused("The demo writes nothing outside its own folder.")
    folders.check_second_folder(folder)
    # A worker of its own may have folders that this process lacks. It reports a missing one itself.
    if settings.EMBEDDED_WORKER and not folder.is_dir():
        raise Refused(folders.MISSING.format(folder))
    return str(folder.resolve())


def _save_and_back_up(plan: BackupPlan) -> None:
    plan.is_asked_for = True
    plan.save()
    send_on_commit(TASK)


def _tell_counsellors(by: User, deed: str) -> None:
    notices.tell(notices.counsellors_at(School.objects.all()), by, by, deed)
