"""Letters for a school of 600, and the pages for replies: `python -m benchmarks.letters [STUDENTS]`."""

import sys
import time

from benchmarks.district import open_district
from benchmarks.pages import report


def main(students: int) -> None:
    open_district(students)
    from django.test import Client
    from django.urls import reverse

    from screening.consent.letters import make_letters
    from screening.models.accounts import User
    from screening.models.schools import Student

    student = Student.objects.get(pk=1)
    school = student.school
    everyone = list(school.students.values_list("pk", flat=True))
    for place, language in enumerate(school.languages):
        Student.objects.filter(pk__in=everyone[place :: len(school.languages)]).update(language=language)
    admin, parent = Client(headers={"host": "localhost"}), Client(headers={"host": "localhost"})
    admin.force_login(User.objects.get(email="admin@district.example"))

    for turn in range(3):
        # With a token, the response is also sealed and stored against a double click, as it is for a browser.
        sent = {"who": "everyone", "csrfmiddlewaretoken": turn}
        clock, processor = time.perf_counter(), time.process_time()
        page = admin.post(reverse("consent:letters", args=[school.pk]), sent)
        count = page.text.count('class="consent-letter"')
        print(
            f"{count} letters, {len(page.content) / 1e6:.1f} MB: "
            f"{time.perf_counter() - clock:.2f} s, {time.process_time() - processor:.2f} s of processor time"
        )

    link, slips = (
        make_letters(None, [(student, None)])[0].link,
        reverse("consent:class", args=[student.enrolments.first().school_class_id]),
    )
    print(f"{'':<50}  median  p95 ms  queries")
    report("the parent's page", "parent", lambda: parent.get(link), repeats=20)
    report("a class's replies", "admin", lambda: admin.get(slips), repeats=20)
    report(
        "the school's consent",
        "admin",
        lambda: admin.get(reverse("consent:school", args=[school.pk])),
        repeats=20,
    )
    report("home", "admin", lambda: admin.get(reverse("home")), repeats=20)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 600)
