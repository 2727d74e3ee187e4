"""The buttons and keys that finish a row with ticks, and the cards on a phone."""

import json
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rules.items import BY_KEY
from screening.models.checklists import Checklist
from tests.support.browser import PHONE, assert_accessible
from tests.support.class_page import expect_status, fill, row, saved, with_and_without_script


def button(page, student, name):
    return row(page, student).get_by_role("button", name=name, exact=True)


def expect_impact(page, student, label, step):
    expect(row(page, student).locator("[aria-pressed=true]")).to_have_text([label] if label else [])
    expect_status(page, student, "Saved")
    assert Checklist.objects.get(student=student).impact == step


@with_and_without_script
def test_an_impact_finishes_the_row_survives_a_correction_and_can_be_undone(world, class_page, script):
    page, student = class_page(java_script_enabled=script), world.student
    expect(button(page, student, "Not at all")).to_be_hidden()
    row(page, student).get_by_role("checkbox", name="Fidgets").check()
    expect(button(page, student, "None of these")).to_be_hidden()
    button(page, student, "Not at all").click()
    expect_impact(page, student, "Not at all", 0)
    button(page, student, "A great deal").click()
    expect_impact(page, student, "A great deal", 3)
    button(page, student, "Undo").click()
    expect_impact(page, student, "Not at all", 0)
    row(page, student).get_by_role("checkbox", name="Calls out").check()
    if not script:
        page.locator(".dock").get_by_role("button", name="Save").click()
    expect_impact(page, student, "Not at all", 0)
    assert saved()[student].bit_count() == 2
    for label in ("Fidgets", "Calls out"):
        row(page, student).get_by_role("checkbox", name=label).uncheck()
    button(page, student, "None of these").click()
    expect_impact(page, student, None, None)


def test_enter_asks_for_the_impact_and_a_number_gives_it(world, class_page):
    page, (first, second, _) = class_page(), world.students
    row(page, first).get_by_role("checkbox").first.focus()
    page.keyboard.type("3a\n\n")
    expect(page.locator("#item-help")).to_contain_text("Press 1 not at all; 2 a little")
    expect_status(page, first, "Saved, not finished")
    assert_accessible(page)
    page.keyboard.press("3")
    expect_impact(page, first, "Quite a lot", 2)
    expect(row(page, second).get_by_role("checkbox").first).to_be_focused()


def test_a_colleagues_impact_is_a_conflict(world, class_page):
    world.rate(world.student, ["talks"], impact=0)
    page = class_page()
    page.route("**/versions/", lambda route: route.abort())
    world.rate(world.student, ["talks"], impact=3)
    button(page, world.student, "A little").click()
    expect(page.locator(".problem")).to_contain_text("Talks too much. Gets in the way: a great deal")
    button(page, world.student, "Keep my answers").click()
    expect_impact(page, world.student, "A little", 1)


@pytest.mark.parametrize("sender", ["class page", "Home"])
def test_a_draft_from_a_page_that_never_asked_is_saved(world, class_page, sender):
    world.rate(world.student, ["talks"], impact=2)
    page = class_page()
    key = f"draft:{world.teacher.pk}:{urlsplit(page.url).path}:{world.student.pk}"
    draft = {"version": 1, "unconfirmed": None, "answers": {"state": "finished", "yes": ["loses"]}}
    page.evaluate("(pair) => localStorage.setItem(...pair)", [key, json.dumps(draft)])
    page.reload() if sender == "class page" else page.goto("/")
    for _ in range(100):
        if not page.evaluate("localStorage.length"):
            break
        page.wait_for_timeout(100)
    assert Checklist.objects.values_list("yes", "impact", "version").get() == (BY_KEY["loses"].bit, 2, 2)


def test_each_row_explains_an_item_for_its_students_age(world, class_page):
    child, teenager, _ = world.students
    teenager.birth_date = world.school.today() - timedelta(366 * 13)
    teenager.save()
    page, item = class_page(), BY_KEY["loses"]
    for student, example in ((child, item.example), (teenager, item.teenage_example)):
        row(page, student).get_by_role("checkbox", name=item.label).hover()
        expect(page.locator("#item-help")).to_have_text(f"{item.label}: {item.wording}. {example}")


def test_on_a_phone_one_card_is_open_and_finishing_it_opens_the_next(world, class_page):
    first = world.student
    for _ in range(27):
        world.add_student()
    page = class_page(viewport=PHONE)
    assert page.evaluate("document.documentElement.scrollHeight / innerHeight") < 4.5
    expect(page.get_by_text("Point at an item")).to_be_hidden()
    expect(page.get_by_role("checkbox")).to_have_count(13)
    opened = page.locator("tbody[data-student]:not(.folded)")
    expect(opened).to_contain_text(first.name)
    fill(page, first, "Fidgets")
    expect_status(page, first, "Saved")
    # The next card's button may come to rest under the same finger.
    opened.get_by_role("button", name="None of these").dblclick()
    expect(page.locator("#answered")).to_have_text("2")
    expect(opened.locator(".status")).to_have_text("Not answered")
    expect(opened.locator(".name")).to_be_in_viewport()
    row(page, first).get_by_role("button", name=first.name).click()
    button(page, first, "Quite a lot").click()
    expect_impact(page, first, "Quite a lot", 2)
    assert len(saved()) == 2
    assert_accessible(page)
