"""Driving a class's checklist in Chromium."""

import pytest
from playwright.sync_api import expect

from rules.items import ALL_ITEMS
from screening.models.checklists import Checklist

ROW_SAVES = "**/students/*/"
with_and_without_script = pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])


def row(page, student):
    return page.locator(f"#s{student.pk}")


def fill(page, student, *labels):
    for label in labels:
        row(page, student).get_by_role("checkbox", name=label).check()
    row(page, student).get_by_role("button", name="A little" if labels else "None of these").click()


def expect_status(page, student, text):
    expect(row(page, student).locator(".status")).to_have_text(text, timeout=15_000)


def saved():
    return {each.student: each.yes for each in Checklist.objects.filter(answered=ALL_ITEMS)}


def come_back_to(page):
    """An open page asks what is new when it gets the focus, as well as every few seconds."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def ticks(page, student):
    return row(page, student).locator(":checked")
