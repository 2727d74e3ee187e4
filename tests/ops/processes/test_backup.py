"""`backup` and `restore` as commands, between real databases."""

import json
import os
import secrets
import shutil
import signal
import stat
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from benchmarks.district import PASSWORD
from tests.support.installation import ROOT, Installation, Person
from tests.support.servers import wait_for
from tests.support.teachers import Teacher

TOTP_SECRET = "JBSWY3DPEHPK3PXP"
AWKWARD_NAME = 'Zoë \\N "O\'Neil"\t李\n😀'
ADD_RECORDS = f"""
from allauth.mfa.totp.internal.auth import TOTP
TOTP.activate(User.objects.get(email="counsellor1@district.example"), {TOTP_SECRET!r})
Student.objects.filter(pk=1).update(given_name={AWKWARD_NAME!r}, family_name="", birth_date=None)
from screening.training.runs import retrain_here
retrain_here()
"""
# Read through the models, so that this shares no code with the backup. These two follow the secret key.
EVERY_ROW = """
import hashlib, json
from django.apps import apps
def digest(rows):
    return hashlib.sha256(json.dumps(rows, default=repr, sort_keys=True).encode()).hexdigest()
rewritten = {"mfa.Authenticator", "screening.Installation"}
print(json.dumps({
    model._meta.label: [len(rows), digest(rows)]
    for model in apps.get_models(include_auto_created=True) if model._meta.label not in rewritten
    for rows in [list(model._base_manager.order_by("pk").values_list())]
}))
"""
READ_TOTP_AND_ADD_A_SCHOOL = """
from allauth.mfa.utils import decrypt
print(decrypt(Authenticator.objects.get().data["secret"]), School.objects.create(name="New").pk)
"""


@pytest.fixture(scope="module")
def school(tmp_path_factory, fill_district, secret_key):
    folder = tmp_path_factory.mktemp("school")
    url = fill_district(f"sqlite:///{folder}/school.sqlite3")
    with Installation(folder, DATABASE_URL=url, HCAD_SECRET_KEY=secret_key) as site:
        site.python(ADD_RECORDS)
        site.backup = folder / "school.backup"
        site.run("backup", site.backup)
        site.rows = json.loads(site.python(EVERY_ROW))
        yield site


def assert_holds_everything(site, school):
    assert json.loads(site.python(EVERY_ROW)) == school.rows
    assert site.python(READ_TOTP_AND_ADD_A_SCHOOL) == f"{TOTP_SECRET} 3"


def rewritten(backup, target, change):
    """A copy with good checksums, whose members `change` has altered."""
    with zipfile.ZipFile(backup) as source:
        members = {name: source.read(name) for name in source.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest, members)
    with zipfile.ZipFile(target, "w") as copy:
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            copy.writestr(name, data)
    return target


def test_a_backup_restores_into_a_new_data_folder_with_its_own_key(school, install):
    assert stat.S_IMODE(school.backup.stat().st_mode) == 0o600
    assert school.rows["screening.Checklist"][0] == 12_600
    site = install()
    assert "Restored" in site.run("restore", school.backup).stdout
    assert_holds_everything(site, school)
    Person(site.serve(), "teacher2@district.example", PASSWORD)


def test_a_school_grows_into_postgresql_and_comes_back(school, install, postgresql):
    district = install(DATABASE_URL=postgresql.new_database(), HCAD_SECRET_KEY=secrets.token_urlsafe(50))
    # As under Compose: the schema is there already, and files go through standard input and output.
    district.run("migrate")
    district.run("restore", "-", input=school.backup.read_bytes(), text=False)
    assert_holds_everything(district, school)
    copied = district.run("backup", "-", text=False).stdout
    back = install()
    back.run("restore", "-", input=copied, text=False)
    assert back.python(EVERY_ROW) == district.python(EVERY_ROW)


