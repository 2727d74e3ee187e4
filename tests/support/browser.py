"""Driving the site in Chromium."""

from axe_playwright_python.sync_playwright import Axe

from tests.support.world import PASSWORD

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
# A name that is not loopback's, for a site that other devices are to open.
CHROMIUM_FLAGS += ["--host-resolver-rules=MAP oak.example.org 127.0.0.1"]
LAPTOP = {"width": 1366, "height": 768}
PHONE = {"width": 375, "height": 740}
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def sign_in(page, email, password=PASSWORD):
    page.goto("/accounts/login/")
    page.locator("[name=login]").fill(email)
    page.locator("[name=password]").fill(password)
    page.get_by_role("button", name="Sign in", exact=True).click()
    page.wait_for_url(lambda url: "/accounts/login/" not in url)


def assert_accessible(page):
    page.wait_for_load_state()
    # Half way through a transition, a button has a contrast that nobody has to read.
    page.evaluate("document.getAnimations().forEach((each) => each.transitionProperty && each.finish())")
    results = Axe().run(page, options={"runOnly": WCAG_22_AA, "resultTypes": ["violations"]})
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways"
