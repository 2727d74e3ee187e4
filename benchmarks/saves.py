"""The web process's processor time for one saved row: `python -m benchmarks.saves`. Needs Linux.

The saves are those of `benchmarks.load`, sent one at a time to a real server. Add `postgresql` to use that.
"""

import os
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks.district import CLASS_SIZE, open_district
from benchmarks.load import SAVE_EVERY, SECONDS, signed_in
from tests.support.installation import Installation
from tests.support.servers import PostgreSQL

TEACHERS = 60


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ["DATABASE_URL"] = stack.enter_context(PostgreSQL()).url() if sys.argv[1:] else ""
        open_district(2 * TEACHERS * CLASS_SIZE)
        settings = {name: os.environ[name] for name in ("HCAD_DATA_DIR", "HCAD_SECRET_KEY", "DATABASE_URL")}
        web = stack.enter_context(Installation(folder, **settings)).serve()
        teachers = [signed_in(2 * (n + 1), web.url) for n in range(TEACHERS)]
        for teacher in teachers:
            teacher.open_class()
            teacher.save()
        before = processor_seconds(web.running.pid)
        statuses = [teacher.save() for _ in range(SECONDS // SAVE_EVERY) for teacher in teachers]
        spent = processor_seconds(web.running.pid) - before
        assert set(statuses) == {200}
        print(f"{1000 * spent / len(statuses):.2f} ms of processor time a save, over {len(statuses)} saves")


if __name__ == "__main__":
    main()
