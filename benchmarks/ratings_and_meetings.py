"""Rating goals, and team meetings: `python -m benchmarks.ratings_and_meetings [STUDENTS]`."""

import gc
import sys
from datetime import timedelta
from itertools import count

from benchmarks.district import open_district
from benchmarks.progress_pages import report

PLANS = 8
WEEKS = 12


def main(students: int) -> None:
    open_district(students)
    from django.test import Client
    from django.urls import reverse

    from rules.progress import monday_of
    from screening.access import scope
    from screening.casework.meetings import actions, planning
    from screening.casework.support.plans import GoalDraft, save_plan
    from screening.models.accounts import User
    from screening.models.cases import OPEN, Case
    from screening.models.progress import ProgressRating
    from screening.models.schools import School

    teacher, counsellor = (
        User.objects.get(email=f"{role}1@district.example") for role in ("teacher", "counsellor")
    )
    counsellor.counselled_schools.set(School.objects.all())
    today = School().today()
    mondays = [monday_of(today) - timedelta(weeks=ago) for ago in range(1, WEEKS + 1)]
    taught = scope.students_taught(teacher)[:PLANS]
    cases = [each.cases.filter(OPEN).first() or each.cases.create() for each in taught]
    for case in cases:
        plan = save_plan(counsellor, case, "Sit near the front.", [GoalDraft(each, 3, 7) for each in "ABC"])
        plan.goals.update(began_on=mondays[-1])
        ProgressRating.objects.bulk_create(
            ProgressRating(goal=goal, teacher=teacher, period=day, value=day.day % 9, plan_used=True)
            for goal in plan.goals.all()
            for day in mondays
        )
    (meeting,) = planning.put_on_agenda(counsellor, [case.pk for case in cases], today)
    for case in [*cases, *Case.objects.filter(OPEN).order_by("-pk")[:200]]:
        actions.add(counsellor, case, "Call home", today - timedelta(1), outsider="School nurse")

    pages = {
        reverse("home"): teacher,
        reverse("ratings:rate"): teacher,
        reverse("casework:queue"): counsellor,
        reverse("meetings:list"): counsellor,
        reverse("meetings:meeting", args=[meeting.pk]): counsellor,
        reverse("meetings:agenda", args=[meeting.pk]): counsellor,
    }
    print(f"{students:,} simulated students; {PLANS} plans of three goals; p95 of processor time, ms")
    clients = {user: Client(headers={"host": "localhost"}) for user in (teacher, counsellor)}
    for address, user in pages.items():
        clients[user].force_login(user)
        assert clients[user].get(address).status_code == 200, address
        gc.freeze()  # As the server does once it has started.
        report(address, lambda client=clients[user], address=address: client.get(address))
    row, goal, versions = (
        reverse("ratings:row", args=["week", today, cases[-1].student_id]),
        plan.goals.first(),
        count(),
    )

    def save() -> None:
        version = next(versions)
        sent = {"version": version, "plan": "used", "ratings": f"{goal.pk}:{version % 10}"}
        assert clients[teacher].post(row, sent).json()["version"] == version + 1

    report("Saving a card", save)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
