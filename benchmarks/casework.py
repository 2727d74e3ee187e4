"""Server-side time of a counsellor's pages: `python -m benchmarks.casework [STUDENTS]`.

They are timed for a counsellor of one school and for one of every school, on a case with a full second look.
"""

import sys
from functools import partial

from benchmarks.district import open_district
from benchmarks.pages import PAGE_TARGET_MS, report


def main(students: int) -> None:
    open_district(students)
    from django.test import Client
    from django.urls import reverse

    from screening.casework import cases
    from screening.casework.second_look import asking
    from screening.casework.second_look.answering import Impact, answer
    from screening.casework.support.documents import save_referral
    from screening.models.accounts import User
    from screening.models.cases import OPEN, Case
    from screening.models.schools import School

    counsellor = User.objects.get(email="counsellor1@district.example")
    everywhere = User.objects.create_user("everywhere@district.example", "District counsellor")
    everywhere.counselled_schools.set(School.objects.all())
    case = Case.objects.filter(OPEN, student__school=1).earliest("pk")
    impact = Impact("yes", "no", "yes", "yes")
    answer(asking.ask_teacher(counsellor, case, "impact", case.checklist.rater), impact)
    answer(asking.make_parent_link(counsellor, case)[0], impact, case.checklist.yes)
    for number in range(30):
        cases.add_note(counsellor, case, f"Note {number}")
    save_referral(counsellor, case, "Please assess.")

    queue, name = reverse("casework:queue"), {"search": case.student.name}
    pages = {
        "queue": (queue, None),
        "queue, last page": (f"{queue}?page=100000", None),
        "queue, no owner": (f"{queue}?owner=nobody", None),
        "queue, closed": (f"{queue}?state=closed", None),
        "queue, by name": (queue, name),
        "case": (reverse("casework:case", args=[case.pk]), None),
        "referral summary": (reverse("support:referral", args=[case.pk]), None),
        "students, by name": (reverse("casework:students"), name),
        "whole school's results": (reverse("casework:group_results"), None),
        "a class's results": (reverse("casework:group_results") + "?group=class-1", None),
        "a year's Watch list": (reverse("casework:group_results") + "?group=year-Year+3&list=watch", None),
        "samples": (reverse("casework:samples"), None),
    }
    print(f"{students:,} simulated students, {Case.objects.filter(OPEN).count():,} open cases")
    print(f"{f'Target: p95 under {PAGE_TARGET_MS} ms':<50}  median  p95 ms  queries")
    for who, user in (("one school", counsellor), ("all schools", everywhere)):
        client = Client(headers={"host": "localhost"})
        client.force_login(user)
        for title, (address, posted) in pages.items():
            request = (
                partial(client.post, address, posted, follow=True) if posted else partial(client.get, address)
            )
            report(title, who, request)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
