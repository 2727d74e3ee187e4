"""Due dates, re-ratings, and the school's own day."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.casework import cases, outcomes, sampling
from screening.casework.queue import cases_in_queue
from screening.casework.second_look import asking
from screening.casework.second_look.invitations import answerable
from screening.casework.support import documents
from screening.models.cases import Case
from screening.models.schools import School
from screening.models.windows import Window
from screening.refusal import Refused
from screening.staff.people import mark_as_left


def book(world, case, weeks):
    day = world.school.today() + timedelta(weeks=weeks)
    return asking.ask_teacher(world.counsellor, case, "re_rating", world.teacher, day)


def weeks_until_due(world):
    return (Case.objects.get().due_on - world.school.today()) / timedelta(weeks=1)


def test_monitoring_waits_for_a_re_rating_that_was_booked_first(world):
    case = world.flag()
    book(world, case, 10)
    cases.decide(world.counsellor, case, "monitoring")
    assert weeks_until_due(world) == 11


@pytest.mark.parametrize("teacher_leaves", [False, True])
def test_a_case_does_not_wait_for_a_cancelled_re_rating(world, teacher_leaves):
    case = world.flag()
    cases.decide(world.counsellor, case, "monitoring")
    booked = book(world, case, 40)
    if teacher_leaves:
        mark_as_left(world.admin, world.teacher)
    else:
        asking.revoke(world.counsellor, booked)
    assert weeks_until_due(world) == 6


def test_closing_or_replacing_a_re_rating_leaves_a_trace(world, signed_in):
    case = world.flag()
    book(world, case, 8)
    book(world, case, 10)
    asking.make_parent_link(world.counsellor, case, "Aunt")
    assert (
        "Closing cancels: Re-rating by Teacher on"
        in signed_in(world.counsellor).get(f"/cases/{case.pk}/").text
    )
    cases.decide(world.counsellor, case, "closed")
    history = [each.summary for each in case.events.order_by("pk")]
    replaced, closed = (line for line in history if line.startswith("Re-rating by Teacher"))
    assert replaced.endswith("cancelled") and closed.endswith("cancelled: the case was closed")
    assert "Request to Aunt revoked: the case was closed" in history


@pytest.mark.parametrize(
    ("zone", "hour", "day"), [("Australia/Sydney", 22, 11), ("America/Los_Angeles", 2, 9)]
)
def test_every_date_is_the_schools_own(world, signed_in, monkeypatch, zone, hour, day):
    world.flag()
    world.rate(world.students[1])
    School.objects.filter(pk=world.school.pk).update(time_zone=zone)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2035, 1, 10, hour, tzinfo=UTC))
    today, counsellor, case = date(2035, 1, day), world.counsellor, Case.objects.get()
    tomorrow, in_two_weeks = today + timedelta(1), today + timedelta(14)

    for due_on, overdue in ((today, False), (today - timedelta(1), True)):
        cases.update_case(counsellor, case, None, 2, due_on)
        assert case.is_overdue == cases_in_queue(counsellor, overdue=True).exists() == overdue
    for opens_on in (tomorrow, today):
        asking.ask_teacher(counsellor, case, "re_rating", world.teacher, opens_on)
        Window.objects.update(opens_on=opens_on, closes_on=in_two_weeks)
        assert answerable().exists() == sampling.windows_to_sample(counsellor).exists() == (opens_on == today)
    cases.decide(counsellor, case, "gathering")
    (sampled,) = sampling.draw_sample(counsellor, Window.objects.get())
    concern = cases.raise_concern(counsellor, world.students[2], "Restless")
    assert case.due_on == sampled.due_on == concern.due_on == in_two_weeks

    documents.save_referral(counsellor, case, "Please assess")
    for route in ("casework:outcome", "support:disclosure"):
        assert f'value="{today}"' in signed_in(counsellor).get(reverse(route, args=[case.pk])).text
    for record in (
        lambda dated: outcomes.record_outcome(counsellor, world.student, True, "clinician", dated),
        lambda dated: documents.record_disclosure(
            counsellor, case, "Dr Okafor", "Assessment", "other", dated
        ),
    ):
        assert record(today).dated == today
        with pytest.raises(Refused, match="future"):
            record(tomorrow)
