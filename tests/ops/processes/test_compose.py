"""The Compose file as Compose reads it, and its proxy in front of a real web process."""

import json
import os
import re
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
import requests
import yaml
from django.urls import reverse

from config.environment import Environment
from tests.support.installation import ROOT, SERVICES, plain_environment
from tests.support.mail_server import PASSWORD
from tests.support.servers import Process, free_port

REQUIRED = {
    "HCAD_SITE_URL": "https://checklist.example.org",
    "HCAD_SECRET_KEY": "k",
    "POSTGRES_PASSWORD": "p",
}


@pytest.fixture
def compose_config(tmp_path, needs):
    docker = shutil.which("docker")
    is_plugin = docker and subprocess.run([docker, "compose", "version"], capture_output=True).returncode == 0
    compose = [docker, "compose"] if is_plugin else [needs("docker-compose")]
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config(**variables):
        (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in variables.items()))
        options = {"cwd": tmp_path, "env": plain_environment(), "capture_output": True, "text": True}
        return subprocess.run([*compose, "config"], **options)

    return config


def test_the_file_is_valid_and_publishes_only_the_proxy(compose_config):
    checked = compose_config(**REQUIRED, HCAD_TIME_ZONE="Europe/London")
    assert checked.returncode == 0, checked.stderr
    services = yaml.safe_load(checked.stdout)["services"]
    assert [name for name, service in services.items() if "ports" in service] == ["proxy"]
    assert all("healthcheck" in services[name] for name in set(services) - {"proxy", "migrate"})
    assert services["migrate"]["volumes"] == services["worker"]["volumes"]
    for name in ("web", "worker", "scheduler"):
        assert ("volumes" in services[name]) == (name == "worker")
        assert "size=2g" in services[name]["tmpfs"][0]
        assert services[name]["environment"]["HCAD_TIME_ZONE"] == "Europe/London"
        assert services[name]["depends_on"]["migrate"]["condition"] == "service_completed_successfully"


def test_a_mail_password_in_single_quotes_reaches_the_worker_whole(compose_config):
    checked = compose_config(**REQUIRED, EMAIL_URL=f"'smtp+tls://me:{PASSWORD}@127.0.0.1:587'")
    given = yaml.safe_load(checked.stdout)["services"]["worker"]["environment"]["EMAIL_URL"]
    env = Environment()
    # What Compose prints is itself a Compose file, in which $ is doubled.
    env.ENVIRON = {"EMAIL_URL": given.replace("$$", "$")}
    assert env.mail_server()["EMAIL_HOST_PASSWORD"] == PASSWORD


@pytest.mark.parametrize("missing", REQUIRED)
def test_no_secret_has_a_default(compose_config, missing):
    refused = compose_config(**{name: value for name, value in REQUIRED.items() if name != missing})
    assert refused.returncode != 0
    assert f"Set {missing} in .env" in refused.stderr


def test_the_health_check_asks_the_site_itself_whatever_proxy_is_set(install):
    web = install().web()
    _, _, *arguments = SERVICES["web"]["healthcheck"]["test"]
    check = [sys.executable, *(each.replace("http://127.0.0.1:8000", web.url) for each in arguments)]
    with socket.create_server(("127.0.0.1", 0)) as silent_proxy:
        proxied = {"HTTP_PROXY": f"http://127.0.0.1:{silent_proxy.getsockname()[1]}"}
        assert subprocess.run(check, env=proxied, timeout=10).returncode == 0
        web.kill()
        assert subprocess.run(check, env=proxied, timeout=10, capture_output=True).returncode == 1


def start_proxy(caddy, folder, site_url, web):
    """deploy/Caddyfile, with its containers' names and ports replaced by loopback ones."""
    environment = {
        **os.environ,
        "HCAD_SITE_URL": site_url,
        "XDG_DATA_HOME": folder,
        "XDG_CONFIG_HOME": folder,
    }
    adapted = subprocess.check_output(
        [caddy, "adapt", "--config", ROOT / "deploy/Caddyfile"], env=environment
    )
    port = web.url.rpartition(":")[2]
    adapted = adapted.decode().replace('"name":"web"', '"name":"127.0.0.1"').replace('"8000"', f'"{port}"')
    config = json.loads(adapted)
    [server] = config["apps"]["http"]["servers"].values()
    server["listen"] = [f"127.0.0.1{server['listen'][0]}"]
    server["automatic_https"] = {"disable_redirects": True}
    (folder / "caddy.json").write_text(json.dumps(config))
    return Process([caddy, "run", "--config", folder / "caddy.json"], folder / "caddy.log", env=environment)


def test_https_works_through_the_proxy_and_its_log_keeps_no_link(install, needs, tmp_path):
    caddy, site_url = needs("caddy"), f"https://localhost:{free_port()}"
    site = install(HCAD_SITE_URL=site_url)
    web = site.web()
    proxy = start_proxy(caddy, tmp_path, site_url, web)
    site.processes.append(proxy)
    browser = requests.Session()
    browser.trust_env, browser.verify = False, str(tmp_path / "caddy/pki/authorities/local/root.crt")
    proxy.until(lambda: browser.get(f"{site_url}/healthz").ok, ignoring=OSError)

    link = re.findall(r"https://\S+", web.output)[-1]
    form = browser.get(link)
    assert "max-age=31536000" in form.headers["Strict-Transport-Security"]
    fields = dict.fromkeys(re.findall(r'type="password" name="(\w+)"', form.text), "seven green teapots")
    fields |= {"name": "Ada", "email": "ada@example.org", "csrfmiddlewaretoken": browser.cookies["hcad_csrf"]}
    assert "Sign out" in browser.post(link, fields, headers={"Origin": site_url}).text
    assert {cookie.name for cookie in browser.cookies if cookie.secure} >= {"hcad_session", "hcad_csrf"}
    stylesheet = browser.get(site_url + re.search(r'"(/static/[^"]+site.css)"', form.text)[1])
    assert stylesheet.headers["Content-Encoding"] == "gzip"

    plain = requests.get(f"{web.url}/classes/", headers={"X-Forwarded-Proto": "http"}, allow_redirects=False)
    assert plain.headers["Location"] == f"{site_url}/classes/"

    web.kill()
    assert browser.get(link, headers={"Referer": link}).status_code >= 502
    proxy.until(lambda: '"status":50' in proxy.output)
    assert link.split("/")[-2] not in proxy.output


@pytest.mark.parametrize(("proxies", "believed"), [("0", "127.0.0.1"), ("1", "192.0.2.7")])
def test_only_our_own_proxy_is_believed_about_a_clients_address(install, proxies, believed):
    site = install(HCAD_PROXIES=proxies)
    web, browser = site.serve(), requests.Session()
    # The client made up the first address, and the proxy added the second.
    browser.headers["X-Forwarded-For"] = "198.51.100.1, 192.0.2.7"
    form = web.url + reverse("account_login")
    browser.get(form)
    guess = {"login": "a@example.org", "password": "wrong"}
    browser.post(form, guess | {"csrfmiddlewaretoken": browser.cookies["hcad_csrf"]})
    with closing(sqlite3.connect(site.data / "hcad.sqlite3")) as database:
        assert database.execute("SELECT network FROM screening_failedsignin").fetchall() == [(believed,)]
