"""What is said to have been delivered, saved or used has been."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.casework.second_look import asking
from screening.models.accounts import User
from screening.models.cases import LONGEST_TEXT
from screening.models.schools import Student, Teaching
from screening.privacy.erasure import set_hold
from tests.support.plans import save_plan


def add_to_roster(world, **fields):
    teacher = User.objects.create_user("named@example.org", "Ngozi Named", **fields)
    Teaching.objects.create(teacher=teacher, school_class=world.school_class)
    return teacher


@pytest.mark.parametrize(
    ("invited_days_ago", "why"),
    [(None, "Not invited"), (20, "Invitation expired"), (1, "Has never signed in")],
)
def test_questions_to_a_teacher_who_has_not_signed_in_are_not_delivered(
    world, signed_in, invited_days_ago, why
):
    teacher = add_to_roster(
        world, invited_at=invited_days_ago and timezone.now() - timedelta(invited_days_ago)
    )
    case, client = world.flag(), signed_in(world.counsellor)
    address = reverse("second_look:second_teacher", args=[case.pk])
    assert f"Ngozi Named ({why.lower()})" in client.get(address).text
    page = client.post(address, {"teacher": teacher.pk}, follow=True).text
    assert "until they sign in" in page and f">{why}<" in page and ">Waiting<" not in page
    assert not case.invitations.get().teacher_told
    signed_in(teacher)
    assert ">Waiting<" in client.get(f"/cases/{case.pk}/").text


def test_a_plan_says_whom_it_has_reached(world, signed_in):
    def said(text):
        save_plan(world.counsellor, case, text)
        pages = client.get(f"/cases/{case.pk}/").text + client.get(f"/cases/{case.pk}/plan/").text
        return case.events.latest("pk").summary, pages

    case, client = world.flag(), signed_in(world.counsellor)
    event, pages = said("One")
    assert event == "Support plan shared with teachers" and ">Shared<" in pages
    add_to_roster(world)
    event, pages = said("Two")
    assert "some teachers" in event and ">Shared with some<" in pages
    assert "On Home for Teacher." in pages and "not reached Ngozi Named (not invited)" in pages
    world.teacher.teachings.all().delete()
    event, pages = said("Three")
    assert "No teacher can see it" in event and ">No teacher can see it<" in pages


def test_not_knowing_the_student_keeps_the_comment(world, signed_in):
    case, teacher = world.flag(), signed_in(world.other_teacher)
    asked = asking.ask_teacher(world.counsellor, case, "second_teacher", world.other_teacher)
    address = reverse("second_look:teacher", args=[asked.pk])
    too_long = teacher.post(address, {"not_known": "", "comment": "x" * (LONGEST_TEXT + 1)})
    assert list(too_long.context["form"].errors) == ["comment"]
    thanks = teacher.post(
        address, {"not_known": "", "talks": "2", "comment": "Try Mr Osei"}, follow=True
    ).text
    assert "can read your comment" in thanks and "answers have gone" not in thanks
    assert "Try Mr Osei" in signed_in(world.counsellor).get(f"/cases/{case.pk}/").text


def test_an_outcome_is_said_to_be_used_only_when_it_will_be(world, signed_in):
    def record(days_ago):
        sent = {
            "confirmed": "yes",
            "source": "clinician",
            "dated": world.school.today() - timedelta(days_ago),
        }
        return str(*client.post(f"/cases/{case.pk}/outcome/", sent, follow=True).context["messages"])

    case, client = world.flag(), signed_in(world.counsellor)
    assert "next retraining uses it" in record(10)
    assert record(300).startswith("Outcome recorded as history. A later assessment still holds")
    Student.objects.update(training_consent=False)
    assert "only with consent" in record(0)


@pytest.mark.parametrize(
    ("came_from", "goes_to"), [("/classes/?row=7", "/classes/?row=7"), ("//elsewhere.example/", "/")]
)
def test_a_concern_returns_to_the_page_that_it_was_raised_from(world, signed_in, came_from, goes_to):
    client = signed_in(world.teacher)
    address = reverse("casework:raise_concern", args=[world.student.pk], query={"next": came_from})
    assert f'href="{goes_to}">Cancel' in client.get(address).text
    assert client.post(address, {"reason": "Drifts off"}).url == goes_to


def test_a_concern_says_when_no_counsellor_can_read_it(world, signed_in):
    world.counsellor.counselled_schools.clear()
    address = reverse("casework:raise_concern", args=[world.student.pk])
    assert (
        "Tell your admin"
        in signed_in(world.teacher).post(address, {"reason": "Drifts off"}, follow=True).text
    )


def test_the_students_page_shows_a_hold(world, signed_in):
    client = signed_in(world.counsellor)
    for held in (True, False):
        set_hold(world.admin, world.student, held)
        assert ("is on hold" in client.get(f"/students/{world.student.pk}/").text) == held
