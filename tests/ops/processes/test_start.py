"""Starting from nothing: in the checkout, from a wheel and from a git URL."""

import re
import secrets
import shutil
import signal
import stat
import subprocess
import sys

import psutil
import pytest
import requests

from tests.support.installation import ROOT, Person, health, plain_environment, wait_until_serving
from tests.support.servers import Process, free_port


@pytest.fixture(scope="module")
def source(tmp_path_factory, needs):
    """A repository of the files as they are now, committed or not."""
    git, copy = needs("git"), tmp_path_factory.mktemp("source") / "hcad-screen"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__", "uv.lock", "dist"))
    who = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], [*who, "commit", "-qm", "Source"]):
        subprocess.run([git, *step], cwd=copy, check=True)
    return copy


@pytest.fixture(scope="module", params=["wheel", "git"])
def program(request, source, tmp_path_factory, needs):
    folder = tmp_path_factory.mktemp(request.param)

    def uv(*arguments):
        subprocess.run([needs("uv"), "-q", *arguments], cwd=folder, env=plain_environment(), check=True)

    uv("venv", "--python", sys.executable, "venv")
    if request.param == "wheel":
        uv("build", "--wheel", "--out-dir", ".", source)
        # With the image's pins, as the Dockerfile installs it.
        uv("pip", "install", "--python", "venv", "-c", ROOT / "deploy/constraints.txt", *folder.glob("*.whl"))
    else:
        uv("pip", "install", "--python", "venv", f"git+{source.as_uri()}")
    return [folder / "venv/bin/hcad-screen"]


def assert_private(site, web):
    listening = [
        each.laddr.ip for each in psutil.Process(web.running.pid).net_connections() if not each.raddr
    ]
    assert set(listening) == {"127.0.0.1"}
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in [site.data, *site.data.rglob("*")]}
    assert {"secret-key", "hcad.sqlite3"} <= set(modes)
    assert set(modes.values()) == {0o600, 0o700}, modes
    missing = requests.get(f"{web.url}/no-such-page/", timeout=30)
    assert missing.status_code == 404
    assert "DEBUG" not in missing.text


@pytest.mark.parametrize("program", ["wheel"], indirect=True)
def test_everything_that_the_image_installs_is_pinned(program, needs):
    frozen = subprocess.check_output(
        [needs("uv"), "pip", "freeze", "--python", program[0].parents[1]], text=True
    )
    pinned = (ROOT / "deploy/constraints.txt").read_text().split()
    assert [line for line in frozen.splitlines() if line not in pinned and "hcad-screen" not in line] == []


def test_serve_works_outside_the_checkout(install, program):
    site = install(program=program)
    web = site.serve()
    page = requests.get(re.findall(r"http://\S+", web.output)[-1], timeout=30)
    assert 'type="password"' in page.text
    for address in re.findall(r'"(/static/[^"]+)"', page.text):
        asset = requests.get(web.url + address, timeout=30)
        assert (asset.status_code, asset.headers["Cache-Control"].endswith("immutable")) == (200, True)
    assert "site.css" in page.text
    assert_private(site, web)
    assert web.stop() == 0
    assert not re.search("WARNING|ERROR|Traceback", web.output), web.output


def test_demo_works_outside_the_checkout(install, program):
    # Whatever the environment names, the demo keeps to its own folder.
    site = install(program=program, DATABASE_URL="sqlite:///real.sqlite3")
    web = site.serve("demo")
    accounts = re.findall(r"(\S+@demo\.example)\s+(\S+)", web.output)
    assert len(accounts) == 4
    for email, password in accounts:
        home = Person(web, email, password).get("/")
        assert (home.status_code, "fictional" in home.text) == (200, True)
    assert_private(site, web)
    assert not (site.folder / "real.sqlite3").exists()
    assert web.stop(signal.SIGINT) == 0


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_processes_that_start_together_on_an_empty_database_all_serve(install, database, request):
    settings = {}
    if database == "postgresql":
        settings["DATABASE_URL"] = request.getfixturevalue("postgresql").new_database()
    site = install(**settings)
    for web in [site.serve(wait=False), site.serve(wait=False)]:
        wait_until_serving(web)
        assert health(web).json()["status"] == "ok"


