import io
import shutil
import tempfile
from pathlib import Path

import pytest
from django.utils import timezone

from config.backup import archive, automatic, files, rotation, saving
from screening.backups import keys, managing
from screening.models.audit import LogEntry
from screening.models.backups import KEPT_DAYS, BackupPlan
from screening.models.log_kinds import Kind
from tests.support.backups import make_key


@pytest.fixture(autouse=True)
def small_snapshots(monkeypatch, later):
    """Whole backups are tested on real processes, in tests/ops."""

    def write(stream):
        with archive.writing(stream) as writer:
            writer.add_table("students", ["name"], [[["Zuri"]]])
            return writer.finish("now", [], ["secret"])

    monkeypatch.setattr(saving, "write_snapshot", write)
    monkeypatch.setattr(saving, "back_up", lambda stream, warn: write(stream))


@pytest.fixture
def home(world, signed_in):
    return lambda path="/": signed_in(world.admin).get(path).text


def backups_in(folder):
    return sorted(each.name for each in folder.rglob("class-checklist-2*"))


def test_a_site_that_was_only_started_is_left_empty(db, first):
    assert not automatic.run_if_due() and not first.exists()


def test_once_a_night_and_a_missed_night_is_made_up(home, first, later):
    assert "no nightly backup yet" in home()
    assert [automatic.run_if_due(), automatic.run_if_due()] == [True, False]
    assert "last good backup was made" in home() and "Backups are out" not in home()
    later(hours=14)
    assert not automatic.run_if_due()
    later(hours=1)
    assert automatic.run_if_due()
    later(days=3, hours=6)
    assert "Backups are out of date" in home()
    assert automatic.run_if_due() and len(backups_in(first)) == 3
    later(days=-300)
    assert automatic.run_if_due(), "a clock that was wrong holds nothing up"


