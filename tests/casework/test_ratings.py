"""A teacher's ratings of goals: saving, what is due, reminders and the API."""

from collections import Counter
from dataclasses import asdict
from datetime import date
from random import Random

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.audit.log import Action
from screening.casework.progress import holidays, reminders
from screening.casework.progress.due import plans_to_rate
from screening.casework.progress.periods import Period, Span
from screening.casework.progress.saving import Mark, save_ratings
from screening.casework.support.plans import GoalDraft
from screening.consent.recording import record_consent
from screening.models.cases import CaseEvent
from screening.models.event_kinds import Event
from screening.models.mail import QueuedMail
from screening.models.progress import ProgressRating
from screening.models.schools import Enrolment
from screening.privacy.record import as_json, whole_record
from screening.refusal import Refused, Stale
from tests.support.api import Api
from tests.support.ratings import planned, rate_goals, set_clock

PAGE = "/classes/ratings/"


def jan(day):
    return date(2035, 1, day)


@pytest.fixture
def clock(monkeypatch, settings):
    settings.TIME_ZONE, settings.MAIL_CONFIGURED = "UTC", True
    set_clock(monkeypatch, 1)
    return lambda day, hour=10: set_clock(monkeypatch, day, hour)


@pytest.fixture
def plan(clock, world):
    return planned(world)


def stored():
    return list(ProgressRating.objects.order_by("pk").values_list("value", "absent", "plan_used"))


def owed(world):
    return [period.first_day.day for each in plans_to_rate(world.teacher) for period in each.outstanding]


def card(plan, *values, used="used", version=0, shown="", period="week 2035-01-01", **more):
    student = plan.case.student_id
    fields = {f"goal{goal.pk}": f"{goal.pk}:{n}" for goal, n in zip(plan.goals.all(), values, strict=False)}
    fields |= {"plan": used, "version": version, "shown": shown, **more}
    return {"cards": f"{student} {period}", **{f"s{student}-{name}": each for name, each in fields.items()}}


def test_a_repeat_changes_nothing_and_a_stale_save_is_a_conflict(world, plan):
    for _ in range(2):
        assert [each.version for each in rate_goals(world, plan, 0, 10)] == [1, 1]
    with pytest.raises(Stale):
        rate_goals(world, plan, 3, 10)
    rate_goals(world, plan, 3, 10, version=1)
    assert stored() == [(3, False, True), (10, False, True)]


def test_each_teacher_rates_for_themselves(world, plan, signed_in):
    colleague = world.staff("colleague", teaches=world.school_class)
    rate_goals(world, plan, 2, 2)
    assert " checked" not in signed_in(colleague).get(PAGE).text
    rate_goals(world, plan, 8, 8, teacher=colleague)
    assert [each["value"] for each in Api(colleague).get("progress-ratings/")["results"]] == [8, 8]
    assert len(Api(world.counsellor).ids("progress-ratings/")) == 4


def test_only_recent_periods_of_a_goal_can_be_rated(world, plan, clock):
    for day, reason in [(jan(8), "not begun"), (date(2034, 12, 29), "had not been set")]:
        with pytest.raises(Refused, match=reason):
            rate_goals(world, plan, 5, day=day)
    clock(28)
    rate_goals(world, plan, 5, day=jan(1))
    clock(29)
    with pytest.raises(Refused, match="21 days"):
        rate_goals(world, plan, 6, day=jan(1), version=1)


STOPS = {
    "consent": lambda world, plan: record_consent(
        world.admin, [world.student.pk], screening=False, training=False
    ),
    "plan": lambda world, plan: plan.end(jan(1)),
    "goal": lambda world, plan: plan.goals.filter(pk=plan.goals.first().pk).update(ended_on=jan(1)),
    "class": lambda world, plan: Enrolment.objects.filter(student=world.student).end(jan(1)),
}


@pytest.mark.parametrize("change", STOPS)
def test_an_open_page_is_told_that_it_saved_nothing(world, plan, signed_in, change):
    sent = card(plan, 4, 7)
    STOPS[change](world, plan)
    response = signed_in(world.teacher).post(f"{PAGE}?week=2035-01-01", sent)
    assert (response.status_code, stored()) == (409, [])
    assert "Some ratings are not saved" in response.text
    assert (world.student.name in response.text) == (change == "goal")


def test_the_plain_form_saves_to_the_period_that_it_showed(world, plan, signed_in, clock):
    clock(8)
    signed_in(world.teacher).post(PAGE, card(plan, 0, 7, used="not_used"))
    assert stored() == [(0, False, False), (7, False, False)]
    assert {each.period for each in ProgressRating.objects.all()} == {jan(1)}