def test_connections_to_postgresql_compile_no_query(install, postgresql):
    code = "from django.db import connection; print(*connection.cursor().execute('SHOW jit').fetchone())"
    assert install(DATABASE_URL=postgresql.new_database()).python(code) == "off"


def test_a_redis_server_reached_over_tls_must_have_a_trusted_certificate(install, needs, tmp_path):
    port, key, certificate = free_port(), tmp_path / "key", tmp_path / "certificate"
    signing = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([needs("openssl"), *signing, "-keyout", key, "-out", certificate], check=True)
    tls = [
        "--tls-port",
        port,
        "--tls-cert-file",
        certificate,
        "--tls-key-file",
        key,
        "--tls-auth-clients",
        "no",
    ]
    site = install(CELERY_BROKER_URL=f"rediss://localhost:{port}/0")
    redis = Process(
        [needs("redis-server"), "--bind", "127.0.0.1", "--port", 0, *tls], tmp_path / "log", cwd=tmp_path
    )
    site.processes.append(redis)
    redis.until(lambda: "Ready to accept" in redis.output)
    connect = "from config.celery import app; app.connection().connect()"
    assert "CERTIFICATE_VERIFY_FAILED" in site.run("shell", "--command", connect, check=False).stderr
    site.environment["SSL_CERT_FILE"] = str(certificate)
    site.python(connect)


def test_commands_work_before_the_first_serve(install):
    assert install().run("export_roster").stdout.startswith("student_id,")


def test_serve_answers_to_the_host_that_it_was_given(install):
    site, port = install(), free_port()
    web = site.start("serve", "--host", "127.0.0.2", "--port", port)
    web.url = f"http://127.0.0.2:{port}"
    wait_until_serving(web)
    assert f"is at {web.url}/" in web.output
    assert requests.get(web.url, headers={"Host": "elsewhere.example"}, timeout=30).status_code == 400
    taken = site.run("serve", "--host", "127.0.0.2", "--port", port, check=False)
    assert "Try another --port" in taken.stderr


@pytest.mark.parametrize(
    ("command", "settings", "hint"),
    [
        ("serve", {"HCAD_SITE_URL": "checklist.example.org"}, "HCAD_SITE_URL must look like https://"),
        ("createsuperuser", {}, "`serve` prints a link"),
        ("worker", {}, "Set CELERY_BROKER_URL"),
        ("migrate", {"DATABASE_URL": "sqlite:///no/such/folder.sqlite3"}, "Cannot open"),
    ],
)
def test_misconfiguration_stops_start_up_with_a_hint(install, command, settings, hint):
    stopped = install(**settings).run(command, check=False)
    assert stopped.returncode == 1
    assert hint in stopped.stderr
    assert "Traceback" not in stopped.stderr


def test_a_database_that_is_not_there_stops_start_up_with_a_hint(install, postgresql):
    stopped = install(DATABASE_URL=postgresql.url("misspelt")).run("serve", check=False)
    assert "does not exist" in stopped.stderr
    assert "Check DATABASE_URL" in stopped.stderr


def test_production_settings_pass_the_deployment_checks(install):
    site = install(HCAD_SITE_URL="https://checklist.example.org", HCAD_SECRET_KEY=secrets.token_urlsafe(50))
    assert "no issues (0 silenced)" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_the_web_process_starts_without_the_heavy_libraries(install):
    loaded = install().python(
        "import sys, config.serving, config.urls, screening.tasks\n"
        "print(*{'numpy', 'pandas', 'scipy', 'sklearn', 'openpyxl', 'msal'} & set(sys.modules))"
    )
    assert loaded == ""
