"""What `server_files` writes, read by systemd and Caddy themselves, and then run on loopback."""

import os
import re
import shlex
import subprocess
from types import SimpleNamespace
from urllib.parse import urlencode

import psutil
import pytest
import requests

from tests.support.servers import Process, free_port
from tests.support.world import PASSWORD

DOMAIN = "checklist.example.org"
# Caddy then issues its own certificate, asks no authority, and listens only on loopback.
ON_LOOPBACK = """
	local_certs
	ocsp_stapling off
	auto_https disable_redirects
	http_port {}
	https_port {}
"""


@pytest.fixture
def written(install, tmp_path):
    site, odd, port = install(), tmp_path / "100%h ours", free_port()
    odd.mkdir()
    (odd / "hcad-screen").symlink_to(site.program[0])
    paths = ["--program", odd / "hcad-screen", "--data-dir", odd / "data", "--out", tmp_path / "out"]
    site.run("server_files", DOMAIN, "--port", port, *paths)
    assert not site.data.exists() and not (odd / "data").exists()
    return SimpleNamespace(
        site=site,
        port=port,
        data=odd / "data",
        unit=tmp_path / "out/hcad-screen.service",
        caddyfile=tmp_path / "out/Caddyfile",
        for_caddy=os.environ | dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(tmp_path)),
    )


def test_systemd_and_caddy_accept_the_files(written, needs):
    verify = [needs("systemd-analyze"), "verify", written.unit]
    # It only warns of a line that it cannot read.
    checked = subprocess.run(verify, capture_output=True, text=True)
    assert (checked.returncode, "hcad-screen" in checked.stderr) == (0, False), checked.stderr
    debug = os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    as_read = subprocess.run(verify, capture_output=True, text=True, env=debug).stdout
    assert f"Environment: HCAD_DATA_DIR={written.data}\n" in as_read

    validate = [needs("caddy"), "validate", "--config", written.caddyfile]
    checked = subprocess.run(validate, capture_output=True, text=True, env=written.for_caddy)
    assert checked.returncode == 0 and '"warn"' not in checked.stderr, checked.stderr


def start_service(unit, log):
    def words(key):
        return shlex.split(" ".join(re.findall(f"^{key}=(.*)", unit.read_text(), re.M)).replace("%%", "%"))

    environment = {"PATH": os.defpath} | dict(each.split("=", 1) for each in words("Environment"))
    return Process(words("ExecStart"), log, env=environment, cwd="/")


def start_caddy(caddy, written, port):
    text = written.caddyfile.read_text()
    assert "\tadmin off\n\tskip_install_trust\n" in text and f"\n{DOMAIN} {{\n" in text
    text = text.replace("\tadmin off\n", "\tadmin off" + ON_LOOPBACK.format(free_port(), port))
    written.caddyfile.write_text(text.replace(f"\n{DOMAIN} {{\n", f"\n{DOMAIN} {{\n\tbind 127.0.0.1\n"))
    command = [caddy, "run", "--config", written.caddyfile]
    return Process(command, written.caddyfile.with_suffix(".log"), env=written.for_caddy)


def test_the_files_serve_https_and_only_another_device_proves_it(written, needs, tmp_path):
    port, address, jar = free_port(), f"https://{DOMAIN}", tmp_path / "cookies"
    web = start_service(written.unit, tmp_path / "service.log")
    written.site.processes.append(web)
    proxy = start_caddy(needs("caddy"), written, port)
    written.site.processes.append(proxy)

    def browse(url, *options):
        command = [needs("curl"), "-sSfL", "--noproxy", "*", "--connect-to", f"::127.0.0.1:{port}"]
        command += ["--cacert", tmp_path / "caddy/pki/authorities/local/root.crt", "-b", jar, "-c", jar]
        return subprocess.check_output([*command, *options, url], text=True, timeout=60)

    link = web.until(lambda: re.search(rf"{address}/accounts/link/\S+", web.output))[0]
    form = proxy.until(lambda: browse(link), ignoring=subprocess.CalledProcessError)
    for process in (web, proxy):
        assert {each.laddr.ip for each in psutil.Process(process.running.pid).net_connections()} == {
            "127.0.0.1"
        }
    fields = dict.fromkeys(re.findall(r'type="password" name="(\w+)"', form), PASSWORD)
    fields |= {"name": "Ada", "email": "ada@example.org"}
    fields["csrfmiddlewaretoken"] = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', form)[1]
    assert "Show the QR code" in browse(link, "-H", f"Origin: {address}", "-d", urlencode(fields))

    code = re.search(rf"{address}(/check/\w+/)", browse(f"{address}/manage/address/"))[1]
    assert "This does not count" in browse(address + code)
    assert "This does not count" in browse(address + code, "-H", "X-Forwarded-For: 203.0.113.9")
    # As Caddy passes on a phone's request. A test has no second device.
    forwarded = {"Host": DOMAIN, "X-Forwarded-For": "203.0.113.9", "X-Forwarded-Proto": "https"}
    phone = requests.get(f"http://127.0.0.1:{written.port}{code}", headers=forwarded, timeout=30)
    assert "It works on this device" in phone.text

    # What `systemctl restart` does, as after an upgrade.
    web.running.terminate()
    assert web.running.wait(30) == 0
    assert (written.data / "hcad.sqlite3").is_file()
    web.start()
    page = web.until(lambda: browse(f"{address}/manage/address/"), ignoring=subprocess.CalledProcessError)
    assert "It has been opened from the internet" in page and "It uses HTTPS" in page

    # Root's command finds the same records and address. A stand-in for `runuser` stays the same user.
    (tmp_path / "runuser").write_text('#!/bin/sh\nshift 3\nexec "$@"\n')
    (tmp_path / "runuser").chmod(0o755)
    command = ["sh", written.unit.with_name("hcad-screen"), "reset_sign_in", "ada@example.org"]
    printed = subprocess.check_output(command, env={"PATH": f"{tmp_path}:{os.defpath}"}, text=True)
    assert 'type="password"' in browse(printed.strip())
