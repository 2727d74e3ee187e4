"""Processor time of Home, for each role and for all four at once: `python -m benchmarks.home [STUDENTS]`."""

import gc
import sys

from benchmarks.district import open_district
from benchmarks.progress_pages import report


def main(students: int) -> None:
    open_district(students)
    from django.test import Client

    from screening.models.accounts import User
    from screening.models.schools import School
    from screening.totals.fixing import fix_closed_windows

    def time_home(label: str, user: User) -> None:
        client = Client(headers={"host": "localhost"})
        client.force_login(user)
        assert client.get("/").status_code == 200
        gc.freeze()  # As the server does once it has started.
        report(label, lambda: client.get("/"))

    teacher, counsellor, admin = (
        User.objects.get(email=f"{handle}@district.example")
        for handle in ("teacher1", "counsellor1", "admin")
    )
    schools = list(School.objects.all())
    leader = User.objects.create_user("leader@district.example", "Leader")
    leader.led_schools.set(schools)
    fix_closed_windows()
    print(f"{students:,} simulated students: p95 in ms")
    for label, user in {
        "teacher": teacher,
        "counsellor": counsellor,
        "admin": admin,
        "leader": leader,
    }.items():
        time_home(label, user)
    teacher.is_admin = True
    teacher.save()
    teacher.led_schools.set(schools)
    teacher.counselled_schools.set(counsellor.counselled_schools.all())
    time_home(f"all four, counselling {counsellor.counselled_schools.count()} of {len(schools)}", teacher)
    counsellor.counselled_schools.set(schools)
    time_home("counsellor of every school", counsellor)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
