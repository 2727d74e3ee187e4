"""Queueing the consent link for a school's families: `python -m benchmarks.emails [STUDENTS]`."""

import sys
import time

from benchmarks.district import open_district
from benchmarks.pages import report


def main(students: int) -> None:
    open_district(students)
    from django.test import Client, override_settings
    from django.urls import reverse

    from screening.demo.families import add_addresses
    from screening.models.accounts import User
    from screening.models.families import ParentEmail
    from screening.models.schools import Student

    school, admin = Student.objects.get(pk=1).school, User.objects.get(email="admin@district.example")
    add_addresses(admin, school)
    client, page = Client(headers={"host": "localhost"}), reverse("families:emails", args=[school.pk])
    client.force_login(admin)
    client.get(page)
    with override_settings(MAIL_CONFIGURED=True):
        start = time.process_time()
        client.post(page, {"send": "consent"})
        print(
            f"{ParentEmail.objects.count():,} queued in {time.process_time() - start:.2f} s of processor time"
        )
    report("the school's emails", "admin", lambda: client.get(page), repeats=20)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 600)
