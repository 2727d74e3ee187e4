"""The API's speed: `python -m benchmarks.api [STUDENTS]`.

A batch is scored by a real server on loopback, and timed from the first byte sent to the last received.
Lists are timed on the server's side, as pages are.
"""

import json
import os
import socket
import statistics
import subprocess
import sys
import time
from functools import partial
from http.client import HTTPConnection
from random import Random

from benchmarks.district import open_district
from benchmarks.pages import PAGE_TARGET_MS, report

BATCH_TARGET_S = 0.5
REPEATS = 20
ABOUT_CHILDREN = [
    "students/",
    "students/?limit=500",
    "checklists/",
    "checklists/?limit=500",
    "checklists/?level=review",
    "checklists/?school_class=1",
    "checklists/?window=11",
    "checklists/?state=not_known",
    "checklists/?saved_after=2100-01-01T00:00Z",
    "checklists/1/",
]
CASEWORK = ["cases/", "cases/?is_open=true", "cases/?is_overdue=true", "outcomes/"]
LISTS = {
    "teacher1": ["classes/", "windows/", *ABOUT_CHILDREN],
    "counsellor1": [*ABOUT_CHILDREN, *CASEWORK],
    "all-schools": [*ABOUT_CHILDREN, "checklists/?cursor=90000-1", *CASEWORK],
    "admin": [
        *("schools/", "classes/", "windows/", "windows/11/progress/", "staff/", "consent/", "rule-sets/"),
        *("students/", "students/?cursor=90000", "students/?school=100", "students/?may_screen=false"),
    ],
}


def headers_for(handle: str) -> dict[str, str]:
    from screening.accounts.tokens import make_token
    from screening.models.accounts import User

    person = User.objects.get(email=f"{handle}@district.example")
    person.api_tokens.all().delete()
    return {"Authorization": f"Bearer {make_token(person, 'Benchmark', 1, can_change=False)}"}


def time_batches(port: int) -> None:
    from rules.items import ITEMS, PATTERN_COUNT
    from rules.starter import STARTER

    random, headers = Random(1), headers_for("counsellor1") | {"Content-Type": "application/json"}
    for size, spelling in [
        (1, (False, True)),
        (10_000, (False, True)),
        (10_000, ("No", "Yes")),
        (50_000, (0, 1)),
    ]:
        patterns = [random.randrange(PATTERN_COUNT) for _ in range(size)]
        checklists = [{item.key: spelling[bool(each & item.bit)] for item in ITEMS} for each in patterns]
        body, seconds = json.dumps({"checklists": checklists}).encode(), []
        for _ in range(5):
            connection, started = HTTPConnection("127.0.0.1", port), time.perf_counter()
            connection.request("POST", "/api/v1/score/batch/", body, headers)
            received = connection.getresponse().read()
            seconds.append(time.perf_counter() - started)
            connection.close()
        levels = [each["result"]["level"] for each in json.loads(received)["results"]]
        assert levels == [STARTER.score(each).level for each in patterns]
        target = f" (target {BATCH_TARGET_S} s)" if size == 10_000 else ""
        print(
            f"{size:>6,} checklists spelt {json.dumps(spelling):<14}"
            f" median {statistics.median(seconds):.3f} s, first call {seconds[0]:.3f} s{target}"
        )


def time_scoring() -> None:
    from django.db import connection

    # Copying a new district to the cache drops SQLite's locks, and the server then misses our writes.
    connection.close()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "manage.py", "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            next(line for line in server.stdout if b"http://" in line)
            time_batches(port)
        finally:
            server.terminate()


def time_lists() -> None:
    from django.test import Client

    from screening.models.accounts import User
    from screening.models.schools import School

    district_wide, _ = User.objects.get_or_create(email="all-schools@district.example")
    district_wide.counselled_schools.set(School.objects.all())
    print(f"Lists (target {PAGE_TARGET_MS} ms); all-schools is a counsellor of every school")
    print(f"{'':<50}  median  p95 ms  queries")
    over = 0
    for handle, addresses in LISTS.items():
        client = Client(headers={"host": "localhost", **headers_for(handle)})
        client.get("/api/v1/me/")
        for address in addresses:
            over += report(address[:37], handle, partial(client.get, f"/api/v1/{address}"), REPEATS)
    search = partial(client.post, "/api/v1/students/search/", {"text": "0099999"}, "application/json")
    over += report("students/search/", handle, search, REPEATS)
    print(f"Over target: {over}")


if __name__ == "__main__":
    students = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    os.environ["HCAD_API_REQUESTS_A_MINUTE"] = "100000"
    open_district(students)
    print(f"{students:,} simulated students")
    time_scoring()
    time_lists()
