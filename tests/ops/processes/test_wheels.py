"""The README's commands need no compiler on a school's own Mac or Windows computer."""

import shutil
import subprocess

import pytest

from tests.support.installation import ROOT

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PLATFORMS = {
    "x86_64-apple-darwin": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    # PyYAML has no wheel there for 3.11.
    "aarch64-pc-windows-msvc": PYTHONS[1:],
}


@pytest.fixture(scope="module")
def uv(needs, tmp_path_factory):
    """Runs beside `chosen.txt`: the versions that `uv run` picks in a new clone."""
    folder = tmp_path_factory.mktemp("clone")
    shutil.copy(ROOT / "pyproject.toml", folder)

    def run(*arguments):
        command = [needs("uv"), "--no-python-downloads", *arguments]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run("export", "--no-emit-project", "--no-hashes", "--output-file", "chosen.txt")
    return run


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_chosen_version_has_a_wheel(uv, platform):
    for python in PLATFORMS[platform]:
        target = ["--python-platform", platform, "--python-version", python]
        installed = uv("pip", "compile", "chosen.txt", "--only-binary", ":all:", *target)
        for package in ("psycopg-binary", "pyrage"):
            assert (f"{package}==" in installed) == (platform != "aarch64-pc-windows-msvc")
