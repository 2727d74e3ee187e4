"""Large bodies, paused downloads and idle connections, against a real web process."""

import json
import socket
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, IncompleteRead
from pathlib import Path

import psutil
import pytest
import requests

from rules.items import KEYS
from spreadsheets.limits import MEGABYTE
from tests.support.installation import Installation, Person, health
from tests.support.servers import wait_for

PASSWORD = "seven green teapots"
ADMIN = f"""
from screening.accounts.tokens import make_token
admin = User.objects.create(email="ada@example.org", name="Ada", is_admin=True)
admin.set_password("{PASSWORD}")
admin.save()
print(make_token(admin, "Test", 1, True))
"""
# The roster's own download, with 40 MB of rows that take no time to find.
LONG_ROSTER = """
import django, os
os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
django.setup()
from screening.imports.rosters import export
export.roster_rows = lambda user: (["x" * 2000] for _ in range(20_000))
"""
OPEN_FILES = "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, {}))"
WINDOWS_SELECT = """
import select
del select.poll
def limited(*lists, real=select.select):
    if max(map(len, lists[:3])) > 512:
        raise ValueError("too many file descriptors in select()")
    return real(*lists)
select.select = limited
"""
FILE = {"Content-Type": "multipart/form-data; boundary=b"}


def after(code):
    return [sys.executable, "-c", f"{code}\nfrom config.cli import main; main()"]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("stress"), after(LONG_ROSTER)) as site:
        site.environment["TMPDIR"] = str(tmp_path_factory.mktemp("spool"))
        site.server = site.serve()
        site.token = {"Authorization": f"Bearer {site.python(ADMIN)}"}
        site.admin = Person(site.server, "ada@example.org", PASSWORD)
        site.cookie = {"Cookie": f"hcad_session={site.admin.session.cookies['hcad_session']}"}
        yield site
        assert "Traceback" not in site.logs


@pytest.fixture
def begin(site):
    """begin(method, path, headers) sends only the headers, and leaves the connection open."""
    with ExitStack() as stack:

        def begin(method, path, headers):
            connection = HTTPConnection(site.server.url.removeprefix("http://"), timeout=15)
            stack.enter_context(closing(connection)).request(method, path, headers=headers)
            return connection

        yield begin


def of_size(megabytes):
    return {"Content-Length": str(megabytes * MEGABYTE)}


