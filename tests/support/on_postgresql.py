"""Run the tests on a throwaway PostgreSQL: `uv run python -m tests.support.on_postgresql pytest`."""

import os
import subprocess
import sys

from tests.support.servers import PostgreSQL

if __name__ == "__main__":
    # A test's rows are never committed, so autovacuum would tell the planner that every table is empty.
    with PostgreSQL("--fsync=off", "--autovacuum=off") as server:
        environment = {**os.environ, "HCAD_TEST_DATABASE_URL": server.url()}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
