import json
import re
from datetime import timedelta

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from rules.progress import Verdict
from screening.casework import bulk, cases, queue
from screening.casework.progress.chart import charts_of
from screening.casework.progress.periods import Period, Span
from screening.casework.progress.saving import Mark, save_ratings
from screening.casework.progress.setbacks import bring_back_cases
from screening.casework.support import documents, handover, plans
from screening.casework.support.referral_summary import summary_of
from screening.demo.school import build_school
from screening.models.cases import Case
from screening.models.progress import Holiday
from screening.models.schools import Student
from screening.models.support import SupportPlan
from screening.schools.students import join_class
from screening.web.casework.progress.tags import table_rows
from tests.support.api import Api
from tests.support.plans import FINISHES, HAND_UP, save_plan
from tests.support.progress import rate_weeks, weeks_pass

RISING, FLAT, FALLING = [3, 4, 6, 7, 8, 8, 8], [3, 4, 3, 3, 4, 3, 3], [6, 5, 3, 2, 1, 1, 1]


def monitored(world, weeks, goals=(HAND_UP,)):
    case = world.flag()
    cases.decide(world.counsellor, case, "monitoring")
    plan = save_plan(world.counsellor, case, goals=goals)
    weeks_pass(weeks)
    plan.refresh_from_db()
    return plan


def setback(case):
    bring_back_cases()
    case.refresh_from_db()
    return case.setback


def test_the_list_of_plans_says_whether_each_is_helping(world, signed_in):
    plan = monitored(world, 7)
    client, address = signed_in(world.counsellor), reverse("support:school_plans", args=[world.school.pk])
    assert "Not rated yet" in client.get(address).text
    rate_weeks(plan, world.teacher, RISING)
    assert ">Improving</span>" in client.get(address).text


def test_an_upgrade_reads_stored_verdicts_again(world):
    plan = monitored(world, 8)
    rate_weeks(plan, world.teacher, FLAT)
    for stored in (plan.goals, SupportPlan.objects):
        stored.update(verdict="improving")
    loader = MigrationLoader(None)
    key = next(each for each in loader.disk_migrations if each[1].endswith("verdicts_read_again"))
    loader.disk_migrations[key].operations[0].code(loader.project_state(key).apps, None)
    assert SupportPlan.objects.get().verdict == plan.goals.get().verdict == "no_clear_change"


def test_a_rating_or_a_changed_goal_updates_the_stored_verdicts(world):
    plan = monitored(world, 2)
    rate_weeks(plan, world.teacher, [8, 8])
    goal, week = plan.goals.get(), Period.containing(world.school.today(), Span.WEEK)

    def stored():
        plan.refresh_from_db()
        assert plan.verdict == plan.goals.get().verdict
        return plan.verdict

    assert stored() == "too_few_ratings"
    save_ratings(world.teacher, world.student.pk, week, {goal.pk: Mark(8)})
    assert stored() == "improving"
    save_plan(world.counsellor, plan.case, goals=[HAND_UP._replace(baseline=7, target=9)])
    assert stored() == "no_clear_change"
    save_ratings(world.teacher, world.student.pk, week, {goal.pk: Mark(absent=True)}, version=1)
    assert stored() == "too_few_ratings"


def test_an_absence_is_a_gap_and_a_change_of_plan_a_line(world):
    plan = monitored(world, 6)
    rate_weeks(plan, world.teacher, [0, 4, None, 5, 6, 10])
    plan = save_plan(world.counsellor, plan.case, "Another seat")
    chart = charts_of(plan)["goals"][0]
    line = chart["lines"][0]
    assert [down for _, down, _ in line["marks"]] == ["100", "60", "50", "40", "0"]
    assert [step for step in line["path"] if step in "ML"] == list("MLMLL")
    assert [number for _, number in chart["changes"]] == ["2"]
    assert [cells[0] for _, cells, _ in chart["rows"]] == ["0", "4", "Absent", "5", "6", "10", "Not rated"]


def test_the_page_has_a_mark_and_a_cell_for_each_rated_week(world, signed_in):
    plan = monitored(world, 4)
    rate_weeks(plan, world.teacher, [2], plan_used=False, weeks_ago=2)
    rate_weeks(plan, world.teacher, [4, 10])
    page = signed_in(world.counsellor).get(reverse("support:plan", args=[plan.case_id])).text
    marks = re.findall(r'<svg x="[\d.]+%" y="(\d+)%"><path( class="unused")? d="M', page)
    assert marks == [("80", ' class="unused"'), ("60", ""), ("0", "")]
    assert re.findall("<td>(.*?)</td>", page.partition("as a table")[2]) == ["2 (plan not used)", "4", "10"]
    assert table_rows([("<", ["<b>", "&"], ">")]) == (
        '<tr><th scope="row">&lt; <span class="detail">&gt;</span></th><td>&lt;b&gt;</td><td>&amp;</td></tr>'
    )


