"""An import that is killed half way, in a real process, leaves the roster as it was."""

import signal

import pytest
from django.db import connection

from tests.support.installation import Installation
from tests.support.servers import PostgreSQL

KILLED_AFTER_THE_LAST_WRITE = """
import os, signal
from django.core.management import call_command
from screening.imports.rosters import applying

update = applying._update_students
applying._update_students = lambda *arguments: (update(*arguments), os.kill(os.getpid(), signal.SIGKILL))
call_command("import_roster", "4.csv", "--school=Oak", "--apply")
"""


@pytest.fixture
def settings_for_database():
    if connection.vendor == "sqlite":
        yield {}
    else:
        with PostgreSQL("--fsync=off") as server:
            yield {"DATABASE_URL": server.url()}


@pytest.mark.slow
def test_a_killed_import_changes_nothing_and_can_be_run_again(tmp_path, settings_for_database):
    site = Installation(tmp_path, **settings_for_database)
    for year in (3, 4):
        # Enough for SQLite to spill uncommitted pages to its files.
        rows = (f"S{number},Ana Lee,{year},{year} room {number // 25}\n" for number in range(12_000))
        (tmp_path / f"{year}.csv").write_text("ID,Name,Year,Class\n" + "".join(rows))
    site.run("import_roster", "3.csv", "--school=Oak", "--apply")
    killed = site.run("shell", "--command", KILLED_AFTER_THE_LAST_WRITE, check=False)
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert "nothing to change" in site.run("import_roster", "3.csv", "--school=Oak").stdout
    again = site.run("import_roster", "4.csv", "--school=Oak", "--apply").stdout
    assert "12,000 moved" in again and "new class" in again and "Applied." in again
