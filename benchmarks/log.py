"""Reading a log of a million entries: `python -m benchmarks.log [STUDENTS]`.

Each simulated checklist has one entry, four seconds after the one before, class by class.
"""

import sys
from datetime import timedelta

from benchmarks.district import open_district
from benchmarks.pages import PAGE_TARGET_MS, report

DEEP_PAGE = 400


def main(students: int) -> bool:
    open_district(students)
    from django.test import Client
    from django.urls import reverse

    from screening.models.accounts import User
    from screening.models.schools import School, Student

    print(f"{students:,} simulated students and {_fill_log():,} log entries")
    handles = {"admin": "admin", "one school": "counsellor1", "8 schools": "counsellor2"}
    handles |= {"all schools": "counsellor3"}
    people = {role: User.objects.get(email=f"{handle}@district.example") for role, handle in handles.items()}
    people["8 schools"].counselled_schools.set(School.objects.order_by("pk")[:8])
    people["all schools"].counselled_schools.set(School.objects.all())
    searches = {
        "newest": {},
        "by student": {"student": Student.objects.get(pk=1).name},
        "by staff": {"staff": "teacher1@district.example"},
        "by a common action": {"action": "changed"},
        "by a rare action": {"action": "erased"},
        "by date": {"until": "2020-01-01"},
    }
    address, over = reverse("audit:log"), False
    print(f"{f'Target: {PAGE_TARGET_MS} ms':<50}  median  p95 ms  queries")
    for role, person in people.items():
        client = Client(headers={"host": "localhost"})
        client.force_login(person)
        addresses = {name: client.post(address, data)["Location"] for name, data in searches.items()}
        number, deep = _deep_page(person)
        for name, each in (addresses | {f"page {number}": f"{address}?older={deep}"}).items():
            over |= report(name, role, lambda c=client, each=each: c.get(each), repeats=20)
    return over


def _fill_log() -> int:
    from django.db import connection, transaction
    from django.utils import timezone

    from benchmarks.district import _insert
    from screening.models.audit import LogEntry
    from screening.models.checklists import Checklist

    saves = list(Checklist.objects.order_by("pk").values_list("rater", "student"))
    first, stored = (
        timezone.now() - timedelta(seconds=4 * len(saves)),
        connection.ops.adapt_datetimefield_value,
    )
    rows = ((stored(first + timedelta(seconds=4 * n)), *save) for n, save in enumerate(saves))
    with transaction.atomic():
        _insert(LogEntry, "at by student", rows, action="changed", what="checklist")
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    return len(saves)


def _deep_page(reader: object) -> tuple[int, str]:
    """The number and bookmark of page 400, or of the reader's last."""
    from screening.web.audit.paging import bookmarked, page_of
    from screening.web.audit.presenters import entries_for
    from screening.web.audit.views import page_size

    entries, number, bookmark = entries_for(reader), 1, ""
    while number < DEEP_PAGE and (
        older := page_of(entries, page_size(reader), bookmarked(bookmark), False).older
    ):
        number, bookmark = number + 1, older
    return number, bookmark


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000))