def test_every_table_of_the_demo_reaches_postgresql_where_the_log_stays_guarded(install, postgresql):
    demo, district = install(HCAD_DEMO="1"), install(DATABASE_URL=postgresql.new_database())
    demo.serve("demo").stop()
    backup = demo.folder / "demo.backup"
    demo.run("backup", backup)
    district.run("restore", backup)
    assert district.python(EVERY_ROW) == demo.python(EVERY_ROW)
    saved = json.loads(zipfile.Path(backup, "manifest.json").read_text())["tables"]
    with psycopg.connect(district.environment["DATABASE_URL"]) as connection:
        present = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        assert {name for (name,) in present} - set(saved) == {"cache", "django_migrations"}
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            connection.execute("DELETE FROM screening_logentry")


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_backup_made_during_saves_is_one_moment(school, install, database, request):
    settings = {}
    if database == "postgresql":
        settings["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    site, copy = install(**settings), install()
    site.run("restore", school.backup)
    web = site.serve()
    teacher = Teacher(
        2, web.url, Person(web, "teacher2@district.example", PASSWORD).session.cookies.get_dict()
    )
    stop, statuses = threading.Event(), set()

    def keep_saving():
        while not stop.is_set():
            statuses.add(teacher.save())

    with ThreadPoolExecutor(1) as pool:
        saving = pool.submit(keep_saving)
        try:
            before = wait_for(lambda: len(teacher.acknowledged))
            site.run("backup", "busy.backup")
        finally:
            stop.set()
        saving.result()
    assert statuses == {200}
    copy.run("restore", site.folder / "busy.backup")
    counts = copy.python("""
from django.db.models import Sum
rows = Checklist.objects.filter(school_class=2, window=11)
print(rows.aggregate(saves=Sum("version"))["saves"], Revision.objects.filter(checklist__in=rows).count())
""")
    saves, revisions = map(int, counts.split())
    assert saves == revisions
    assert 0 < saves < len(teacher.acknowledged) and before < len(teacher.acknowledged)


def test_a_later_release_opens_this_backup_and_upgrades_it(school, install, tmp_path):
    later = tmp_path / "later"
    for part in ("config", "screening", "rules", "clustering", "spreadsheets", "templates", "static"):
        shutil.copytree(ROOT / part, later / part)
    last = max((later / "screening/migrations").glob("0*.py")).stem
    (later / "screening/migrations/9999_later.py").write_text(f"""
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("screening", {last!r})]
    operations = [migrations.RunSQL("UPDATE screening_school SET name = upper(name)", "")]
""")
    site = install(PYTHONPATH=str(later))
    site.run("migrate")
    site.run("restore", school.backup)
    assert site.python("print(School.objects.first().name, Checklist.objects.count())") == "SCHOOL 001 12600"

    site.run("backup", "later.backup")
    assert "later release" in install().run("restore", site.folder / "later.backup", check=False).stderr
    downgraded = install(HCAD_DATA_DIR=str(site.data))
    assert "later release" in downgraded.run("export_roster", check=False).stderr


def test_a_database_in_use_is_refused_and_left_alone(school, install):
    site = install()
    site.run("migrate")
    site.python("School.objects.create(name='Mine')")
    refused = site.run("restore", school.backup, check=False)
    assert refused.returncode == 1
    assert "is not empty" in refused.stderr
    assert site.python("print(*School.objects.all(), Student.objects.count())") == "Mine 0"


def test_a_log_entry_is_a_record_too(school, install):
    site = install()
    site.run("migrate")
    site.run("backup", "logged.backup")
    assert "is not empty" in site.run("restore", school.backup, check=False).stderr


def test_rows_that_do_not_add_up_leave_the_database_empty(school, install, tmp_path):
    def lose_the_students(manifest, members):
        members["tables/screening_student.jsonl"] = b""
        manifest["tables"]["screening_student"]["rows"] = 0

    site = install()
    refused = site.run("restore", rewritten(school.backup, tmp_path / "bad", lose_the_students), check=False)
    assert refused.returncode == 1
    assert "none was kept" in refused.stderr
    site.run("restore", school.backup)


def test_backup_says_why_it_wrote_nothing(school, install):
    site = install()
    assert "nothing to back up" in site.run("backup", "empty.backup", check=False).stderr
    assert [path.name for path in site.folder.iterdir()] == ["data"]
    assert "is not a backup" in school.run("backup", "school.sqlite3", check=False).stderr
    other_key = install(DATABASE_URL=school.environment["DATABASE_URL"])
    assert "another secret key" in other_key.run("backup", "useless.backup", check=False).stderr


def test_a_killed_backup_leaves_no_copy(school, tmp_path):
    left_before = tmp_path / ".unfinished-k3x9_q2a"
    left_before.mkdir()
    (left_before / "old.backup").write_text("Zuri")
    os.utime(left_before, (0, 0))
    code = f"""
import os, signal
from django.core.management import call_command
from config.backup.archive import Writer
Writer.finish = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
call_command("backup", {str(tmp_path / "new.backup")!r})
"""
    assert school.run("shell", "--command", code, check=False).returncode == -signal.SIGKILL
    assert list(tmp_path.iterdir()) == []


def test_the_secret_key_can_be_changed_or_given_up(school, install):
    first = install()
    first.run("restore", school.backup)
    old_key, new_key = (first.data / "secret-key").read_text(), secrets.token_urlsafe(50)
    changed = {"HCAD_DATA_DIR": str(first.data), "HCAD_SECRET_KEY": new_key}
    assert "another secret key" in install(**changed).run("serve", "--port", 0, check=False).stderr
    install(**changed, HCAD_SECRET_KEY_FALLBACKS=old_key).run("export_roster")
    assert install(**changed).python(READ_TOTP_AND_ADD_A_SCHOOL).startswith(TOTP_SECRET)

    assert "counsellor1@district.example" in first.run("accept_secret_key").stdout
    first.run("export_roster")
