"""Server-side time of a counsellor's pages: `python -m benchmarks.casework [STUDENTS]`.

They are timed for a counsellor of one school and for one of every school, on a case with a full second look.
Then bulk actions are timed, and the queue again once thousands of cases have requests and replies.
"""

import statistics
import sys
import time
from functools import partial

from benchmarks.district import open_district
from benchmarks.pages import PAGE_TARGET_MS, report


def main(students: int) -> None:
    open_district(students)
    from django.test import Client
    from django.urls import reverse

    from screening.casework import cases
    from screening.casework.queue import cases_in_queue
    from screening.casework.second_look import asking
    from screening.casework.second_look.answering import Impact, answer
    from screening.casework.support.documents import save_referral
    from screening.models.accounts import User
    from screening.models.cases import OPEN, Case
    from screening.models.schools import School
    from screening.web.casework.kept import keep
    from screening.web.pages.places import with_query
    from tests.support.full_forms import full_form

    counsellor = User.objects.get(email="counsellor1@district.example")
    everywhere = User.objects.create_user("everywhere@district.example", "District counsellor")
    everywhere.counselled_schools.set(School.objects.all())
    case = Case.objects.filter(OPEN, student__school=1).earliest("pk")
    impact = Impact("yes", "no", "yes", "yes")
    answer(asking.ask_teacher(counsellor, case, "impact", case.checklist.rater), impact)
    for teacher in asking.teachers_at(1)[:5]:
        answer(asking.ask_teacher(counsellor, case, "second_teacher", teacher), Impact(), full_form())
    answer(asking.make_parent_link(counsellor, case)[0], Impact(), full_form())
    for number in range(30):
        cases.add_note(counsellor, case, f"Note {number}")
    save_referral(counsellor, case, "Please assess.")

    queue, name = reverse("casework:queue"), {"search": case.student.name}
    first = cases_in_queue(counsellor)[0].pk
    pages = {
        "queue": (queue, None),
        "queue, last page": (f"{queue}?page=100000", None),
        "queue, no owner": (f"{queue}?owner=nobody", None),
        "queue, new": (f"{queue}?state=new", None),
        "queue, known": (f"{queue}?state=known", None),
        "queue, one class": (f"{queue}?school=1&school_class=1", None),
        "queue, overdue": (f"{queue}?overdue=on", None),
        "queue, updated": (f"{queue}?updated=on", None),
        "queue, several filters": (f"{queue}?state=new&owner=nobody&priority=2&origin=flag", None),
        "queue, closed": (f"{queue}?state=closed", None),
        "queue, by name": (queue, name),
        "case": (reverse("casework:case", args=[case.pk]), None),
        "next case, from no list": (reverse("casework:next", args=[first]), None),
        "ask all teachers": (reverse("second_look:all_teachers", args=[case.pk]), None),
        "add a score": (reverse("second_look:add_score", args=[case.student_id]), None),
        "student": (reverse("casework:student", args=[case.student_id]), None),
        "a parent's full form": (
            reverse("second_look:parent", args=[asking.make_parent_link(counsellor, case)[1]]),
            None,
        ),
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
        order = keep(user, "order", list(cases_in_queue(user).values_list("pk", flat=True)))
        from_the_queue = with_query(reverse("casework:next", args=[first]), next=f"{queue}?order={order}")
        for title, (address, posted) in (pages | {"next case, and its page": (from_the_queue, None)}).items():
            request = (
                partial(client.post, address, posted, follow=True)
                if posted
                else partial(client.get, address, follow=True)
            )
            report(title, who, request)

    time_bulk_actions(everywhere)
    report("queue, half of them asked", "all schools", partial(client.get, queue))
    teacher = Client(headers={"host": "localhost"})
    teacher.force_login(User.objects.get(pk=busiest_teacher()))
    report(
        "a teacher's short questions",
        "most asked",
        partial(teacher.get, reverse("second_look:all_questions")),
    )


def time_bulk_actions(counsellor) -> None:
    """Each is one transaction, so on SQLite its time is also the longest that a teacher's save waits."""
    from django.utils import timezone

    from screening.casework import bulk
    from screening.casework.queue import cases_in_queue
    from screening.models.cases import Case
    from screening.models.second_look import UNANSWERED, RaterInvitation, Reply

    new = list(cases_in_queue(counsellor, state="new").values_list("pk", flat=True))

    def shown(start: int) -> dict[int, int]:
        return dict(
            Case.objects.filter(pk__in=new[start : start + bulk.MOST_AT_ONCE]).values_list("pk", "version")
        )

    for title, action in {
        "ask": partial(bulk.ask, kind="impact"),
        "decide": partial(bulk.decide, state="monitoring"),
        "close": partial(bulk.decide, state="closed"),
        "undo the close": bulk.reopen,
    }.items():
        chosen, started, worked = shown(0), time.perf_counter(), time.process_time()
        count = len(action(counsellor, chosen).cases)
        took, worked = time.perf_counter() - started, time.process_time() - worked
        print(f"{title}, {count} cases: {took * 1000:.0f} ms, of which processor {worked * 1000:.0f} ms")
    for start in range(bulk.MOST_AT_ONCE, len(new) // 2, bulk.MOST_AT_ONCE):
        bulk.ask(counsellor, shown(start), "impact")
    Reply.objects.bulk_create(
        Reply(invitation=each, answered_at=timezone.now(), learning="yes")
        for each in list(RaterInvitation.objects.filter(UNANSWERED, kind="impact"))[::2]
    )


def busiest_teacher() -> int:
    from screening.models.second_look import UNANSWERED, RaterInvitation

    return statistics.mode(RaterInvitation.objects.filter(UNANSWERED).values_list("teacher", flat=True))


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