def test_absent_is_not_zero_and_can_be_taken_back_without_a_script(world, plan, signed_in):
    client = signed_in(world.teacher)
    client.post(PAGE, card(plan, 4, used="absent"))
    assert stored() == [(None, True, None)] * 2
    client.post(PAGE, card(plan, 4, used="absent", shown="absent", version=1))
    assert stored() == [(4, False, None), (None, False, None)]
    client.post(PAGE, card(plan, 4, used="", shown="x", version=2, press="clear"))
    assert stored() == [(None, False, None)] * 2


def test_a_stale_plain_form_keeps_what_was_typed_and_leaves_untouched_cards_alone(world, plan, signed_in):
    client = signed_in(world.teacher)
    rate_goals(world, plan, 2, 3)
    assert client.post(PAGE, card(plan, used="")).status_code == 302
    response = client.post(f"{PAGE}?week=2035-01-01", card(plan, 9, 9))
    assert "2, 3. Plan used" in response.text
    assert response.text.count(':9" checked') == 2
    client.post(PAGE, card(plan, 9, 9, press="keep:1"))
    assert stored() == [(9, False, True)] * 2


def test_a_week_falls_due_on_thursday_and_a_holiday_never(world, plan, clock, signed_in):
    assert owed(world) == []
    clock(4)
    assert owed(world) == [1]
    assert "1 to rate" in signed_in(world.teacher).get(reverse("home")).text
    clock(8)
    assert "<h2>Week of 1 January" in signed_in(world.teacher).get(PAGE).text
    rate_goals(world, plan, 5, 5, day=jan(1))
    clock(18)
    assert owed(world) == [15, 8]
    holidays.add_holiday(world.teacher, world.school, jan(8), jan(12))
    assert owed(world) == [15]


def test_a_new_teacher_owes_nothing_from_before_the_handover(world, plan, clock):
    clock(15)
    assert owed(world) == [8, 1]
    CaseEvent.of(Event.PLAN_HANDED_OVER, {"classes": "3A"}, case=plan.case, at=timezone.now()).save()
    assert owed(world) == []


def test_a_teacher_who_joins_the_class_owes_nothing_from_before(world, plan, clock):
    clock(15)
    colleague = world.staff("colleague", teaches=world.school_class)
    colleague.teachings.update(given_at=timezone.now())
    assert (owed(world), plans_to_rate(colleague)[0].outstanding) == ([8, 1], [])
    clock(18)
    assert [each.first_day for each in plans_to_rate(colleague)[0].outstanding] == [jan(15)]


def test_the_whole_record_has_what_a_corrected_rating_said(world, plan):
    rate_goals(world, plan, 2, 5)
    for _ in range(2):
        rate_goals(world, plan, 9, 5, version=1)
    record = as_json(whole_record(world.counsellor, world.student, Action.VIEWED))["record"]
    assert [each["value"] for each in record["earlierrating"]] == [2]


@pytest.mark.parametrize("seed", range(3))
def test_no_saves_in_any_order_lose_a_rating_or_touch_anothers(seed, world, plan, clock):
    """Two teachers, two weeks and two goals, from pages that are up to date or behind."""
    clock(10)
    random, goals = Random(seed), list(plan.goals.values_list("pk", flat=True))
    teachers = [world.teacher, world.staff("colleague", teaches=world.school_class)]
    choices = [
        Mark(),
        Mark(absent=True),
        *(Mark(n, plan_used=used) for n in (0, 7) for used in (None, True, False)),
    ]
    latest, versions, accepted = {}, Counter(), set()
    for _ in range(40):
        teacher, day = page = random.choice(teachers), jan(random.choice([1, 8]))
        marks = {goal: random.choice(choices) for goal in random.sample(goals, random.randint(1, 2))}
        seen = max(versions[page] - random.choice([0, 0, 1, 3]), 0)
        try:
            saved = save_ratings(teacher, world.student.pk, Period(day, Span.WEEK), marks, seen)
        except Stale:
            assert seen < versions[page]
        else:
            versions[page] = max((each.version for each in saved), default=0)
            said = {(teacher.pk, day, goal): mark for goal, mark in marks.items()}
            latest |= said
            accepted |= set(said.items())
        rows = {(each.teacher_id, each.period, each.goal_id): each for each in ProgressRating.objects.all()}
        assert {key: Mark.of(rows.get(key)) for key in {*latest, *rows}} == latest
    for key, mark in accepted:
        kept = [rows[key], *rows[key].earlier.all()] if key in rows else []
        for field, blank in asdict(Mark()).items():
            assert getattr(mark, field) is blank or getattr(mark, field) in [
                getattr(each, field) for each in kept
            ]


