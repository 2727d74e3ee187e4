import time

import pytest
from django.urls import reverse

from screening.models.audit import LogEntry
from screening.web.access import idle


@pytest.fixture
def minutes_pass(monkeypatch):
    clock = [time.time()]
    monkeypatch.setattr(idle.time, "time", lambda: clock[0])
    return lambda minutes: clock.__setitem__(0, clock[0] + minutes * 60)


def test_activity_keeps_a_person_signed_in_but_polling_does_not(world, signed_in, minutes_pass):
    client, classes = signed_in(world.teacher), reverse("home")
    for _ in range(3):
        assert client.get(classes).status_code == 200
        minutes_pass(29)
    assert client.get(reverse("session")).json()["secondsLeft"] == pytest.approx(60)
    minutes_pass(2)
    assert client.get(classes).url.startswith(reverse("account_login"))


def test_pages_are_not_cached_framed_or_open_to_inline_script(world, signed_in):
    headers = signed_in(world.teacher).get(reverse("home")).headers
    assert "no-store" in headers["Cache-Control"]
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    ("origin", "offered"), [("http://testserver", True), ("http://elsewhere.example", False)]
)
def test_only_our_own_stale_forms_are_offered_again(world, signed_in, origin, offered):
    client = signed_in(world.teacher, enforce_csrf_checks=True)
    typed = {"note": "A long note", "password1": "hunter2"}
    response = client.post(reverse("home"), typed, headers={"Origin": origin})
    assert response.status_code == 403
    assert ("A long note" in response.text) is offered
    assert "hunter2" not in response.text


def test_times_are_those_of_the_persons_own_school(world, signed_in):
    world.school.time_zone = "Australia/Sydney"
    world.school.save()
    LogEntry.objects.create(at="2027-01-04T20:00Z", action="viewed", what="case", student=world.student)
    assert "5 Jan 2027, 07:00" in signed_in(world.counsellor).get(reverse("audit:log")).text


@pytest.mark.parametrize(
    ("origin", "cases"), [("http://testserver", 1), ("http://elsewhere.example", 0), ("", 0)]
)
def test_a_form_that_was_handed_back_is_taken_at_once_from_our_own_page(world, signed_in, origin, cases):
    client = signed_in(world.teacher, enforce_csrf_checks=True)
    typed = {"reason": "Tired every morning", "sent_again": ""}
    client.post(reverse("casework:raise_concern", args=[world.student.pk]), typed, headers={"Origin": origin})
    assert world.student.cases.count() == cases