def test_a_teacher_sees_current_goals_and_no_colleagues_name(world, signed_in):
    plan = monitored(world, 7, [HAND_UP, FINISHES])
    rate_weeks(plan, world.teacher, RISING)
    rate_weeks(plan, world.other_teacher, RISING)
    save_plan(world.counsellor, plan.case)
    own = signed_in(world.teacher).get(reverse("support:shared_plan", args=[plan.pk])).text
    whole = signed_in(world.counsellor).get(reverse("support:plan", args=[plan.case_id])).text
    assert "Improving: the latest ratings average 7.8, up from 3 at the start." in own
    for words in (world.other_teacher.name, FINISHES.wording, "write a referral"):
        assert words in whole
        assert words not in own


def test_pages_take_no_more_queries_for_more_ratings(world, signed_in):
    plan, client = monitored(world, 40, [HAND_UP, FINISHES]), signed_in(world.counsellor)

    def queries():
        with CaptureQueriesContext(connection) as seen:
            client.get(reverse("casework:case", args=[plan.case_id]))
        return len(seen)

    rate_weeks(plan, world.teacher, [3])
    queries()
    few = queries()
    rate_weeks(plan, world.other_teacher, [5] * 40, daily=True)
    assert queries() == few


@pytest.mark.parametrize(
    ("weeks", "values", "used", "expected"),
    [
        (7, RISING, True, ""),
        (5, FLAT[:5], True, ""),
        (7, FLAT, True, "no_change"),
        (4, FLAT[:4], False, "not_used"),
        (4, [8] * 4, False, ""),
        (3, [], True, ""),
        (4, [], True, "unrated"),
        (6, [None] * 6, True, "too_few"),
    ],
)
def test_which_cases_come_back(world, weeks, values, used, expected):
    plan = monitored(world, weeks)
    rate_weeks(plan, world.teacher, values, used)
    assert setback(plan.case) == expected
    assert plan.case.has_news == bool(expected)


def test_it_tops_the_queue_says_why_and_stays_away_once_looked_at(world, signed_in):
    plan, client = monitored(world, 7), signed_in(world.counsellor)
    case, new = plan.case, world.flag(world.students[1])
    rate_weeks(plan, world.teacher, FLAT)
    assert list(queue.cases_in_queue(world.counsellor)) == [new, case]
    assert setback(case) == setback(case) == "no_change"
    assert list(queue.cases_in_queue(world.counsellor)) == [case, new]
    assert "No clear change with the plan" in client.get(reverse("casework:queue")).text
    for _ in range(2):
        client.post(reverse("casework:carry_on", args=[case.pk]))
    assert [each.what for each in case.events.order_by("pk")][-2:] == ["back_no_change", "progress_seen"]
    for expected in ("", "no_change"):
        weeks_pass(3)
        rate_weeks(plan, world.teacher, FLAT[:3])
        assert setback(case) == expected


def test_worse_comes_back_at_once_but_not_again_at_once(world):
    plan = monitored(world, 7, [HAND_UP._replace(baseline=6)])
    cases.decide(world.counsellor, plan.case, "referred")
    rate_weeks(plan, world.teacher, FALLING)
    assert setback(plan.case) == "worse"
    cases.add_note(world.counsellor, plan.case, "Rang home.")
    assert setback(plan.case) == ""
    assert plan.case.state == "referred"


def test_a_closed_case_with_a_live_plan_is_reopened_until_the_plan_ends(world):
    plan = monitored(world, 0)
    case = plan.case
    cases.decide(world.counsellor, case, "closed")
    weeks_pass(5)
    assert (setback(case), case.state, case.is_open) == ("unrated", "monitoring", True)
    bulk.decide(world.counsellor, {case.pk: case.version}, "closed")
    assert (setback(case), case.is_open) == ("", False)
    plans.end_plan(world.counsellor, case)
    weeks_pass(9)
    assert (setback(case), case.is_open) == ("", False)


@pytest.mark.parametrize("ratings", [FLAT, FALLING, []])
def test_closing_any_case_of_the_student_quiets_the_plan_for_weeks(world, ratings):
    plan = monitored(world, 0, [HAND_UP._replace(baseline=6 if ratings is FALLING else 3)])
    cases.decide(world.counsellor, plan.case, "closed")
    case = cases.raise_concern(world.teacher, world.student, "Still restless.")
    weeks_pass(7)
    rate_weeks(plan, world.teacher, ratings)
    assert setback(case)
    cases.decide(world.counsellor, case, "closed")
    for weeks in (0, 3):
        weeks_pass(weeks)
        bring_back_cases()
        assert set(Case.objects.values_list("state", flat=True)) == {"closed"}
    weeks_pass(3)
    assert setback(plan.case) and plan.case.is_open


