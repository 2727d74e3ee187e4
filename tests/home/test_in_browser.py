import pytest
from playwright.sync_api import expect

from tests.support.browser import LAPTOP, PHONE, assert_accessible


@pytest.fixture
def everyone(world):
    world.flag()
    user = world.staff("everyone", teaches=world.school_class, counsels=world.school, is_admin=True)
    user.led_schools.add(world.school)
    user.name = "Alexandra Montgomery-Featherstone"
    user.save()
    return user


@pytest.mark.parametrize("viewport, rows", [(LAPTOP, [7]), (PHONE, [4, 3])])
@pytest.mark.parametrize("locale", ["en-GB", "es"])
def test_the_longest_menu_is_tidy(viewport, rows, locale, everyone, browse):
    everyone.language = locale.lower()
    everyone.save()
    page = browse(everyone, viewport=viewport)
    expect(page.locator("html")).to_have_attribute("lang", locale)
    tops = [each.bounding_box()["y"] for each in page.locator(".sections a").all()]
    assert [tops.count(top) for top in sorted(set(tops))] == rows
    for summary in page.locator(".help summary").all():
        summary.click()
    assert_accessible(page)


def test_the_menu_and_its_tabs_work_by_keyboard_without_scripts(everyone, browse):
    page = browse(everyone, java_script_enabled=False)
    for name in ("Settings", "Backups"):
        link = page.get_by_role("navigation").get_by_role("link", name=name)
        for _ in range(30):
            page.keyboard.press("Tab")
            if link.and_(page.locator(":focus")).count():
                break
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.locator("nav a[aria-current]")).to_have_text(["Settings", "Backups"])
