"""When a window is open: by its school's own day, and until it is closed by hand."""

from datetime import date, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.models.mail import QueuedMail
from screening.models.schools import School
from screening.models.windows import Window
from screening.refusal import Refused
from screening.windows import scheduling, tasks
from tests.support.api import Api

DAY = date(2027, 1, 4)


@pytest.fixture
def clock(monkeypatch):
    return lambda utc: monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(f"{utc}Z"))


def one_day_window(world, zone):
    School.objects.filter(pk=world.school.pk).update(time_zone=zone)
    Window.objects.update(opens_on=DAY, closes_on=DAY)
    return Window.objects.get()


@pytest.mark.parametrize(
    ("zone", "utc", "state"),
    [
        ("America/Los_Angeles", "2027-01-04T07:59", "upcoming"),
        ("America/Los_Angeles", "2027-01-05T07:59", "open"),
        ("America/Los_Angeles", "2027-01-05T08:00", "closed"),
        ("Australia/Sydney", "2027-01-03T13:00", "open"),
        ("Australia/Sydney", "2027-01-04T13:00", "closed"),
        ("", "2027-01-04T23:59", "open"),
    ],
)
def test_a_window_is_open_from_midnight_to_midnight_at_its_school(world, clock, zone, utc, state):
    window = one_day_window(world, zone)
    clock(utc)
    states = {"upcoming": window.is_upcoming, "open": window.is_open, "closed": window.has_closed}
    assert [name for name, holds in states.items() if holds] == [state]
    assert Api(world.admin).ids("windows/?is_open=true") == ([window.pk] if state == "open" else [])
    if state == "open":
        assert world.rate(world.student, window=window).level
    else:
        with pytest.raises(Refused):
            world.rate(world.student, window=window)


def test_asking_whether_windows_are_open_costs_no_query_for_each(world, django_assert_num_queries):
    Window.objects.create(
        school=world.other_school, name="Past", opens_on="2020-01-01", closes_on="2020-02-01"
    )
    with django_assert_num_queries(1):
        assert [each.is_open for each in Window.objects.all()] == [True, False]


def test_the_last_reminder_follows_the_schools_day(world, clock, settings):
    settings.MAIL_CONFIGURED = True
    one_day_window(world, "America/Los_Angeles")
    Window.objects.update(opens_on=DAY - timedelta(20), closes_on=DAY + timedelta(3))
    for utc, queued in [("2027-01-04T07:00", 0), ("2027-01-04T09:00", 1)]:
        clock(utc)
        tasks.remind_before_closing()
        assert QueuedMail.objects.count() == queued


def test_closing_by_hand_keeps_true_dates_and_can_be_undone(world):
    today, planned = timezone.localdate(), world.window.closes_on
    Window.objects.update(opens_on=today)
    api, address = Api(world.admin), f"windows/{world.window.pk}/"
    for _ in range(2):
        shown = api.post(f"{address}close/")
        assert (shown["opens_on"], shown["closes_on"], shown["is_open"]) == (str(today), str(today), False)
    assert not Window.objects.open().exists()
    assert not api.patch(address, {"name": "Renamed", "closes_on": str(today)})["is_open"]
    api.call("delete", f"{address}close/", status=204)
    assert Window.objects.open().get().closes_on == planned
    api.post(f"{address}close/")
    assert api.patch(address, {"closes_on": str(today + timedelta(1))})["is_open"]


def test_another_window_may_open_on_the_day_of_closing_and_then_blocks_reopening(world, signed_in):
    today, admin = timezone.localdate(), signed_in(world.admin)
    scheduling.close_now(world.admin, world.window)
    following = Window(school=world.school, name="Next", opens_on=today, closes_on=today)
    scheduling.save_window(world.admin, following)
    scheduling.save_window(world.admin, world.window)
    reopen = reverse("windows:reopen", args=[world.window.pk])
    assert reopen in admin.get(world.window.get_absolute_url()).text
    assert "asked twice" in admin.post(reopen, {"closes_on": today}).text
    scheduling.delete_window(world.admin, following)
    assert "today or a later day" in admin.post(reopen, {"closes_on": today - timedelta(1)}).text
    admin.post(reopen, {"closes_on": today})
    assert Window.objects.open().get() == world.window


def test_a_window_that_closed_long_ago_is_not_reopened(world):
    Window.objects.update(opens_on="2020-01-01", closes_on="2020-02-01")
    with pytest.raises(Refused, match="30 days ago"):
        scheduling.reopen(world.admin, world.window)


def test_a_colleagues_open_form_does_not_reopen_a_window(world, signed_in):
    window = world.window
    fields = {"name": "Renamed", "opens_on": window.opens_on, "mode": window.mode, "every_class": True}
    fields |= {"closes_on": window.closes_on, "initial-closes_on": window.closes_on}
    admin, address = signed_in(world.admin), reverse("windows:edit", args=[window.pk])
    assert 'name="initial-closes_on"' in admin.get(address).text
    scheduling.close_now(world.admin, window)
    admin.post(address, fields)
    window.refresh_from_db()
    assert (window.name, window.is_open) == ("Renamed", False)
