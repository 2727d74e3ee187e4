"""Server-side time of every page, and of saving a row: `python -m benchmarks.pages [STUDENTS]`.

Pages are found in the URLconf and asked for through all the middleware, by a role that reaches them.
"""

import gc
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from itertools import count

from benchmarks.district import open_district

REPEATS = 40
PAGE_TARGET_MS = 100
TARGETS_MS = {"checklists:class": 50, "save and score a row": 30}
# A download that takes this long is timed once.
SLOW_MS = 1000


def routes(patterns: list, prefix: str = "", inherited: tuple = ()) -> Iterator[tuple[str, tuple]]:
    for pattern in patterns:
        parameters = (*inherited, *pattern.pattern.regex.groupindex)
        if hasattr(pattern, "url_patterns"):
            inner = f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix
            yield from routes(pattern.url_patterns, inner, parameters)
        else:
            yield f"{prefix}{pattern.name}", parameters


def report(name: str, who: str, request: Callable, repeats: int = REPEATS) -> bool:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    request()  # The first in a process also compiles templates.
    gc.freeze()  # As the server does once it has started.
    times = []
    while len(times) < repeats and max(times, default=0) < SLOW_MS:
        started = time.perf_counter()
        response = request()
        response.getvalue()
        times.append((time.perf_counter() - started) * 1000)
        assert response.status_code == 200, (name, response.status_code)
    with CaptureQueriesContext(connection) as queries:
        request()
    p95 = sorted(times)[int(len(times) * 0.95)]
    download = "attachment" in response.get("Content-Disposition", "")
    over = not download and p95 >= TARGETS_MS.get(name, PAGE_TARGET_MS)
    verdict = "download" if download else "OVER" if over else ""
    print(
        f"{name:<38}{who:<12}{statistics.median(times):8.1f}{p95:8.1f}{len(queries):9}  {verdict}", flush=True
    )
    return over


def main(students: int) -> None:
    open_district(students)
    from django.test import Client
    from django.urls import NoReverseMatch, get_resolver, reverse

    from rules.items import KEYS
    from screening.casework.second_look import asking
    from screening.casework.support import documents
    from screening.casework.support.plans import GoalDraft, save_plan
    from screening.models.accounts import User
    from screening.models.cases import Case
    from screening.training.runs import retrain_here

    clients = {"anyone": Client(headers={"host": "localhost"})}
    for role, handle in {"teacher": "teacher1", "counsellor": "counsellor1", "admin": "admin"}.items():
        clients[role] = Client(headers={"host": "localhost"})
        clients[role].force_login(User.objects.get(email=f"{handle}@district.example"))
    case = Case.objects.filter(checklist__school_class=1).latest("pk")
    checklist, counsellor = case.checklist, User.objects.get(email="counsellor1@district.example")
    documents.save_letter(counsellor, case, "Dear parent")
    documents.save_referral(counsellor, case, "Please assess.")
    known = {
        "school_id": 1,
        "class_id": 1,
        "user_id": 1,
        "window_id": checklist.window_id,
        "student_id": case.student_id,
        "case_id": case.pk,
        "number": 1,
        "plan_id": save_plan(counsellor, case, "Seat near the front.", [GoalDraft("Waits", 3, 7)]).pk,
        "invitation_id": asking.ask_teacher(counsellor, case, "impact", checklist.rater).pk,
        "token": asking.make_parent_link(counsellor, case)[1],
        "version": retrain_here().rule_set.version,
    }

    print(f"{students:,} simulated students\n{'':<50}  median  p95 ms  queries")
    over, untimed = 0, []
    for name, parameters in routes(get_resolver().url_patterns):
        try:
            address = reverse(name, kwargs={each: known[each] for each in parameters})
        except (KeyError, NoReverseMatch):
            untimed += [] if name.startswith("api:") else [name]  # benchmarks.api times those.
            continue
        role = next(
            (role for role, client in clients.items() if client.get(address).status_code == 200), None
        )
        if role:
            over += report(name, role, lambda role=role, address=address: clients[role].get(address))

    # Each save changes the level, so that it also opens or withdraws a case.
    student = checklist.school_class.checklists.filter(window=checklist.window, level="no_concern")[0].student
    row, versions = reverse("checklists:row", args=[1, checklist.window_id, student.pk]), count(1)

    def save_row() -> object:
        version = next(versions)
        return clients["teacher"].post(
            row, {"version": version, "state": "finished", "yes": KEYS if version % 2 else ()}
        )

    over += report("save and score a row", "teacher", save_row, repeats=200)
    print(f"Over target: {over}. Not timed, for want of a token or record: {', '.join(untimed)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