def test_a_page_opened_before_the_rhythm_changed_still_saves(world, plan, clock, signed_in):
    clock(3)
    drafts = [GoalDraft(goal.wording, goal.baseline, goal.target, goal.pk) for goal in plan.goals.all()]
    planned(world, rhythm="daily", goals=drafts)
    assert signed_in(world.teacher).post(PAGE, card(plan, 4, 5)).status_code == 302
    clock(8)
    assert signed_in(world.teacher).post(PAGE, card(plan, 4, 5, period="week 2035-01-08")).status_code == 409


def test_a_daily_plan_skips_the_weekend(world, clock, signed_in):
    clock(5)
    planned(world, rhythm="daily")
    clock(7)
    assert "<h2>Friday 5 January" in signed_in(world.teacher).get(PAGE).text
    clock(8)
    assert owed(world) == [8, 5]


def emails_on(clock, days):
    sent = []
    for day in days:
        for hour in (9, 13, 16, 17):
            clock(day, hour)
            before = QueuedMail.objects.count()
            reminders.send_reminders()
            sent += [day] * (QueuedMail.objects.count() - before)
    return sent


def test_reminders_come_once_a_period_name_nobody_and_pause_when_nobody_answers(world, plan, clock):
    assert emails_on(clock, range(1, 21)) == [5, 12]
    for mail in QueuedMail.objects.all():
        assert (mail.to, world.student.given_name in mail.body + mail.subject) == (world.teacher.email, False)
    clock(22)
    rate_goals(world, plan, 5, 5, day=jan(15))
    assert emails_on(clock, [25, 26]) == [26]


def test_no_reminder_in_a_holiday_once_rated_or_when_turned_off(world, clock, signed_in):
    plan = planned(world, rhythm="daily")
    holidays.add_holiday(world.teacher, world.school, jan(2), jan(3))
    rate_goals(world, plan, 5, 5)
    assert emails_on(clock, range(1, 5)) == [4]
    signed_in(world.teacher).post(reverse("ratings:reminders"))
    assert emails_on(clock, [5]) == []


def test_a_holiday_is_checked_and_can_be_removed(world, plan, signed_in):
    client, address = signed_in(world.teacher), reverse("ratings:holidays", args=[world.school.pk])
    assert "Check the year" in client.post(address, {"first_day": jan(1), "last_day": "2036-01-05"}).text
    client.post(address, {"first_day": jan(1), "last_day": jan(5)})
    assert "This is a holiday" in client.get(PAGE).text
    client.post(reverse("ratings:remove_holiday", args=[world.school.holidays.get().pk]))
    assert "This is a holiday" not in client.get(PAGE).text


def test_the_page_takes_as_many_queries_for_three_students_as_for_one(
    world, plan, signed_in, django_assert_num_queries, django_assert_max_num_queries
):
    client = signed_in(world.teacher)
    client.get(PAGE)
    with django_assert_max_num_queries(20) as one:
        client.get(PAGE)
    count = len(one)
    for student in world.students[1:]:
        rate_goals(world, planned(world, student), 4, 4)
    with django_assert_num_queries(count):
        client.get(PAGE)


def test_the_api_rates_corrects_and_refuses(world, plan, clock):
    clock(3)
    api, sent = Api(world.teacher), {"goal": plan.goals.first().pk, "period": "2035-01-03"}
    api.post("progress-ratings/", sent | {"value": None}, 422)
    saved = api.post("progress-ratings/", sent | {"value": 0, "plan_used": True})
    assert (saved["period"], saved["days"], saved["value"], saved["student"]) == (
        "2035-01-01",
        7,
        0,
        world.student.pk,
    )
    assert api.post("progress-ratings/", sent | {"absent": True}, 409)["version"] == 1
    assert api.post("progress-ratings/", sent | {"absent": True, "version": 1})["value"] is None
    for wrong in ({}, {"value": 11}, {"value": 0, "absent": True}):
        api.post("progress-ratings/", sent | wrong, 400)
    Api(world.other_teacher).post("progress-ratings/", sent | {"value": 5}, 404)
    assert api.ids("progress-ratings/?period_from=2035-01-02") == []
