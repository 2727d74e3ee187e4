"""Times the leaders' report, and the counting behind it: `python -m benchmarks.report [STUDENTS]`."""

import sys
import time
from collections.abc import Callable
from datetime import timedelta

from benchmarks.district import open_district
from benchmarks.pages import REPEATS, report


def once(name: str, work: Callable[[], object]) -> None:
    started, processor = time.perf_counter(), time.process_time()
    work()
    print(f"{name}: {time.perf_counter() - started:.2f} s ({time.process_time() - processor:.2f} s CPU)")


def main(students: int) -> None:
    open_district(students)
    from django.db.models import F
    from django.test import Client

    from screening.accounts.tokens import make_token
    from screening.models.accounts import User
    from screening.models.schools import School
    from screening.models.totals import FixedTotals
    from screening.totals.fixing import fix_closed_windows

    FixedTotals.objects.all().delete()
    once("fixing the first batch of closed windows", fix_closed_windows)
    fixed = 0
    while fixed < (fixed := FixedTotals.objects.count()):
        fix_closed_windows()
    once(f"the worker's check, with all {fixed:,} fixed", fix_closed_windows)

    leader, _ = User.objects.get_or_create(email="leader@district.example", name="Leader")
    leader.led_schools.set(School.objects.all())
    leader.counselled_schools.set(School.objects.all())
    leader.api_tokens.all().delete()
    token = make_token(leader, "Benchmark", 1, can_change=False)
    client = Client(headers={"host": "localhost", "authorization": f"Bearer {token}"})
    client.force_login(leader)
    print(f"{students:,} students, {School.objects.count()} schools\n{'':<50}  median  p95 ms  queries")
    for address in (
        "/report/",
        "/report/?school=1",
        "/overview/?school=1",
        "/api/v1/totals/",
        "/api/v1/totals/combined/",
    ):
        started = time.process_time()
        report(address, "all schools", lambda address=address: client.get(address))
        print(
            f"{'':<50}{(time.process_time() - started) * 1000 / (REPEATS + 2):8.1f} of processor, on average"
        )

    FixedTotals.objects.update(fixed_on=F("fixed_on") - timedelta(30))
    once("issuing a report for every school", lambda: client.post("/report/issue/"))
    assert FixedTotals.objects.count() == fixed + School.objects.count()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
