"""Searches, erasure and year rollover in a district: `python -m benchmarks.records [STUDENTS]`.

These are posted, so `benchmarks.pages` does not reach them.
"""

import sys
import time

from benchmarks.district import open_district
from benchmarks.pages import PAGE_TARGET_MS, report


def main(students: int) -> None:
    open_district(students)
    from django.db import connection
    from django.test import Client
    from django.urls import reverse

    from screening.consent.recording import record_consent
    from screening.models.accounts import User
    from screening.models.schools import Student
    from screening.privacy.erasure import erase
    from screening.windows.rollover import Fate, start_new_year
    from screening.windows.scheduling import close_now

    people = {"admin": "admin", "counsellor": "counsellor1", "teacher": "teacher1"}
    people = {role: User.objects.get(email=f"{handle}@district.example") for role, handle in people.items()}
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO screening_logentry (at, by_id, action, what, student_id, about_student)
               SELECT saved_at, rater_id, 'changed', 'checklist', student_id, true FROM screening_checklist"""
        )
        print(f"{students:,} simulated students and {cursor.rowcount:,} log entries")
    student = Student.objects.get(pk=1)
    searches = [
        ("find a student", "admin", "schools:find", {"text": student.name}),
        ("find a common letter", "admin", "schools:find", {"text": "a"}),
        ("retention preview", "admin", "privacy:retention", {"years": 1}),
    ]

    print(f"{f'Target: {PAGE_TARGET_MS} ms':<50}  median  p95 ms  queries")
    for name, role, route, data in searches:
        client = Client(headers={"host": "localhost"})
        client.force_login(people[role])
        report(
            name,
            role,
            lambda c=client, route=route, data=data: c.post(reverse(route), data, follow=True),
            repeats=20,
        )

    admin, school = people["admin"], student.school
    everyone = list(school.students.values_list("pk", flat=True))
    for window in school.windows.all():
        close_now(admin, window)
    plan = {each.pk: Fate.LEAVE if each.pk == 1 else each.name for each in school.classes.all()}
    steps = {
        f"consent for {len(everyone)} students": lambda: record_consent(admin, everyone, True, True),
        f"new year for {len(everyone)} students": lambda: start_new_year(admin, school, plan, True, True),
        "erase a student": lambda: erase(admin, student),
    }
    for name, step in steps.items():
        started = time.perf_counter()
        step()
        print(f"{name:<50}{(time.perf_counter() - started) * 1000:8.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
