"""What was stored with a released commit opens whole, and that commit's API example still runs."""

import csv
import gzip
import io
import json
import os
import re
import sqlite3
import subprocess
from contextlib import closing

import requests

from rules.items import KEYS
from tests.support.installation import ROOT, Person
from tests.support.world import PASSWORD

RELEASED = ROOT / "tests/released/5aa6a70"
FACTS = json.loads((RELEASED / "facts.json").read_text())
SECRET_KEY = "a-key-for-fictional-records-that-guards-nothing-0123456789"
NOT_RECORDS = ("django_", "auth_", "sqlite_", "cache", "screening_installation", "mfa_")
# A table that has since been parted, put together again.
AS_RELEASED = {
    "screening_request": """(
        SELECT asked.*, answered_at, checklist_id, coalesce(not_known, 0) AS not_known, expires_at,
            coalesce(token_hash, '') AS token_hash, coalesce(comment, '') AS comment,
            coalesce(learning, '') AS learning, coalesce(friendships, '') AS friendships,
            coalesce(daily_life, '') AS daily_life, coalesce(six_months, '') AS six_months,
            coalesce(known_six_weeks, '') AS known_six_weeks
        FROM screening_raterinvitation asked
        LEFT JOIN screening_reply ON invitation_id = asked.id
        LEFT JOIN screening_parentlink link ON link.id = link_id)"""
}
# Sentences that are now made from a kind and its parameters.
WORDED = {"screening_logentry": "what", "screening_caseevent": "summary"}
READ_WORDS = """
import json
from allauth.mfa.utils import decrypt
print(json.dumps({
    "screening_logentry": [each.summary for each in LogEntry.objects.order_by("pk")],
    "screening_caseevent": [each.summary for each in CaseEvent.objects.order_by("pk")],
    "two-step secret": decrypt(Authenticator.objects.get().data["secret"]),
}))
"""


def released_database(path):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(gzip.decompress((RELEASED / "database.sqlite3.gz").read_bytes()))
    return path


def rows(database, table, columns):
    def comparable(value):
        return json.loads(value) if isinstance(value, str) and value.startswith(("{", "[")) else value

    names = ", ".join(f'"{each}"' for each in columns)
    found = database.execute(f"SELECT {names} FROM {table} ORDER BY 1")
    return [list(map(comparable, row)) for row in found]


def assert_holds_every_record(site, tmp_path):
    words, compared = json.loads(site.python(READ_WORDS)), 0
    assert words["two-step secret"] == "JBSWY3DPEHPK3PXP"
    with (
        closing(sqlite3.connect(released_database(tmp_path / "released.sqlite3"))) as before,
        closing(sqlite3.connect(site.data / "hcad.sqlite3")) as after,
    ):
        for (table,) in before.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            if table.startswith(NOT_RECORDS):
                continue
            columns = [name for _, name, *_ in before.execute(f"PRAGMA table_info({table})")]
            if table in WORDED:
                columns.remove(WORDED[table])
                sentences = [text for _, text in rows(before, table, ["id", WORDED[table]])]
                assert words[table][: len(sentences)] == sentences
            stored = rows(before, table, columns)
            found = rows(after, AS_RELEASED.get(table, table), columns)
            # Each backup adds its own entry to the log.
            assert (found[: len(stored)] if table == "screening_logentry" else found) == stored, table
            compared += len(stored)
    assert compared > 4000


def test_a_released_database_is_upgraded_whole_and_its_links_still_work(install, tmp_path):
    site = install(HCAD_SECRET_KEY=SECRET_KEY)
    released_database(site.data / "hcad.sqlite3")
    site.run("migrate")
    assert_holds_every_record(site, tmp_path)

    web = site.serve()
    assert requests.get(f"{web.url}/parent/{FACTS['parent_token']}/").status_code == 200
    bearer = {"Authorization": f"Bearer {FACTS['api_token']}"}
    case = requests.get(f"{web.url}/api/v1/cases/{FACTS['case']}/", headers=bearer).json()
    here = f"/cases/{case['id']}/"
    pages = {
        "counsellor": [here, f"{here}referral/", f"/privacy/students/{case['student']}/", "/overview/"],
        "admin": [
            "/",
            "/privacy/log/",
            "/model/comparison/",
            "/model/",
            "/model/versions/",
            *(
                f"/model/versions/{version}/{page}"
                for version in (2, 3)
                for page in ("", "trade-off/", "card/")
            ),
        ],
        "teacher": ["/"],
    }
    for role, addresses in pages.items():
        person = Person(web, f"{role}@demo.example", PASSWORD)
        assert {each: person.get(each).status_code for each in addresses} == dict.fromkeys(addresses, 200)
        if role == "counsellor":
            for page in ("plan/", "plan/edit/", "plan/versions/1/"):
                assert "Finishes the first task of most lessons unprompted." in person.get(here + page).text


def test_a_released_backup_restores_whole(install, tmp_path):
    site = install()
    site.run("restore", RELEASED / "backup.zip")
    assert_holds_every_record(site, tmp_path)


def test_released_rows_are_upgraded_whole_on_postgresql(install, postgresql, secret_key, tmp_path):
    """A restore loads the rows into the released schema, and then migrates them."""
    large, small = install(DATABASE_URL=postgresql.new_database(), HCAD_SECRET_KEY=secret_key), install()
    large.run("restore", RELEASED / "backup.zip")
    large.run("backup", tmp_path / "upgraded.backup")
    small.run("restore", tmp_path / "upgraded.backup")
    assert_holds_every_record(small, tmp_path)


def test_a_released_rule_file_gives_every_pattern_its_old_level(install):
    site = install()
    patterns = ([pattern >> place & 1 for place in range(len(KEYS))] for pattern in range(8192))
    (site.folder / "all.csv").write_text("".join(f"{','.join(map(str, row))}\n" for row in [KEYS, *patterns]))
    scored = site.run("score", "all.csv", "--rules", RELEASED / "rules.json").stdout
    assert "".join(row["level"][0] for row in csv.DictReader(io.StringIO(scored))) == FACTS["levels"]


def test_the_released_api_example_runs_against_the_demo(install, needs):
    needs("jq")
    web = install().serve("demo")
    web.until(lambda: "Ctrl+C" in web.output)
    tokens = {}
    for role, email, password in re.findall(r"(\w+) +(\S+@demo.example) +(\w+)", web.output):
        made = Person(web, email, password).post(
            "/accounts/tokens/new/", name="Example", access="change", days=1
        )
        tokens[role.upper()] = re.search(r"hcad_[\w-]{40,}", made.text)[0]
    example = (RELEASED / "api_example.sh").read_text()
    done = subprocess.run(
        [needs("bash"), "-e", "-o", "pipefail", "-c", example.replace("http://127.0.0.1:8000", web.url)],
        env={"PATH": os.environ["PATH"], **tokens},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    promised = re.findall(r"  # (.+)", example)
    assert len(promised) == 6
    assert [line for line in done.stdout.splitlines() if " " not in line] == promised
