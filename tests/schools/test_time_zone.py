from datetime import UTC, date, datetime

import pytest
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from screening.consent.recording import record_consent
from screening.models.schools import School, SchoolClass, Student
from screening.privacy import retention
from screening.refusal import Refused
from screening.schools import students
from screening.schools.classes import close_classes
from screening.web.schools.forms import zone_question
from tests.support.api import Api


@pytest.fixture
def zones_apart(world, monkeypatch):
    """It is 10 March at Oak, and still the 9th in UTC and at Elm."""
    School.objects.filter(pk=world.school.pk).update(time_zone="Australia/Sydney")
    world.school.refresh_from_db()
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 3, 9, 20, tzinfo=UTC))
    return world.add_student(school_class=SchoolClass.objects.create(school=world.other_school, name="1E"))


def test_consent_leaving_and_closing_are_dated_by_the_school(world, zones_apart):
    at_elm, at_oak = zones_apart, world.student
    record_consent(world.admin, [at_oak.pk], False, False, date(2027, 3, 10))
    with pytest.raises(Refused, match="future"):
        record_consent(world.admin, [at_elm.pk], False, False, date(2027, 3, 10))
    record_consent(world.admin, [at_oak.pk, at_elm.pk], False, False)
    assert [each.consent_records.latest("pk").dated.day for each in (at_oak, at_elm)] == [10, 9]
    students.leave(world.admin, at_oak)
    assert at_oak.left_on.day == 10
    close_classes(world.admin, SchoolClass.objects.all())
    assert {each.name: each.closed_on.day for each in SchoolClass.objects.all()} == {
        "3A": 10,
        "4B": 10,
        "1E": 9,
    }


def test_the_retention_period_ends_by_the_schools_date(world, zones_apart):
    Student.objects.update(is_active=False, left_on=date(2026, 3, 9))
    retention.set_years(world.admin, 1)
    retention.erase_expired()
    assert list(Student.objects.all()) == [zones_apart]


@pytest.mark.parametrize(
    ("zone", "names"), [("America/Los_Angeles", []), ("Asia/Kolkata", ["Asia/Calcutta"])]
)
def test_the_browsers_zone_is_offered_for_a_new_school_only(world, browse, zone, names):
    page = browse(world.admin, timezone_id=zone)
    page.goto(reverse("schools:settings", args=[world.school.pk]))
    assert page.get_by_label("Time zone").input_value() == ""
    page.goto(reverse("schools:add"))
    page.get_by_label("School name").fill("Ash Primary")
    page.get_by_label("Opt-in").check()
    page.get_by_role("button", name="Add school").click()
    page.get_by_text("The school is added").wait_for()
    assert School.objects.get(name="Ash Primary").time_zone in (zone, *names)


def test_the_admin_is_asked_once_for_every_school_without_a_zone(world, signed_in):
    School.objects.create(name="Ash", time_zone="Asia/Tokyo")
    assert "your 2 schools" in render_to_string(
        "schools/zone_question.html", {"zone_question": zone_question()}
    )
    client = signed_in(world.admin)
    client.post(reverse("schools:time_zone"), {"time_zone": "Mars/Olympus"})
    assert zone_question()
    client.post(reverse("schools:time_zone"), {"time_zone": "Europe/Paris"})
    assert not zone_question()
    assert [each.time_zone for each in School.objects.all()] == ["Asia/Tokyo", "Europe/Paris", "Europe/Paris"]


def test_the_api_takes_a_zone_or_none(world):
    api = Api(world.admin)
    school = api.post("schools/", {"name": "Ash", "consent_mode": "opt_in"}, 201)
    address = f"schools/{school['id']}/"
    assert school["time_zone"] == ""
    api.patch(address, {"time_zone": "../etc"}, 422)
    assert api.patch(address, {"time_zone": "Europe/Paris"})["time_zone"] == "Europe/Paris"
