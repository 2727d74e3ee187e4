"""What an admin may do to a window that teachers have used, and what trying tells them."""

from datetime import timedelta

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils import timezone

from screening.models.checklists import Checklist
from screening.models.windows import Window
from screening.refusal import Refused
from screening.windows import reminders, scheduling
from tests.support.api import Api
from tests.support.threads import at_once
from tests.support.world import World


@pytest.mark.parametrize(
    ("mode", "other"), [("whole_class", "concern_only"), ("concern_only", "whole_class")]
)
def test_the_mode_can_be_corrected_only_until_teachers_begin(world, signed_in, mode, other):
    Window.objects.update(mode=other)
    api, address = Api(world.admin), f"windows/{world.window.pk}/"
    assert api.patch(address, {"mode": mode})["mode"] == mode
    world.flag()
    fields = {"name": "A", "opens_on": world.window.opens_on, "closes_on": world.window.closes_on}
    page = signed_in(world.admin).post(
        reverse("windows:edit", args=[world.window.pk]), {**fields, "every_class": True, "mode": other}
    )
    assert "who they rate cannot change" in page.text
    assert "who they rate cannot change" in api.patch(address, {"mode": other}, 422)["error"]
    assert Window.objects.get().mode == mode


def test_nothing_that_an_admin_tries_says_whether_a_student_was_rated_as_of_concern(world, signed_in):
    Window.objects.update(mode="concern_only")
    api, address, today = Api(world.admin), f"/api/v1/windows/{world.window.pk}/", timezone.localdate()
    changes = [
        {"mode": "whole_class"},
        {"opens_on": str(today)},
        {"opens_on": str(today + timedelta(1))},
        {"chosen_classes": [world.school_class.pk]},
    ]

    def replies():
        with transaction.atomic():
            responses = [
                *(api.client.patch(address, each, content_type="application/json") for each in changes),
                api.client.get(f"{address}progress/"),
                api.client.delete(address),
            ]
            transaction.set_rollback(True)
        return [(each.status_code, each.text) for each in responses]

    assert replies()[-1][0] == 204, "before any teacher has looked, a mistake can be deleted"
    signed_in(world.teacher).get(f"/classes/{world.school_class.pk}/windows/{world.window.pk}/")
    before = replies()
    world.flag()
    assert replies() == before


def test_a_deleted_window_is_not_brought_back_by_a_request_that_had_already_read_it(world, settings):
    settings.MAIL_CONFIGURED = True
    scheduling.delete_window(world.admin, world.window)
    for act in (scheduling.save_window, scheduling.close_now, scheduling.reopen, reminders.remind):
        with pytest.raises(Refused, match="just been deleted"):
            act(world.admin, world.window)
    assert not Window.objects.exists()


def test_of_deleting_and_a_first_answer_at_once_exactly_one_succeeds(transactional_db):
    world = World()

    def succeeds(act, *refusals):
        try:
            act()
        except refusals:
            return False
        return True

    def race(window):
        return at_once(
            lambda: succeeds(lambda: scheduling.delete_window(world.admin, window), Refused),
            lambda: succeeds(lambda: world.rate(world.student, window=window), Refused, IntegrityError),
        )

    dates = {"opens_on": world.window.opens_on, "closes_on": world.window.closes_on}
    for _ in range(15):
        window = Window.objects.create(school=world.school, name="Round", **dates)
        deleted, saved = race(window)
        assert deleted != saved
        assert Checklist.objects.filter(window=window.pk).exists() is saved
