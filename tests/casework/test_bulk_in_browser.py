"""The morning after a window, in Chromium."""

import pytest
from playwright.sync_api import expect

from screening.casework import bulk
from screening.models.cases import OPEN, Case
from screening.models.second_look import RaterInvitation, Reply
from tests.support.browser import LAPTOP, PHONE, assert_accessible


def follow(page, role, name):
    with page.expect_navigation():
        page.locator("main").get_by_role(role, name=name, exact=True).click()
    assert_accessible(page)


@pytest.mark.parametrize("viewport", [LAPTOP, PHONE])
def test_asking_about_every_new_case_takes_four_clicks(world, browse, viewport):
    for _ in range(33):
        world.flag(world.add_student())
    page, actions = browse(world.counsellor, viewport=viewport), []
    page.expose_function("acted", lambda: actions.append(1))
    page.add_init_script(
        "for (const kind of ['pointerdown', 'keydown']) addEventListener(kind, () => acted(), true)"
    )
    page.reload()
    follow(page, "link", "See new cases")
    page.get_by_label("Select all 33 cases").check()
    follow(page, "button", "Ask teachers")
    follow(page, "button", "Send the questions")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("Asked 1 teacher about 33 students.")
    assert (len(actions), RaterInvitation.objects.count()) == (4, 33)


def test_unticking_one_case_spares_it_and_a_close_is_undone(world, browse):
    for student in world.students:
        world.flag(student)
    page = browse(world.counsellor)
    page.goto("/cases/")
    page.get_by_label("Select all 3 cases").check()
    page.get_by_label("Select Zuri").uncheck()
    follow(page, "button", "Close")
    follow(page, "button", "Close the ticked cases")
    assert Case.objects.get(OPEN).student == world.student
    follow(page, "button", "Undo")
    assert Case.objects.filter(OPEN, state="new").count() == 3


def test_a_teacher_answers_in_two_sittings_on_a_phone(world, browse):
    bulk.ask(world.counsellor, {world.flag(each).pk: 0 for each in world.students}, "impact")
    page = browse(world.teacher, viewport=PHONE)
    follow(page, "link", "Answer about 3 students")
    for question in page.get_by_role("radiogroup", name="Zuri").all():
        question.get_by_role("radio").first.check()
    page.get_by_role("radiogroup", name="Milo").first.get_by_role("radio").first.check()
    page.once("dialog", lambda dialog: dialog.dismiss())
    with page.expect_event("dialog"):
        page.locator(".back").click(no_wait_after=True)
    follow(page, "button", "Send answers")
    expect(page.get_by_role("status")).to_contain_text(["counsellor: Zuri Abara.", "not sent: Milo Brennan."])
    page.goto("/classes/questions/")
    expect(page.get_by_role("radio", checked=True)).to_have_count(1)
    for box in page.get_by_label("I don't know this student").all():
        box.check()
    follow(page, "button", "Send answers")
    expect(page.get_by_role("heading", name="No questions are waiting")).to_be_visible()
    assert Reply.objects.count() == 3
