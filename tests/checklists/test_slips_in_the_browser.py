"""No answer changes unless the teacher meant it to, and a slip can be undone without a trace on the case."""

import time

import pytest
from playwright.sync_api import expect

from rules.items import pattern_of
from screening.models.cases import Case, CaseEvent
from screening.models.checklists import Checklist
from tests.support.browser import PHONE, assert_accessible
from tests.support.class_page import expect_status, row, saved, ticks, with_and_without_script
from tests.support.world import FLAGGED

JUST_FLAGGED = ["fidgets", "quiet", "talks", "blurts"]


def click_item(page, student, label):
    with page.expect_response(lambda response: response.request.method == "POST"):
        row(page, student).get_by_role("checkbox", name=label).click()
    expect_status(page, student, "Saved")


def wait_for_case(state):
    deadline = time.monotonic() + 10
    while not Case.objects.filter(state=state).exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("how", "script"), [("click", True), ("click", False), ("tap", True), ("dblclick", True)]
)
def test_the_dimmed_area_closes_details_and_does_nothing_else(world, class_page, how, script):
    world.flag()
    page = class_page(has_touch=how == "tap", java_script_enabled=script)
    box = row(page, world.student).get_by_role("checkbox", name="Careless mistakes").bounding_box()
    row(page, world.student).get_by_role("button", name="Details").click()
    expect(page.get_by_role("dialog", name=world.student.name)).to_be_visible()
    getattr(page.touchscreen if how == "tap" else page.mouse, how)(box["x"] + 5, box["y"] + 5)
    expect(page.get_by_role("dialog", name=world.student.name)).to_be_hidden()
    expect(ticks(page, world.student)).to_have_count(len(FLAGGED))
    assert Checklist.objects.get().version == 1


def test_keys_do_not_reach_the_ticks_under_details(world, class_page):
    world.flag()
    page = class_page()
    details = row(page, world.student).get_by_role("button", name="Details")
    details.press("Enter")
    for key in ("ArrowLeft", "ArrowLeft", "ArrowLeft", "a", "Escape"):
        page.keyboard.press(key)
    expect(details).to_be_focused()
    expect(ticks(page, world.student)).to_have_count(len(FLAGGED))


@with_and_without_script
@pytest.mark.parametrize("slip", ["Don't know them yet", "Clear these answers"])
def test_wiping_a_flagged_row_is_undone_and_the_case_never_knows(world, class_page, script, slip):
    world.flag()
    page = class_page(java_script_enabled=script, viewport=PHONE)
    if script:
        row(page, world.student).get_by_role("button", name=world.student.name).click()
    if slip.startswith("Clear"):
        row(page, world.student).get_by_role("button", name="Details").click()
    row(page, world.student).get_by_role("button", name=slip).click()
    expect_status(page, world.student, "Not answered" if slip.startswith("Clear") else "Saved: not known yet")
    assert (saved(), Case.objects.get().state) == ({}, "new")
    if script:
        assert_accessible(page)
    row(page, world.student).get_by_role("button", name="Undo").click()
    expect_status(page, world.student, "Saved")
    assert saved() == {world.student: pattern_of(FLAGGED)}
    assert (Case.objects.get().state, CaseEvent.objects.count()) == ("new", 0)


def test_undo_takes_back_a_whole_correction_and_can_be_redone(world, class_page):
    world.rate(world.student, ["talks"])
    page = class_page()
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)
    click_item(page, world.student, "Talks too much")
    click_item(page, world.student, "Fidgets")
    assert_accessible(page)
    for button, kept in (("Undo", "talks"), ("Redo", "fidgets")):
        row(page, world.student).get_by_role("button", name=button).dblclick()
        expect_status(page, world.student, "Saved")
        assert saved() == {world.student: pattern_of([kept])}


@pytest.mark.parametrize(
    ("before", "clicks", "cases"),
    [(JUST_FLAGGED, ["Fidgets", "Interrupts"], ["new"]), (JUST_FLAGGED[1:], ["Fidgets", "Calls out"], [])],
)
def test_swapping_one_tick_for_another_neither_opens_nor_withdraws(world, class_page, before, clicks, cases):
    level = world.rate(world.student, before).level
    page = class_page()
    click_item(page, world.student, clicks[0])
    assert Checklist.objects.get().level != level
    click_item(page, world.student, clicks[1])
    row(page, world.student).get_by_role("button", name="A little").click()
    expect_status(page, world.student, "Saved")
    assert Checklist.objects.get().corrected_from is None
    assert ([each.state for each in Case.objects.all()], CaseEvent.objects.count()) == (cases, 0)


@pytest.mark.parametrize("ending", ["done", "leaving", "a quiet minute"])
def test_a_correction_that_flags_reaches_the_counsellor_however_it_ends(world, class_page, ending):
    world.rate(world.student, JUST_FLAGGED[1:])
    page = class_page()
    page.clock.install()
    click_item(page, world.student, "Fidgets")
    assert not Case.objects.exists()
    if ending == "done":
        row(page, world.student).get_by_role("button", name="A little").click()
    elif ending == "leaving":
        page.get_by_role("link", name="Home").last.click()
    else:
        page.clock.fast_forward("01:01")
    wait_for_case("new")


def test_a_quick_tap_on_another_item_at_the_same_spot_counts(world, class_page):
    for _ in range(20):
        world.add_student()
    page = class_page()
    first, second = (row(page, each).get_by_role("checkbox", name="Fidgets") for each in world.students[:2])
    first.hover()
    page.mouse.down()
    page.mouse.up()
    page.evaluate(
        "(by) => scrollBy({top: by, behavior: 'instant'})",
        second.bounding_box()["y"] - first.bounding_box()["y"],
    )
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(":checked")).to_have_count(2)


def test_history_goes_back_to_earlier_answers(world, class_page):
    world.flag()
    world.rate(world.student)
    page = class_page()
    row(page, world.student).get_by_role("button", name="Details").click()
    page.get_by_role("link", name="History").click()
    page.get_by_role("button", name="Go back to these answers").click()
    expect(ticks(page, world.student)).to_have_count(len(FLAGGED))
    assert Case.objects.get().state == "new"
    row(page, world.student).get_by_role("button", name="Undo").click()
    expect(ticks(page, world.student)).to_have_count(0)
    assert saved() == {world.student: 0}


@pytest.mark.parametrize("width", [1024, 1366])
def test_details_keeps_clear_of_the_tables_edge(world, class_page, width):
    world.rate(world.student, [])
    page = class_page(viewport={"width": width, "height": 768})
    details = row(page, world.student).get_by_role("button", name="No concern Details").bounding_box()
    table = page.locator(".checklist").bounding_box()
    assert details["x"] + details["width"] <= table["x"] + table["width"] - 6
