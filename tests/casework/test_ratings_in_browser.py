"""Rating goals in Chromium: by finger, by keyboard, with no script and on a bad line."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from screening.models.progress import ProgressRating
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.ratings import planned, rate_goals

PAGE = "/classes/ratings/"


@pytest.fixture
def plans(browse, world):
    return [planned(world, student, rhythm="daily") for student in world.students]


def stored():
    return list(ProgressRating.objects.order_by("goal").values_list("value", "absent", "plan_used"))


def choose(page, card, *answers):
    for question, answer in enumerate(answers):
        if answer is not None:
            group = page.locator(".rating-card").nth(card).locator("fieldset").nth(question)
            group.get_by_label(str(answer), exact=True).click()


def saved(page):
    expect(page.locator("#all-status")).to_contain_text("saved")
    expect(page.locator("[data-status=saving], [data-status=waiting], [data-status=failed]")).to_have_count(0)


def test_three_students_take_eight_taps_from_my_classes(browse, world, plans):
    page = browse(world.teacher, viewport=PHONE, has_touch=True)
    page.locator(f"a.button[href^='{PAGE}']").click()
    choose(page, 0, 0, 10, "Yes")
    choose(page, 1, None, None, "Absent")
    choose(page, 2, 4, 5, "No")
    expect(page.locator("#all-status")).to_have_text("All saved. Thank you.")
    absent = [(None, True, None)] * 2
    assert stored() == [(0, False, True), (10, False, True), *absent, (4, False, False), (5, False, False)]
    assert_accessible(page)


def test_by_keyboard_with_a_slip_undone(browse, world, plans):
    page = browse(world.teacher)
    page.goto(PAGE)
    page.locator("[type=radio]").first.focus()
    page.keyboard.type("7tya34n")
    saved(page)
    before = stored()
    assert [value for value, _, _ in before] == [7, 10, None, None, 3, 4]
    choose(page, 0, None, None, "Absent")
    page.get_by_role("button", name="Undo").click()
    saved(page)
    assert stored() == before


def test_typing_ten_rates_one_goal_ten(browse, world, plans):
    page = browse(world.teacher)
    page.goto(PAGE)
    page.locator("[type=radio]").first.focus()
    page.keyboard.type("1010y1")
    page.wait_for_timeout(1100)
    page.keyboard.type("0y01n")
    saved(page)
    assert [value for value, _, _ in stored()] == [10, 10, 1, 0, 0, 1]


def test_without_a_script(browse, world, plans):
    page = browse(world.teacher, java_script_enabled=False)
    page.goto(PAGE)
    choose(page, 0, 3, 4, "Yes")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your ratings are saved.")).to_be_visible()
    assert stored() == [(3, False, True), (4, False, True)]


def test_ratings_outlive_the_tab_and_the_sign_in_and_keep_their_day(browse, world, plans, monkeypatch):
    page = browse(world.teacher)
    page.goto(f"{PAGE}?day={world.school.today()}")
    shown, tomorrow = world.school.today(), timezone.now() + timedelta(1)
    page.route("**/students/**", lambda route: route.abort())
    choose(page, 0, 6, 7, "Yes")
    expect(page.locator("#all-status")).to_have_text("1 row is not saved")
    again = page.context.new_page()
    page.close()
    Session.objects.all().delete()
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)
    sign_in(again, world.teacher.email)
    expect(again.get_by_text("1 row is now saved")).to_be_visible()
    assert stored() == [(6, False, True), (7, False, True)]
    assert {each.period for each in ProgressRating.objects.all()} == {shown}


def test_unsent_ratings_outlive_the_end_of_one_goal(browse, world, plans):
    page = browse(world.teacher)
    page.goto(f"{PAGE}?day={world.school.today()}")
    page.route("**/students/**", lambda route: route.abort())
    choose(page, 0, 6, 7, "Yes")
    again = page.context.new_page()
    page.close()
    plans[0].goals.filter(pk=plans[0].goals.first().pk).update(ended_on=world.school.today())
    again.goto("/")
    expect(again.locator("#unsent")).to_contain_text("The goals of this plan have changed")
    again.locator("#unsent").get_by_role("link", name="Open ratings").click()
    expect(again.locator(".rating-card .status").first).to_have_text("Saved")
    assert stored() == [(7, False, True)]


def test_another_device_is_a_conflict_and_an_ended_plan_says_so(browse, world, plans):
    page = browse(world.teacher)
    page.goto(f"{PAGE}?day={world.school.today()}")
    page.route("**/versions/", lambda route: route.abort())
    rate_goals(world, plans[0], 2, 3)
    choose(page, 0, 9)
    expect(page.locator(".problem")).to_contain_text("Saved now: 2, 3. Plan used")
    assert_accessible(page)
    page.get_by_role("button", name="Keep my answers").click()
    saved(page)
    assert stored()[0][0] == 9
    plans[1].end(world.school.today())
    choose(page, 1, 5)
    expect(page.locator(".problem")).to_contain_text("You can no longer rate this student")
    page.get_by_role("button", name="Use the saved answers").click()
    expect(page.get_by_text("No longer on your list")).to_be_visible()
