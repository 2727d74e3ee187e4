"""The pages that chart a plan, at their fullest: `python -m benchmarks.progress_pages [STUDENTS]`."""

import sys
import time
from collections.abc import Callable
from datetime import timedelta
from random import Random

from benchmarks.district import open_district

REPEATS = 40
SCHOOL_WEEKS = 40


def report(name: str, work: Callable[[], object]) -> None:
    times = []
    for _ in range(REPEATS + 1):
        started = time.process_time()
        work()
        times.append((time.process_time() - started) * 1000)
    print(f"{name:<60}{sorted(times[1:])[int(REPEATS * 0.95)]:8.1f}", flush=True)


def main(students: int) -> None:
    open_district(students)
    import gc

    from django.test import Client
    from django.urls import reverse

    from rules.progress import monday_of
    from screening.casework.progress.reading import update_verdicts
    from screening.casework.progress.setbacks import bring_back_cases
    from screening.casework.support.documents import save_referral
    from screening.casework.support.plans import GoalDraft, save_plan
    from screening.models.accounts import User
    from screening.models.cases import Case
    from screening.models.progress import ProgressRating

    counsellor = User.objects.get(email="counsellor1@district.example")
    case, rng = Case.objects.filter(checklist__school_class=1).latest("pk"), Random(1)
    plan = save_plan(counsellor, case, "Sit near the front.", [GoalDraft(each, 3, 7) for each in "ABC"])
    save_referral(counsellor, case, "Please assess.")
    first = monday_of(case.student.school.today()) - timedelta(weeks=SCHOOL_WEEKS)
    plan.goals.update(began_on=first)
    teachers = list(User.objects.filter(email__startswith="teacher").order_by("pk")[:6])
    pages = {
        reverse("casework:queue"): counsellor,
        **{
            reverse(each, args=[case.pk]): counsellor
            for each in ("casework:case", "support:plan", "support:referral")
        },
        reverse("support:shared_plan", args=[plan.pk]): case.checklist.rater,
    }
    print(f"{students:,} simulated students; three goals, {SCHOOL_WEEKS} weeks; p95 of processor time, ms")
    for raters, span in ((1, 7), (1, 1), (6, 7), (6, 1)):
        ProgressRating.objects.filter(goal__plan=plan).delete()
        ProgressRating.objects.bulk_create(
            ProgressRating(
                goal=goal, teacher=teacher, period=first + timedelta(day), span=span, value=rng.randint(2, 8)
            )
            for goal in plan.goals.all()
            for teacher in teachers[:raters]
            for day in range(0, 7 * SCHOOL_WEEKS, span)
            if day % 7 < 5
        )
        label = f"{raters} rating {'daily' if span == 1 else 'weekly'}"
        report(f"{label}: new verdicts after a save", lambda: update_verdicts(plan))
        for address, user in pages.items():
            client = Client(headers={"host": "localhost"})
            client.force_login(user)
            assert client.get(address).status_code == 200, address
            gc.freeze()  # As the server does once it has started.
            report(f"{label}: {address}", lambda client=client, address=address: client.get(address))
    report("Looking for cases to bring back", bring_back_cases)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
