"""The warning before an idle sign-out, and coming back after one."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from screening.models.checklists import Revision
from screening.web.access import idle
from tests.support.browser import assert_accessible
from tests.support.two_step import code_for
from tests.support.world import FLAGGED, PASSWORD, World


@pytest.fixture
def world(transactional_db):
    return World()


def open_class(browse, world):
    page = browse(world.teacher)
    page.goto(reverse("checklists:class", args=[world.school_class.pk, world.window.pk]))
    return page


@pytest.mark.parametrize("action", ["a", "Space", "Enter", "Escape", "double click"])
def test_staying_signed_in_changes_no_answer(world, browse, monkeypatch, action):
    world.rate(world.student, FLAGGED)
    page = open_class(browse, world)
    tick = page.get_by_role("checkbox", name="Fidgets").first
    tick.focus()
    spot, warning = tick.bounding_box(), page.get_by_role("dialog", name="Are you still there?")
    with monkeypatch.context() as patch:
        patch.setattr(idle, "seconds_left", lambda request: 100)
        page.evaluate("dispatchEvent(new Event('focus'))")
        expect(warning).to_be_visible()
    if action == "double click":
        assert_accessible(page)
        page.mouse.dblclick(spot["x"] + 5, spot["y"] + 5, delay=60)
    else:
        page.keyboard.press(action, delay=60)
    expect(warning).to_be_hidden()
    expect(tick).to_be_focused()
    assert page.locator("tbody :checked").count() == len(FLAGGED)
    assert Revision.objects.count() == 1


def test_a_new_sign_in_returns_to_the_same_place(world, browse):
    for _ in range(25):
        world.add_student()
    page = open_class(browse, world)
    tick = page.get_by_role("checkbox", name="Fidgets").last
    tick.focus()
    expect(tick).to_be_in_viewport()
    Session.objects.all().delete()
    page.evaluate("dispatchEvent(new Event('focus'))")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="opens a new tab").click()
    tab = opened.value
    tab.locator("[name=login]").fill(world.teacher.email)
    tab.locator("[name=password]").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in", exact=True).click()
    expect(tab.get_by_text("Close this tab")).to_be_visible()
    tab.close()
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(tick).to_be_focused()
    expect(tick).to_be_in_viewport()


def test_a_reload_keeps_the_two_step_key_that_was_scanned(world, browse):
    page = browse(world.teacher)
    page.goto(reverse("mfa_activate_totp"))
    key = page.locator("#key").text_content()
    page.reload()
    page.get_by_label("Authenticator code").fill(code_for(key))
    page.get_by_role("button", name="Turn on").dblclick()
    expect(page.get_by_role("heading", name="recovery codes")).to_be_visible()
