"""Nightly backups and those before an upgrade, on real processes, and the real `age` program."""

import secrets
import shutil
import subprocess
import zipfile

from tests.ops.processes.test_upgrades import (
    RELEASED,
    SECRET_KEY,
    assert_holds_every_record,
    released_database,
)
from tests.support.installation import Person
from tests.support.servers import wait_for
from tests.support.world import PASSWORD

# A backup runs at low priority, so on a busy machine it waits.
PATIENCE = 300
MAKE_KEY = """
from screening.backups import managing
managing.send_on_commit = lambda task: None
admin = User.objects.get(email="admin@demo.example")
print(key := managing.offer_key()[0])
managing.adopt_key(admin, key)
managing.set_second_folder(admin, {!r})
"""
READ_SECRET = """
from allauth.mfa.utils import decrypt
print(decrypt(Authenticator.objects.get().data["secret"]), BackupPlan.current().is_running)
"""


def test_a_school_is_upgraded_backs_itself_up_loses_its_server_and_comes_back(install, needs, tmp_path):
    site, drive = install(HCAD_SECRET_KEY=SECRET_KEY), tmp_path / "drive"
    drive.mkdir()
    released_database(site.data / "hcad.sqlite3")
    (site.data / "backups").touch()
    assert "was not upgraded" in site.run("serve", "--port", 0, check=False).stderr
    (site.data / "backups").unlink()
    assert "Backed up before upgrading" in site.run("export_roster").stderr
    web = site.serve()
    [before_upgrade] = (site.data / "backups").iterdir()
    before_upgrade = shutil.copy(before_upgrade, tmp_path)
    with zipfile.ZipFile(before_upgrade) as made, zipfile.ZipFile(RELEASED / "backup.zip") as released:
        assert set(made.namelist()) == set(released.namelist())

    key = site.python(MAKE_KEY.format(str(drive)))
    admin = Person(web, "admin@demo.example", PASSWORD)
    admin.post("/privacy/backups/")
    wait_for(lambda: list(drive.glob("*/*.age")), PATIENCE)
    web.until(lambda: "last backup to be copied there" in admin.get("/privacy/backups/").text)
    assert [each.suffix for each in (site.data / "backups").iterdir()] == [".age", ".age"]
    piped = site.run("backup", "-", text=False).stdout
    web.kill()
    shutil.rmtree(site.data)

    [copy] = drive.glob("*/*")
    opened = tmp_path / "opened.zip"
    subprocess.run([needs("age"), "-d", "-i", "-", "-o", opened, copy], input=key.encode(), check=True)
    assert zipfile.Path(opened, "secret-key").read_text() == SECRET_KEY
    # With no terminal, the key is read from standard input.
    new, alone = install(), {"start_new_session": True}
    assert b"is encrypted" in new.run("restore", "-", input=piped, text=False, check=False, **alone).stderr
    assert "not a whole" in new.run("restore", copy, input=f"slip\n{key.lower()}\n", **alone).stderr
    assert new.python(READ_SECRET) == "JBSWY3DPEHPK3PXP False"
    new.run("nightly_backup")
    assert list((new.data / "backups").iterdir()) and list(drive.glob("*/*")) == [copy]

    # Going back to a backup on the same server, as the refusal says to.
    refused = new.run("restore", opened, check=False).stderr
    assert "move every file whose name starts with hcad.sqlite3 out" in refused
    for each in new.data.glob("hcad.sqlite3*"):
        each.rename(tmp_path / each.name)
    assert "it is now the real site" in new.run("restore", opened).stdout

    earlier = install(HCAD_RECOVERY_KEY=key)
    public = subprocess.check_output([needs("age-keygen"), "-y"], input=key, text=True).strip()
    sealed = subprocess.check_output([needs("age"), "-r", public, before_upgrade])
    earlier.run("restore", "-", input=sealed, text=False)
    assert_holds_every_record(earlier, tmp_path)
    assert not (earlier.data / "backups").exists()
    assert earlier.python("print(BackupPlan.current().public_key)") == public


def test_a_district_is_backed_up_before_migrating_and_once_a_night(
    install, postgresql, redis_server, tmp_path
):
    volume = tmp_path / "volume"
    site = install(
        DATABASE_URL=postgresql.new_database(),
        CELERY_BROKER_URL=redis_server.url,
        HCAD_SECRET_KEY=secrets.token_urlsafe(50),
        HCAD_BACKUP_DIR=str(volume),
    )
    site.run("migrate", "screening", "0003")
    site.python(
        "from django.db import connection as c; from django.db.migrations.loader import MigrationLoader as L;"
        "L(c).project_state(('screening', '0003_school_time_zone')).apps.get_model('screening.School')"
        ".objects.create(name='Oak')"
    )
    assert "Backed up before upgrading" in site.run("migrate").stdout
    [before_upgrade] = volume.iterdir()
    assert "Oak" in zipfile.Path(before_upgrade, "tables/screening_school.jsonl").read_text()

    site.worker()
    site.python("from config.backup.tasks import back_up_if_due as task; [task.delay() for _ in range(3)]")
    wait_for(lambda: list(volume.glob("*nightly*")), PATIENCE)
    site.run("nightly_backup")
    assert site.python("print(LogEntry.objects.filter(what='backup').count())") == "2"
    assert len(list(volume.iterdir())) == 2
