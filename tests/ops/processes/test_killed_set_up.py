"""kill -9 at the worst moments of a first start and of a restore."""

import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.ops.processes.test_upgrades import RELEASED
from tests.support.installation import Installation, health

KILLED_AT_STATEMENT = """
import os, signal, sys
from django.db.backends.signals import connection_created
from config.cli import main
words = sys.argv.pop(1)
def watch(execute, sql, parameters, *rest):
    if all(word in f"{sql} {parameters}" for word in words.split()):
        os.kill(os.getpid(), signal.SIGKILL)
    return execute(sql, parameters, *rest)
def start_watching(connection, **_):
    connection.execute_wrappers.append(watch)
connection_created.connect(start_watching)
main()
"""


@pytest.fixture(params=["sqlite", "postgresql"])
def site(install, request):
    if request.param == "sqlite":
        return install()
    return install(DATABASE_URL=request.getfixturevalue("postgresql").new_database())


def kill_before(words, site, *command):
    """Run the command until the first statement that has all these words."""
    doomed = Installation(site.folder, [sys.executable, "-c", KILLED_AT_STATEMENT, words], **site.environment)
    ended = doomed.run(*command, check=False, timeout=120)
    assert ended.returncode == -signal.SIGKILL, ended.stderr


def test_a_start_killed_between_a_migration_and_its_record_starts_next_time(site):
    kill_before("INSERT django_migrations screening 0001", site, "serve", "--port", 0)
    kill_before("INSERT django_migrations screening 0004", site, "migrate")
    assert health(site.serve()).ok


def test_tables_that_an_earlier_release_left_unrecorded_are_taken_up(install):
    site = install()
    site.run("migrate", "screening", "0001")
    with closing(sqlite3.connect(site.data / "hcad.sqlite3", isolation_level=None)) as database:
        database.execute("DELETE FROM django_migrations WHERE app = 'screening'")
    assert health(site.serve()).ok


def test_a_restore_killed_once_its_rows_are_in_can_be_run_again(site):
    backup = RELEASED / "backup.zip"
    kill_before("UPDATE screening_installation key_fingerprint", site, "restore", backup)
    site.run("restore", backup)
    assert health(site.serve()).ok
    assert int(site.python("print(Student.objects.count())")) > 0
