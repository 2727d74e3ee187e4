"""Teachers saving a row every two seconds while an admin retrains, on a simulated district of 100,000.

`uv run python -m benchmarks.load` runs both installations; add `postgresql` or `embedded` for one,
and then any numbers of teachers, for a run with each.
Servers, workers and teachers all share this machine, and talk over loopback.
"""

import os
import secrets
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles

from benchmarks.district import PASSWORD, open_district
from tests.support.installation import Installation, Person
from tests.support.servers import PostgreSQL, Redis
from tests.support.teachers import Teacher

STUDENTS = 100_000
TEACHERS = {"postgresql": 200, "embedded": 50}
SECONDS = 30
SAVE_EVERY = 2
TARGET_MS = 150


def main(kind: str, *counts: int) -> bool:
    counts = counts or (TEACHERS[kind],)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
        if kind == "postgresql":
            settings["DATABASE_URL"] = stack.enter_context(PostgreSQL("--shared_buffers=512MB")).url()
            settings["CELERY_BROKER_URL"] = stack.enter_context(Redis()).url
        os.environ.update(settings)
        open_district(STUDENTS)
        settings |= {name: os.environ[name] for name in ("HCAD_DATA_DIR", "HCAD_SECRET_KEY")}
        site = stack.enter_context(Installation(folder, **settings))
        if kind == "postgresql":
            _settle()
            site.background("scheduler")
            site.worker()
            webs = [site.web(), site.web()]
        else:
            webs = [site.serve()]
        teachers = [signed_in(2 * (n + 1), webs[n % len(webs)].url) for n in range(max(counts))]
        admin, met = Person(webs[0], "admin@district.example", PASSWORD), True
        for count in counts:
            met &= _measure(kind, teachers[:count], admin)
        if not met:
            print(site.logs[-3000:])
        return met


def _settle() -> None:
    """Finish what loading two million rows at once leaves behind, as a database in use would have."""
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
        cursor.execute("CHECKPOINT")


def signed_in(number: int, url: str) -> Teacher:
    from django.conf import settings
    from django.test import Client

    from screening.models.accounts import User

    client = Client()
    client.force_login(User.objects.get(email=f"teacher{number}@district.example"))
    session = client.cookies[settings.SESSION_COOKIE_NAME]
    return Teacher(number, url, {session.key: session.value, "hcad_csrf": secrets.token_hex(16)})


def _keep_saving(teacher: Teacher, first: float) -> list[tuple[float, int | None]]:
    saves = []
    for turn in range(SECONDS // SAVE_EVERY):
        due = first + turn * SAVE_EVERY
        time.sleep(max(0, due - time.monotonic()))
        status = teacher.save()
        # Timed from when the row was due, so that one slow save also counts against those behind it.
        saves.append((1000 * (time.monotonic() - due), status))
    return saves


def _keep_retraining(admin: Person, until: float) -> list[float]:
    """One run after another, watching each as the progress page does, so that every save meets one."""
    durations = []
    while (started := time.monotonic()) < until:
        progress_page = admin.post("/model/retrain/").headers["Location"]
        while admin.get(progress_page, allow_redirects=False).status_code == 200:
            if time.monotonic() > until + 120:
                raise TimeoutError("A training run did not finish.")
            time.sleep(0.5)
        durations.append(time.monotonic() - started)
    return durations


def _measure(kind: str, teachers: list[Teacher], admin: Person) -> bool:
    from django.db import connection

    with ThreadPoolExecutor(len(teachers)) as pool:
        list(pool.map(Teacher.open_class, teachers))
        start = time.monotonic() + 1
        firsts = [start + SAVE_EVERY * n / len(teachers) for n in range(len(teachers))]
        working = pool.map(_keep_saving, teachers, firsts)
        retrains = _keep_retraining(admin, start + SECONDS)
        saves = [save for each in working for save in each]
    times = [milliseconds for milliseconds, _ in saves]
    errors = sum(status != 200 for _, status in saves)
    with connection.cursor() as cursor:
        lost = sum(len(set(each.acknowledged) - each.stored(cursor)) for each in teachers)
    p95 = quantiles(times, n=20)[-1]
    print(f"{kind}: {len(teachers)} teachers, {len(saves):,} saves in {SECONDS} s")
    print(f"  during {len(retrains)} retrains in a row, of {median(retrains):.1f} s each")
    print(
        f"  median {median(times):.0f} ms, p95 {p95:.0f} ms (target {TARGET_MS}), worst {max(times):.0f} ms"
    )
    print(f"  errors {errors} (target 0), acknowledged rows missing {lost} (target 0)")
    return p95 < TARGET_MS and not errors and not lost


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(not main(sys.argv[1], *map(int, sys.argv[2:])))
    # Django is set up once a process, so each installation gets its own.
    sys.exit(max([subprocess.call([sys.executable, "-m", "benchmarks.load", kind]) for kind in TEACHERS]))
