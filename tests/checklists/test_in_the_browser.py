"""Nothing that a teacher enters is lost, or put on the wrong child."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from rules.items import pattern_of
from screening.models.checklists import Checklist
from screening.models.windows import SignOff
from tests.support.browser import PHONE, assert_accessible, sign_in
from tests.support.class_page import ROW_SAVES, expect_status, fill, row, saved, with_and_without_script


@with_and_without_script
def test_a_class_takes_one_action_a_child_and_one_a_tick(world, class_page, script):
    first, second, third = world.students
    page = class_page(java_script_enabled=script)
    fill(page, first)
    expect_status(page, first, "Saved")
    fill(page, second, "Fidgets", "Finds quiet hard", "Talks too much", "Calls out")
    expect_status(page, second, "Saved")
    row(page, third).get_by_role("button", name="Don't know them yet").click()
    expect_status(page, third, "Saved: not known yet")
    expect(page.locator(".tally")).to_contain_text("3 of 3 answered")
    assert saved() == {first: 0, second: pattern_of(["fidgets", "quiet", "talks", "blurts"])}

    row(page, second).get_by_role("button", name="Review").click()
    details = page.get_by_role("dialog", name=second.name)
    for text in ("Mostly hyperactivity-impulsivity", "at least 4 of the 5", "Plan chances to move"):
        expect(details).to_contain_text(text)
    if script:
        assert_accessible(page)
    details.get_by_role("button", name="Clear these answers").click()
    expect(row(page, second).get_by_role("checkbox", name="Fidgets")).not_to_be_checked()
    expect(page.locator(".tally")).to_contain_text("2 of 3 answered")
    expect_status(page, second, "Not answered")
    assert saved() == {first: 0}


def test_by_keyboard_alone(world, class_page):
    first, second, third = world.students
    page = class_page()
    row(page, first).get_by_role("checkbox").first.focus()
    for key in ("Enter", "ArrowRight", "Space", "ArrowRight", "Space", "2", "a", "M", "4"):
        page.keyboard.press(key)
    expect(page.locator("#all-status")).to_have_text("Class finished. Thank you.")
    assert saved() == {
        first: 0,
        second: pattern_of(["sustain", "listen"]),
        third: pattern_of(["careless", "interrupts"]),
    }
    expect(page.get_by_role("link", name="Back to Home")).to_be_visible()


def test_continuing_a_class_starts_at_the_first_student_still_to_do(world, class_page):
    world.rate(world.students[0])
    page = class_page()
    expect(row(page, world.students[1]).get_by_role("checkbox").first).to_be_focused()
    expect(page.get_by_role("link", name="Back to Home")).to_be_hidden()


def test_on_a_phone_each_child_is_a_card(world, class_page):
    page = class_page(viewport=PHONE)
    expect(row(page, world.student).get_by_text("Easily distracted")).to_be_visible()
    fill(page, world.student, "Easily distracted")
    expect_status(page, world.student, "Saved")
    assert_accessible(page)
    # A tick is a background, which printers drop unless they are told to keep it.
    expect(row(page, world.student).locator(":checked")).to_have_css("print-color-adjust", "exact")


@pytest.mark.parametrize("part", ["input", "span"])
def test_a_double_click_counts_once(world, class_page, part):
    page = class_page(viewport=PHONE)
    row(page, world.student).locator("label", has_text="Fidgets").locator(part).dblclick()
    row(page, world.student).get_by_role("button", name="A little").dblclick()
    expect_status(page, world.student, "Saved")
    assert saved() == {world.student: pattern_of(["fidgets"])}


def test_a_quick_tap_on_the_next_item_is_no_double_click(world, class_page):
    page = class_page(viewport=PHONE)
    for count, label in enumerate(("Careless mistakes", "Seems not to listen"), start=1):
        row(page, world.student).get_by_text(label).hover()
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
    expect(row(page, world.student).locator(":checked")).to_have_count(2)


def test_answers_given_offline_outlive_the_tab_and_a_changed_list(world, class_page):
    page = class_page()
    address, context = page.url, page.context
    context.set_offline(True)
    fill(page, world.student, "Interrupts")
    expect_status(page, world.student, "Not saved: retrying")
    page.close()
    world.add_student("Abe", "Aardvark")
    context.set_offline(False)
    page = context.new_page()
    page.goto(f"{address}?order=given")
    expect_status(page, world.student, "Saved")
    assert saved() == {world.student: pattern_of(["interrupts"])}
    assert page.evaluate("localStorage.length") == 0


def test_a_lost_reply_is_no_conflict(world, class_page):
    page = class_page()
    page.route(ROW_SAVES, lambda route: (route.fetch(), route.abort()), times=1)
    row(page, world.student).get_by_role("checkbox", name="Fidgets").check()
    expect_status(page, world.student, "Not saved: retrying")
    fill(page, world.student, "Calls out")
    expect_status(page, world.student, "Saved")
    assert saved() == {world.student: pattern_of(["fidgets", "blurts"])}


@with_and_without_script
def test_an_expired_sign_in_loses_nothing(world, class_page, script):
    page = class_page(java_script_enabled=script)
    row(page, world.student).get_by_role("checkbox", name="Fidgets").check()
    if script:
        expect_status(page, world.student, "Saved, not finished")
    Session.objects.all().delete()
    row(page, world.student).get_by_role("button", name="A little").click()
    expect(page.get_by_role("link", name="opens a new tab")).to_be_visible()
    expect(page.get_by_role("rowheader", name=world.student.name)).to_be_hidden()
    assert saved() == {}

    sign_in(page.context.new_page(), world.teacher.email)
    page.bring_to_front()
    if not script:
        page.get_by_role("button", name="Send again").click()
    expect_status(page, world.student, "Saved")
    assert saved() == {world.student: pattern_of(["fidgets"])}


@with_and_without_script
@pytest.mark.parametrize(
    ("choice", "kept"), [("Keep my answers", "talks"), ("Use the saved answers", "fidgets")]
)
def test_the_stale_tab_is_shown_the_conflict(world, class_page, script, choice, kept):
    page = class_page(java_script_enabled=script)
    world.rate(world.student, ["fidgets"])
    fill(page, world.student, "Talks too much")
    expect_status(page, world.student, "Not saved")
    expect(row(page, world.student)).to_contain_text("Saved now: Fidgets.")
    assert saved() == {world.student: pattern_of(["fidgets"])}
    page.get_by_role("button", name=choice).click()
    expect_status(page, world.student, "Saved")
    assert saved() == {world.student: pattern_of([kept])}
    expect(row(page, world.student).locator(":checked")).to_have_attribute("value", kept)


@with_and_without_script
def test_a_new_student_is_screened_straight_away(world, class_page, script):
    page = class_page(java_script_enabled=script)
    page.get_by_role("button", name="Add a student").click()
    page.get_by_label("First name").fill("Noor")
    page.get_by_role("button", name="Add student").click()
    expect(page.get_by_role("rowheader", name="Noor")).to_be_visible()
    page.wait_for_load_state()
    student = world.school.students.get(given_name="Noor")
    fill(page, student)
    expect_status(page, student, "Saved")
    assert saved() == {student: 0}


@with_and_without_script
def test_rating_only_students_of_concern_leaves_the_others_unanswered(world, class_page, script):
    world.window.mode = "concern_only"
    world.window.save()
    page = class_page(java_script_enabled=script)
    fill(page, world.student, "Fidgets")
    expect_status(page, world.student, "Saved")
    page.get_by_role("button", name="I have finished this class").click()
    expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    assert (SignOff.objects.count(), Checklist.objects.count()) == (1, 1)