@pytest.mark.parametrize("is_running", [True, False])
@pytest.mark.parametrize("in_bulk", [True, False])
def test_closing_says_that_a_running_plan_can_reopen_the_case(world, signed_in, is_running, in_bulk):
    case = monitored(world, 0).case
    if not is_running:
        plans.end_plan(world.counsellor, case)
    case.refresh_from_db()
    address, form = reverse("casework:decide", args=[case.pk]), {"state": "closed", "version": case.version}
    if in_bulk:
        address, form = (
            reverse("casework:bulk_close"),
            {"cases": f"{case.pk}:{case.version}", "confirmed": ""},
        )
    page = signed_in(world.counsellor).post(address, form | {"reason": "Settled"}, follow=True).text
    assert Case.objects.get().state == "closed"
    assert ("To stop that, end the plan." in page) == is_running


def test_a_newer_case_is_told_and_shows_the_chart(world, signed_in):
    plan = monitored(world, 0)
    cases.decide(world.counsellor, plan.case, "closed")
    newer = cases.raise_concern(world.teacher, world.student, "Still restless.")
    weeks_pass(7)
    rate_weeks(plan, world.teacher, FLAT)
    assert (setback(newer), setback(plan.case), plan.case.is_open) == ("no_change", "", False)
    assert HAND_UP.wording in signed_in(world.counsellor).get(reverse("casework:case", args=[newer.pk])).text


def test_holidays_are_not_silence_and_a_reason_that_has_gone_is_not_shown(world):
    plan, today = monitored(world, 5), world.school.today()
    days = {"first_day": today - timedelta(20), "last_day": today - timedelta(7)}
    Holiday.objects.create(school=world.school, added_by=world.counsellor, **days)
    assert setback(plan.case) == ""
    Holiday.objects.all().delete()
    assert setback(plan.case) == "unrated"
    rate_weeks(plan, world.teacher, [3])
    assert setback(plan.case) == ""


def test_a_leavers_case_is_left_closed(world):
    cases.decide(world.counsellor, monitored(world, 0).case, "closed")
    weeks_pass(9)
    Student.objects.update(is_active=False)
    assert not setback(Case.objects.get())


def test_a_disclosure_keeps_the_chart_as_it_was(world, signed_in):
    plan = monitored(world, 8)
    rate_weeks(plan, world.teacher, FLAT, weeks_ago=1)
    documents.save_referral(world.counsellor, plan.case, "Please assess.")
    printed = json.loads(json.dumps(summary_of(plan.case)["progress"]))
    given = documents.record_disclosure(
        world.counsellor, plan.case, "Dr Okafor", "Assessment", "other", world.school.today()
    )
    rate_weeks(plan, world.teacher, [10])
    given.refresh_from_db()
    assert given.copy["progress"] == printed != json.loads(json.dumps(summary_of(plan.case)["progress"]))
    page = signed_in(world.counsellor).get(reverse("support:copy", args=[plan.case_id, given.pk])).text
    assert printed["goals"][0]["lines"][0]["path"] in page
    assert "No clear change: the latest ratings average 3.2" in given.copy_in_words


def test_next_years_teacher_has_time_to_begin_rating(world):
    plan = monitored(world, 9)
    join_class(world.admin, world.student, world.other_class)
    ticks = [each.tick for each in handover.reach_in(world.counsellor, world.school)]
    assert handover.hand_over(world.counsellor, world.school, ticks, ticks).passed_on == 1
    assert setback(plan.case) == ""
    weeks_pass(4)
    assert setback(plan.case) == "unrated"


def test_the_api_gives_verdicts_and_why_a_case_came_back(world):
    plan, api = monitored(world, 7, [HAND_UP, FINISHES._replace(baseline=7)]), Api(world.counsellor)
    rate_weeks(plan, world.teacher, FLAT)
    bring_back_cases()
    [goal] = api.get("goals/?verdict=no_clear_change")["results"]
    assert (goal["wording"], goal["plan_verdict"], goal["on_target"]) == (HAND_UP.wording, "worse", False)
    assert api.get(f"cases/{plan.case_id}/")["setback"] == "worse"


@pytest.mark.slow
def test_the_demo_has_every_verdict_and_a_referral_with_a_chart(db):
    build_school()
    assert set(SupportPlan.objects.values_list("verdict", flat=True)) == set(Verdict)
    assert set(Case.objects.values_list("setback", flat=True)) >= {
        "worse",
        "no_change",
        "not_used",
        "unrated",
    }
    assert any(summary_of(case)["progress"] for case in Case.objects.exclude(referral=None))
