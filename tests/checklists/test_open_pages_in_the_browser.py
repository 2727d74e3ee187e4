"""A page that is left open goes on saying only what is true."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from rules.items import pattern_of
from screening.models.answers import State
from screening.models.schools import Student
from screening.models.windows import Window
from tests.support.browser import assert_accessible
from tests.support.class_page import ROW_SAVES, come_back_to, expect_status, fill, row, saved, ticks


@pytest.fixture
def colleague(world):
    return world.staff("co_teacher", teaches=world.school_class)


def close_window_in(world, days):
    Window.objects.update(closes_on=world.school.today() + timedelta(days))


def left_unsent(world, page, *labels):
    """Fills in a row offline, closes the tab, and gives a new one."""
    page.context.set_offline(True)
    fill(page, world.student, *labels)
    expect_status(page, world.student, "Not saved: retrying")
    page.close()
    page.context.set_offline(False)
    return page.context.new_page()


def test_a_colleagues_changes_arrive_by_themselves(world, class_page, colleague):
    world.flag()
    for student in world.students[1:]:
        world.rate(student)
    page = class_page()
    page.clock.install()
    page.reload()
    row(page, world.student).get_by_role("button", name="Review").click()
    details = page.get_by_role("dialog", name=world.student.name)
    expect(details).to_contain_text("You answered")
    world.rate(world.student, ["talks"], State.UNFINISHED, teacher=colleague)
    page.clock.fast_forward("00:10")
    expect(details).to_contain_text("Last saved by Co Teacher: Talks too much (not finished)")
    expect(row(page, world.student)).not_to_contain_text("Review")
    expect(ticks(page, world.student)).to_have_count(1)
    expect(page.locator(".tally")).to_have_text("2 of 3 answered Everything is saved")
    expect(page.get_by_role("link", name="Back to Home")).to_be_hidden()


def test_a_changed_list_is_counted_and_moves_no_row(world, class_page):
    for student in world.students:
        world.rate(student, ["talks"])
    page = class_page()
    place = row(page, world.students[2]).bounding_box()
    world.add_student("Abe", "Aardvark")
    Student.objects.filter(pk=world.student.pk).update(screening_consent=False)
    come_back_to(page)
    expect_status(page, world.student, "No longer on your list")
    expect(ticks(page, world.student)).to_have_count(0)
    expect(page.locator(".tally")).to_contain_text("2 of 3 answered")
    assert row(page, world.students[2]).bounding_box() == place
    page.get_by_role("link", name="Show the new list").click()
    expect(page.get_by_role("rowheader", name="Abe Aardvark")).to_be_visible()


def test_the_saved_answers_are_the_ones_saved_now(world, class_page, colleague):
    page = class_page()
    page.route("**/versions/", lambda route: route.abort())
    world.rate(world.student, ["fidgets"], teacher=colleague)
    fill(page, world.student, "Talks too much")
    expect(row(page, world.student)).to_contain_text("Saved now: Fidgets.")
    world.rate(world.student, ["blurts"], teacher=colleague)
    page.get_by_role("button", name="Use the saved answers").click()
    expect_status(page, world.student, "Saved")
    expect(ticks(page, world.student)).to_have_attribute("value", "blurts")


@pytest.mark.parametrize(
    ("choice", "kept"), [("Keep my answers", "talks"), ("Use the saved answers", "fidgets")]
)
def test_an_old_unsent_row_is_offered_and_never_put_over_newer_answers(world, class_page, choice, kept):
    page = left_unsent(world, class_page(), "Talks too much")
    world.rate(world.student, ["fidgets"])
    page.goto("/")
    expect(page.locator("#unsent")).to_contain_text("3A: 1 row is not saved. Newer answers have been saved")
    page.locator("#unsent").get_by_role("link", name="Open checklist").click()
    expect(row(page, world.student)).to_contain_text("Your older, unsent answers: Talks too much.")
    expect(ticks(page, world.student)).to_have_attribute("value", "fidgets")
    expect(page.locator(".problem button:not(.quiet)")).to_have_text("Use the saved answers")
    assert_accessible(page)
    page.get_by_role("button", name=choice).click()
    expect_status(page, world.student, "Saved")
    assert (saved(), page.evaluate("localStorage.length")) == ({world.student: pattern_of([kept])}, 0)


def test_the_tally_moves_and_admits_to_a_save_that_hangs(world, class_page):
    first, second, _ = world.students
    page = class_page()
    fill(page, first)
    expect(page.locator("#all-status")).to_have_text("Everything is saved")
    held = []
    page.route(ROW_SAVES, lambda route: held.append(route), times=1)
    fill(page, world.students[2])
    expect(page.locator("#all-status")).to_have_text("Saving…")
    fill(page, second)
    expect(page.locator(".tally")).to_have_text("2 of 3 answered Saving…")
    held[0].continue_()
    expect(page.locator("#all-status")).to_have_text("Class finished. Thank you.")


def test_my_classes_sends_what_waits_in_the_browser(world, class_page):
    page = left_unsent(world, class_page(), "Fidgets", "Interrupts")
    page.goto("/")
    expect(page.locator("#unsent")).to_have_text("1 row is now saved, after waiting in this browser.")
    expect(page.get_by_text("1 of 3 students answered")).to_be_visible()
    assert saved() == {world.student: pattern_of(["fidgets", "interrupts"])}
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("waiting_on", ["the open page", "the closed page", "Home"])
def test_a_row_refused_by_a_closed_window_is_sent_once_it_is_extended(world, class_page, waiting_on):
    page = class_page()
    close_window_in(world, -1)
    fill(page, world.student)
    expect(row(page, world.student)).to_contain_text("window is not open")
    page.on("dialog", lambda dialog: dialog.accept())
    page.clock.install()
    if waiting_on != "the open page":
        page.goto("/" if waiting_on == "Home" else page.url)
        expect(page.locator(".notice.warning:visible")).to_contain_text("window has closed")
    close_window_in(world, 1)
    with page.expect_response(lambda response: response.request.method == "POST" and response.ok):
        come_back_to(page) if waiting_on == "the open page" else page.clock.fast_forward("00:10")
    assert saved() == {world.student: 0}


@pytest.mark.parametrize(
    ("who_left", "told"),
    [("teacher", "You no longer have this checklist"), ("student", "no longer on the list")],
)
def test_a_teacher_is_told_who_it_is_that_left_the_class(world, class_page, who_left, told):
    world.other_class.teachings.create(teacher=world.teacher)
    page = class_page()
    if who_left == "teacher":
        world.school_class.teachings.all().delete()
    else:
        world.student.enrolments.update(ended_on=world.school.today())
    fill(page, world.student)
    expect(row(page, world.student).locator(".reason")).to_contain_text(told)
    come_back_to(page)
    expect(page.get_by_text("you were taken off the class")).to_be_visible(visible=who_left == "teacher")
    expect(row(page, world.students[1])).to_be_visible(visible=who_left == "student")
    assert page.evaluate("localStorage.length") == 1
