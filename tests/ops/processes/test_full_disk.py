"""A real disk fills up: a small one in memory, which only root may mount."""

import shutil
import sqlite3
import subprocess
import zipfile
from contextlib import closing, contextmanager, suppress

import psycopg
import pytest
import requests
from playwright.sync_api import expect

from benchmarks.district import PASSWORD
from tests.support.browser import assert_accessible, sign_in
from tests.support.installation import Installation, Person, health
from tests.support.teachers import Teacher

ADMIN, TEACHER = "admin@district.example", "teacher2@district.example"
NEW_TOKEN = f"""
from screening.accounts import tokens
print(tokens.make_token(User.objects.get(email={ADMIN!r}), "Test", 30, False))
"""


@contextmanager
def small_disk(folder):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m,mode=700", "tmpfs", folder]).returncode:
        pytest.skip("needs to mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk):
    filler = disk / "filler"
    with filler.open("wb", buffering=0) as stream, suppress(OSError):
        while stream.write(bytes(2**20)):
            pass
    try:
        yield
    finally:
        filler.unlink()


@pytest.fixture(scope="module")
def school(tmp_path_factory, fill_district, secret_key):
    folder = tmp_path_factory.mktemp("school")
    with small_disk(folder / "disk") as disk:
        url = fill_district(f"sqlite:///{disk}/school.sqlite3")
        with Installation(folder, DATABASE_URL=url, HCAD_SECRET_KEY=secret_key) as site:
            site.disk = disk
            yield site


@pytest.fixture
def web(school):
    process = school.serve()
    yield process
    process.kill()


def connect(school):
    return closing(sqlite3.connect(school.disk / "school.sqlite3", isolation_level=None))


@contextmanager
def full(school):
    # Otherwise SQLite could go on for a while in the room that its journal already has.
    with connect(school) as database:
        assert database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0
    with filled(school.disk):
        yield


def backups_logged(school):
    with connect(school) as database:
        return database.execute("SELECT count(*) FROM screening_logentry WHERE what = 'backup'").fetchone()[0]


def assert_says_disk_full(response):
    assert (response.status_code, "Disk full" in response.text) == (503, True), response.text


def test_everyone_is_told_and_the_site_carries_on_when_there_is_room(school, web):
    bearer = {"Authorization": f"Bearer {school.python(NEW_TOKEN)}"}
    admin, not_yet_seen = Person(web, ADMIN, PASSWORD), Person(web, ADMIN, PASSWORD)
    assert "disk is nearly full" in admin.get("/").text
    assert health(web).json() == {"status": "degraded", "database": "disk nearly full", "worker": "ok"}
    with full(school):
        with pytest.raises(AssertionError, match="Disk full"):
            Person(web, TEACHER, PASSWORD)
        # Only its session is written.
        assert_says_disk_full(not_yet_seen.get("/", allow_redirects=False))
        api = requests.get(f"{web.url}/api/v1/schools/", headers=bearer, timeout=30)
        assert (api.status_code, api.json()["code"]) == (503, "disk_full")
        assert (health(web).status_code, health(web).json()["database"]) == (503, "disk full")
        refused = school.run("retrain", check=False)
        assert refused.stderr.startswith("hcad-screen stopped. Disk full") and refused.returncode == 1
    assert health(web).ok
    Person(web, TEACHER, PASSWORD)
    assert "Traceback" not in web.output and "raised at" not in web.output


def test_postgresqls_disk_is_warned_of_before_it_is_full(school, install, postgresql):
    web = install(DATABASE_URL=postgresql.new_database(), HCAD_DATABASE_DISK=str(school.disk)).serve()
    assert (health(web).status_code, health(web).json()["database"]) == (200, "disk nearly full")
    with filled(school.disk):
        assert (health(web).status_code, health(web).json()["database"]) == (503, "disk full")


def test_a_row_waits_in_the_browser_until_there_is_room(school, web, chromium):
    with closing(chromium.new_context(base_url=web.url, locale="en-GB")) as browser:
        page = browser.new_page()
        sign_in(page, TEACHER, PASSWORD)
        page.goto("/classes/2/windows/11/")
        row = page.locator("#s31")
        with full(school):
            row.get_by_role("button", name="None of these").click()
            expect(row.locator(".status")).to_have_text("Not saved: disk full")
            expect(page.locator("#disk-full")).to_be_visible()
            assert_accessible(page)
        expect(page.locator("#all-status")).to_have_text("Everything is saved", timeout=15_000)
        expect(page.locator("#disk-full")).to_be_hidden()
    with connect(school) as database:
        saved = "SELECT yes FROM screening_checklist WHERE window_id = 11 AND student_id = 31"
        assert database.execute(saved).fetchall() == [(0,)]


@pytest.mark.parametrize("site_is", ["running", "stopped"])
def test_a_backup_to_another_disk_is_made_and_says_that_it_is_not_logged(school, site_is, request, tmp_path):
    if site_is == "running":
        request.getfixturevalue("web")
    before = backups_logged(school)
    with full(school):
        made = school.run("backup", tmp_path / "rescue")
        beside = school.run("backup", school.disk / "no-room", check=False)
    assert "not in the log, which could not be written: disk full" in made.stderr
    assert zipfile.Path(tmp_path / "rescue", "tables/screening_student.jsonl").read_text().count("],[") > 1190
    assert beside.stderr.strip().endswith("no-room: disk full.") and beside.returncode == 1
    assert backups_logged(school) == before
    assert school.run("backup", tmp_path / "rescue").stderr == ""
    assert backups_logged(school) == before + 1


def test_behind_a_long_lock_a_right_password_is_not_called_wrong(school, install):
    url = school.environment["DATABASE_URL"]
    impatient = install(
        DATABASE_URL=f"{url}?timeout=1", HCAD_SECRET_KEY=school.environment["HCAD_SECRET_KEY"]
    )
    web = impatient.serve()
    with connect(school) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with pytest.raises(AssertionError, match="Unavailable for now"):
            Person(web, TEACHER, PASSWORD)
        assert "kept the database locked" in impatient.run("retrain", check=False).stderr
    Person(web, TEACHER, PASSWORD)


def test_postgresql_with_a_full_disk_says_so_and_loses_no_row(install, postgresql, fill_district, secret_key):
    with small_disk(postgresql.folder / "disk") as disk:
        shutil.chown(disk, postgresql.folder.owner())
        with psycopg.connect(postgresql.url(), autocommit=True) as server:
            server.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
            server.execute("CREATE DATABASE school TABLESPACE small")
        url = fill_district(postgresql.url("school"))
        web = install(DATABASE_URL=url, HCAD_SECRET_KEY=secret_key).serve()
        teacher = Teacher(2, web.url, Person(web, TEACHER, PASSWORD).session.cookies.get_dict())
        with filled(disk):
            assert any(teacher.save() == 503 for _ in range(1000))
            assert (health(web).status_code, health(web).json()["database"]) == (503, "disk full")
        assert teacher.save() == 200
        with psycopg.connect(url) as database:
            assert teacher.stored(database.cursor()) == set(teacher.acknowledged)
