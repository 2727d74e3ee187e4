import os
import shlex
import subprocess
from io import StringIO

import pytest
from django.core.management import CommandError, call_command


def write(out, domain="checklist.example.org", *options):
    said = StringIO()
    call_command("server_files", "--program=/opt/hcad", f"--out={out}", *options, "--", domain, stdout=said)
    return said.getvalue()


@pytest.mark.parametrize("typed", ["Oak.Example.org", "https://oak.example.org/", " oak.example.org. "])
def test_a_domain_is_taken_as_it_is_pasted(tmp_path, typed):
    write(tmp_path, typed)
    assert "\noak.example.org {\n" in (tmp_path / "Caddyfile").read_text()
    assert '"HCAD_SITE_URL=https://oak.example.org"' in (tmp_path / "hcad-screen.service").read_text()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        *(
            ([domain], "Give a domain such as")
            for domain in (
                *("", "oak", "192.0.2.1", "::1", "http://oak.org", "oak.org:8443", "oak.org/a", "*.oak.org"),
                *("oak school.org", "oak..org", "-oak.org", "oak.org {", "oak.org\nb.org", "oak%n.org"),
                "a" * 64 + ".org",
            )
        ),
        (["école.org"], "xn--"),
        (["oak.local"], "cannot get a certificate"),
        (["oak.org", "--port=443"], "--port"),
        (["oak.org", "--data-dir=data"], "whole path"),
        (["oak.org", "--data-dir=/var/"], "for the site alone"),
        (["oak.org", "--data-dir=/etc/hcad"], "cannot write"),
        (["oak.org", "--data-dir=/srv/a\nUser=root"], "line break"),
        (["oak.org", "--program=/opt/$a/hcad"], "cannot hold"),
        (["oak.org", "--program=/root/hcad"], "cannot open"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_written(tmp_path, arguments, reason):
    with pytest.raises(CommandError, match=reason):
        write(tmp_path / "out", *arguments)
    assert not (tmp_path / "out").exists()


def test_it_replaces_only_its_own_files(tmp_path):
    write(tmp_path, "first.example.org")
    write(tmp_path, "second.example.org")
    assert "second.example.org" in (tmp_path / "Caddyfile").read_text()
    (tmp_path / "Caddyfile").write_text("another site")
    with pytest.raises(CommandError, match="left alone"):
        write(tmp_path)
    assert (tmp_path / "Caddyfile").read_text() == "another site"
    with pytest.raises(CommandError, match="Cannot write"):
        write(tmp_path / "Caddyfile")


def test_the_printed_commands_name_each_path_whole(tmp_path):
    said = write(tmp_path / "a b", "oak.org", "--data-dir=/srv/100% ours")
    words = shlex.split(said.split("\n\n")[1])
    assert {"/srv/100% ours", *map(str, (tmp_path / "a b").iterdir())} <= set(words)


def test_root_can_restore_a_file_that_the_sites_user_cannot_open(tmp_path):
    write(tmp_path)
    (tmp_path / "runuser").write_text('#!/bin/sh\nshift 4\necho "$@" "$(cat)"\n')
    (tmp_path / "runuser").chmod(0o755)
    (tmp_path / "a backup").write_text("records")

    def given(*words):
        options = {"env": {"PATH": f"{tmp_path}:{os.defpath}"}, "cwd": tmp_path, "text": True}
        return subprocess.check_output(["sh", "hcad-screen", *words], input="typed", **options).strip()

    assert given("restore", "a backup") == "restore - records"
    assert given("restore", "missing") == "restore missing typed"
    assert given("backup", "a backup") == "backup a backup typed"


def test_the_servers_own_caddyfile_is_kept(tmp_path):
    [line] = (each for each in write(tmp_path / "out").splitlines() if each.endswith("/etc/caddy/"))
    (tmp_path / "Caddyfile").write_text("another site")
    for _ in range(2):
        subprocess.run([*shlex.split(line)[:-1], tmp_path], check=True)
    assert "another site" in [each.read_text() for each in tmp_path.glob("Caddyfile.*")]