def test_a_run_is_left_alone_and_a_killed_one_is_tried_again(world, later, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(saving, "check", lambda _: exit())
        automatic.run_if_due()
    managing.back_up_now()
    assert not automatic.run_if_due()
    later(minutes=61)
    assert automatic.run_if_due() and BackupPlan.current().good_at


def test_both_folders_are_rotated_in_time_and_other_files_stay(world, first, second, later):
    make_key(world.admin)
    managing.set_second_folder(world.admin, str(second))
    automatic.run_if_due()
    [own] = second.iterdir()
    oldest, upgrade = BackupPlan.current().good_file, automatic.back_up_before_upgrade().name
    others = [at / name for at in (first, second, own) for name in ("school.backup", f"{oldest}.mine")]
    for each in others:
        each.touch()
    for day in range(1, KEPT_DAYS):
        assert {oldest, upgrade} <= set(backups_in(first)) and oldest in backups_in(second), day
        later(days=1)
        automatic.run_if_due()
    assert not {oldest, upgrade} & {*backups_in(first), *backups_in(second)}
    assert len(rotation.own_backups(own)) == KEPT_DAYS - 1 and all(each.exists() for each in others)


def test_a_day_keeps_its_first_and_last(world, first, later):
    made = []
    for _ in range(4):
        later(minutes=1)
        managing.back_up_now()
        automatic.run_if_due()
        made.append(BackupPlan.current().good_file)
    assert backups_in(first) == [made[0], made[-1]]


def test_while_backups_fail_only_the_last_outlives_its_time(home, first, later, monkeypatch):
    for _ in range(3):
        later(days=1)
        automatic.run_if_due()
    last = BackupPlan.current().good_file
    monkeypatch.setattr(saving, "back_up", lambda stream, warn: stream.write(b"cut short"))
    later(days=KEPT_DAYS + 1)
    assert [automatic.run_if_due(), automatic.run_if_due()] == [True, False]
    assert [each.name for each in first.iterdir()] == [last]
    assert all(each in home() for each in ("Backups are failing", "did not read back", "been erased since"))
    later(minutes=61)
    assert automatic.run_if_due()


def test_a_new_key_also_encrypts_what_was_plain(world, first, later):
    automatic.run_if_due()
    later(minutes=1)
    identity = keys.typed_identity(make_key(world.admin))
    assert automatic.run_if_due()
    assert [each.suffix for each in first.iterdir()] == [".age", ".age"]
    for each in first.iterdir():
        files.decrypt(io.BytesIO(each.read_bytes()), plain := io.BytesIO(), identity)
        assert list(archive.Reader(plain).batches("students")) == [[["Zuri"]]]


@pytest.mark.parametrize(("leaves_a_folder", "said"), [(False, "is not there"), (True, "drive is missing")])
def test_a_missing_drive_is_said_and_caught_up(world, home, first, second, later, leaves_a_folder, said):
    make_key(world.admin)
    managing.set_second_folder(world.admin, str(second))
    automatic.run_if_due()
    unplugged = second.rename(second.with_name("unplugged"))
    if leaves_a_folder:
        second.mkdir()
    later(days=1)
    automatic.run_if_due()
    assert said in home() and "Backups are failing" not in home()
    assert not list(second.glob("*")) and second.exists() == leaves_a_folder
    shutil.rmtree(second, ignore_errors=True)
    unplugged.rename(second)
    later(minutes=61)
    automatic.run_if_due()
    assert said not in home() and backups_in(second) == backups_in(first) and len(backups_in(first)) == 2


def test_a_folder_that_is_no_longer_used_is_emptied_in_time(world, home, second, later):
    make_key(world.admin)
    managing.set_second_folder(world.admin, str(second))
    automatic.run_if_due()
    managing.set_second_folder(world.admin, "")
    later(days=1)
    automatic.run_if_due()
    assert len(backups_in(second)) == 1 and "Older copies are still in" in home("/privacy/backups/")
    later(days=KEPT_DAYS)
    automatic.run_if_due()
    assert not backups_in(second) and "Older copies" not in home("/privacy/backups/")


def test_an_erasure_is_followed_by_a_backup(world, later):
    automatic.run_if_due()
    before = BackupPlan.current().good_file
    later(minutes=1)
    LogEntry.objects.create(action="erased", what=Kind.ERASED_ON_REQUEST, at=timezone.now())
    later(minutes=5)
    assert [automatic.run_if_due(), automatic.run_if_due()] == [True, False]
    assert BackupPlan.current().good_file > before


def test_a_second_folder_on_the_same_disk_is_not_called_safe(world, home, second):
    make_key(world.admin)
    managing.set_second_folder(world.admin, str(second))
    assert "would be lost with it" in home()
    automatic.run_if_due()
    assert "would be lost with it" in home() and "on the same disk" in home("/privacy/backups/")
    if not Path("/dev/shm").is_dir():
        return
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other_disk:
        managing.set_second_folder(world.admin, other_disk)
        automatic.run_if_due()
    assert "would be lost with it" not in home() and "on the same disk" not in home("/privacy/backups/")


def test_a_drive_that_belongs_to_root_is_explained(world, home, second, monkeypatch):
    def refuse(*_):
        raise PermissionError

    make_key(world.admin)
    managing.set_second_folder(world.admin, str(second))
    monkeypatch.setattr(automatic, "_copy_to_second_folder", refuse)
    automatic.run_if_due()
    assert "that user is hcad" in home()


def test_a_restored_copy_leaves_the_second_folder_alone_until_it_takes_over(world, signed_in, home, second):
    make_key(world.admin)
    managing.set_second_folder(world.admin, str(second))
    BackupPlan.objects.update(restored_as_of=timezone.now())
    assert automatic.run_if_due() and not list(second.iterdir()) and "This is a restored copy" in home()
    for _ in range(2):
        signed_in(world.admin).post("/privacy/backups/", {"take_over": ""})
    assert automatic.run_if_due() and backups_in(second) and "This is a restored copy" not in home()
    assert LogEntry.objects.filter(what=Kind.RESTORED_TOOK_OVER).count() == 1