def spooled(site):
    """Bytes in the web process's temporary files, which have no names."""
    total = 0
    for file in Path(f"/proc/{site.server.running.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            total += file.stat().st_size * str(file.readlink()).startswith(site.environment["TMPDIR"])
    return total


def peak_memory(site):
    status = Path(f"/proc/{site.server.running.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024


@pytest.mark.parametrize("cookie", [{}, {"Cookie": "hcad_session=" + "a" * 32}])
@pytest.mark.parametrize("framing", [of_size(100), {"Transfer-Encoding": "chunked"}])
def test_a_strangers_large_body_is_not_stored_and_gets_our_page(site, begin, framing, cookie):
    connection, piece = begin("POST", "/rosters/", FILE | framing | cookie), b"x" * MEGABYTE
    for _ in range(99):
        connection.send(piece if "Content-Length" in framing else b"100000\r\n%b\r\n" % piece)
        assert spooled(site) < 4 * MEGABYTE
    response = connection.getresponse()
    assert response.status == 413
    assert "only while you are signed in" in response.read().decode()


def test_a_signed_in_upload_may_be_large_and_past_the_limit_is_refused_before_it_is_sent(site, begin):
    fields = {"csrfmiddlewaretoken": site.admin.session.cookies["hcad_csrf"]}
    file = {"file": ("rules.json", b" " * 20 * MEGABYTE)}
    taken = site.admin.session.post(
        f"{site.server.url}/model/versions/import/", fields, files=file, timeout=30
    )
    assert taken.status_code == 200
    assert "Sign out" in taken.text

    response = begin("POST", "/rosters/", FILE | site.cookie | of_size(240)).getresponse()
    assert response.status == 413
    assert "The file is larger than 150 MB" in response.read().decode()
    assert begin("POST", "/rosters/", site.cookie | of_size(4)).getresponse().status == 413


def test_bodies_together_have_a_limit_and_strangers_take_no_room_from_staff(site, begin):
    def status(path, headers):
        return requests.post(site.server.url + path, b" " * MEGABYTE, headers=headers, timeout=30).status_code

    waiting = [begin("POST", "/accounts/login/", of_size(3)) for _ in range(10)]
    while status("/accounts/login/", {}) != 503:
        # Asking takes room too, and may have had one of them turned away.
        waiting.append(begin("POST", "/accounts/login/", of_size(3)))
        assert len(waiting) < 20
    assert 503 not in (status("/rosters/", FILE | site.cookie), status("/rosters/", site.cookie))
    assert Person(site.server, "ada@example.org", PASSWORD).get("/").ok
    for connection in waiting:
        connection.close()
    wait_for(lambda: status("/accounts/login/", {}) == 403, seconds=5)


def test_the_api_refuses_a_large_body_in_its_own_words(site, begin):
    for headers, expected in [
        (site.token | of_size(33), (413, "too_large")),
        ({"Authorization": "Bearer revoked"} | of_size(5), (401, "authentication_failed")),
    ]:
        response = begin("POST", "/api/v1/score/batch/", headers).getresponse()
        assert (response.status, json.load(response)["code"]) == expected


def post_json(site, path, body):
    headers = site.token | {"Content-Type": "application/json"}
    return requests.post(f"{site.server.url}/api/v1/{path}", body.encode(), headers=headers, timeout=60)


def test_no_json_body_takes_much_memory_to_refuse(site):
    for path, body, words in [
        ("score/batch/", '{"checklists": [' + "{}," * 10_800_000 + "{}]}", "at most 50,000 checklists"),
        ("score/batch/", '{"checklists": [[' + "[]," * 10_800_000 + "0]]}", "at most 50,000 checklists"),
        ("score/batch/", json.dumps(dict.fromkeys(range(700_000), 0)), "not taken here"),
        ("score/batch/", '{"checklists": [{"listen": "😀' + "y" * 31 * MEGABYTE + '"}]}', "at most 1 MB"),
        ("consent/", '{"students": [' + "0," * 500_000 + "0]}", "at most 50,000 values"),
    ]:
        refused = post_json(site, path, body)
        assert refused.status_code in (400, 413)
        assert words in refused.json()["error"]
        assert peak_memory(site) < 400 * MEGABYTE


def test_the_largest_batch_of_real_checklists_is_scored(site):
    body = json.dumps({"checklists": [dict.fromkeys(KEYS, "no")] * 50_000}, indent=2)
    assert len(post_json(site, "score/batch/", body).json()["results"]) == 50_000


def test_paused_downloads_hold_no_thread_and_only_so_much_space(site, begin):
    paused = [begin("GET", "/rosters/export/", site.cookie).getresponse() for _ in range(9)]
    assert [response.status for response in paused] == [200] * 9
    assert health(site.server).ok
    # The first to fall silent is dropped, in a way that its browser cannot take for the file's end.
    whole = len(site.admin.get("/rosters/export/").content)
    wait_for(lambda: spooled(site) < 300 * MEGABYTE, seconds=20)
    outcomes = []
    for response in paused:
        try:
            outcomes.append(len(response.read()))
        except (IncompleteRead, ConnectionError):
            outcomes.append("failed")
    assert set(outcomes) == {whole, "failed"}


def test_pipelined_requests_pile_up_no_responses(site):
    with socket.create_connection(("127.0.0.1", int(site.server.url.rpartition(":")[2])), 15) as connection:
        connection.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n" * 50)
        assert connection.makefile("rb").read().count(b"200 OK") == 1


@pytest.mark.parametrize(
    ("system", "idle", "kept"),
    [(OPEN_FILES.format(4096), 300, 300), (OPEN_FILES.format(256), 260, 40), (WINDOWS_SELECT, 600, 300)],
    ids=["macOS", "256 files at most", "Windows"],
)
def test_idle_connections_keep_nobody_out(site, install, system, idle, kept):
    limited = install(program=after(system), HCAD_DATA_DIR=str(site.data))
    web = limited.serve()
    with ExitStack() as stack:
        for _ in range(idle):
            stack.enter_context(socket.create_connection(("127.0.0.1", int(web.url.rpartition(":")[2]))))
        assert requests.get(f"{web.url}/accounts/login/", timeout=15).ok
        assert len(psutil.Process(web.running.pid).net_connections()) > kept
    assert "Traceback" not in web.output
