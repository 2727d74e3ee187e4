import secrets
import subprocess
import sys
from contextlib import ExitStack
from itertools import count

import pytest

from tests.support.installation import ROOT, Installation, plain_environment
from tests.support.servers import PgBouncer, PostgreSQL, ProgramMissing, Redis, program


def started(kind, *arguments):
    try:
        return kind(*arguments)
    except ProgramMissing as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="session")
def needs():
    """needs("name") is the path of that program, or skips the test."""
    return lambda name: started(program, name)


@pytest.fixture(scope="module")
def postgresql():
    with started(PostgreSQL) as server:
        yield server


@pytest.fixture(scope="module")
def pgbouncer(postgresql):
    with started(PgBouncer, postgresql) as server:
        yield server


@pytest.fixture(scope="module")
def redis_server():
    with started(Redis) as server:
        yield server


@pytest.fixture(scope="session")
def secret_key():
    return secrets.token_urlsafe(50)


@pytest.fixture(scope="session")
def fill_district(secret_key):
    """fill_district(url) puts 1,200 simulated students in 40 classes into an empty database."""

    def fill(url):
        code = "from benchmarks.district import open_district; open_district(1200)"
        environment = plain_environment() | {"DATABASE_URL": url, "HCAD_SECRET_KEY": secret_key}
        subprocess.run([sys.executable, "-c", code], env=environment, cwd=ROOT, check=True)
        return url

    return fill


@pytest.fixture
def install(tmp_path):
    """install(**environment) is a new installation, whose processes end with the test."""
    with ExitStack() as stack:
        numbers = count(1)
        yield lambda **settings: stack.enter_context(
            Installation(tmp_path / f"site-{next(numbers)}", **settings)
        )
