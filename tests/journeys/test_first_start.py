"""From an empty `serve` to a first scored class, with the home page's checklist as the only guide."""

import os
import re
import sys
from io import BytesIO

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from rules.items import BY_KEY
from tests.support.backups import type_key_back
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.servers import Process, free_port
from tests.support.world import FLAGGED, PASSWORD

ROSTER = b"""Student ID,First name,Last name,Date of birth,Class,Teacher,Teacher email
0001,Zuri,Abara,14/03/2018,3A,Tess Okafor,tess@example.org
0002,Milo,Brennan,02/11/2017,3A,Tess Okafor,tess@example.org
0003,Ines,Castillo,27/06/2018,3A,Tess Okafor,tess@example.org
0004,Omar,Dalal,09/01/2017,4B,,
"""


@pytest.fixture
def first_admin_link(tmp_path, settings):
    ours = ("HCAD_", "DJANGO_", "DATABASE_URL", "EMAIL_URL")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    port = free_port()
    environment |= {"HCAD_SITE_URL": f"http://oak.example.org:{port}", "HCAD_PROXIES": "1"}
    server = Process(
        [sys.executable, settings.BASE_DIR / "manage.py", "serve", "--port", port],
        tmp_path / "serve.log",
        env={**environment, "HCAD_DATA_DIR": str(tmp_path / "data"), "PYTHONUNBUFFERED": "1"},
    )
    try:
        yield server.until(lambda: re.search(r"(http\S+/accounts/link/\S+)\n", server.output))[1]
    finally:
        server.kill()


def follow(page, role, name):
    page.get_by_role(role, name=name, exact=True).click()
    assert_accessible(page)


def next_step(page, name):
    """Go home, and take the one step that the checklist puts forward."""
    page.get_by_role("link", name="Home").first.click()
    expect(page.locator(".tasks .button:not(.quiet)")).to_have_text(name)
    follow(page, "link", name)


def choose_password(page, button):
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password again").fill(PASSWORD)
    follow(page, "button", button)


def test_from_first_start_to_a_first_scored_class(chromium, first_admin_link):
    with (
        chromium.new_context(viewport=LAPTOP, locale="en-GB") as office,
        chromium.new_context(viewport=LAPTOP, locale="en-GB") as classroom,
    ):
        admin, teacher = office.new_page(), classroom.new_page()
        invitation = set_up(admin, first_admin_link)
        teacher.goto(invitation)
        choose_password(teacher, "Save and sign in")
        fill_in_class(teacher)

        follow(admin, "link", "Home")
        admin.get_by_role("link", name="See progress").click()
        expect(admin.get_by_role("row", name="3A")).to_contain_text(re.compile(r"2\sof\s2\s+Finished"))
        assert_accessible(admin)


def scan_with_a_phone(admin):
    [code] = zxingcpp.read_barcodes(Image.open(BytesIO(admin.locator(".scan").screenshot())))
    # What a proxy adds for a visitor from the internet.
    elsewhere = {"X-Forwarded-For": "203.0.113.9"}
    for headers, heading in (({}, "This does not count"), (elsewhere, "It works on this device")):
        expect(admin.get_by_text("nobody can be invited")).to_be_visible()
        with admin.context.browser.new_context(viewport=PHONE, extra_http_headers=headers) as device:
            page = device.new_page()
            page.goto(code.text)
            expect(page.get_by_role("heading", name=heading)).to_be_visible()
            assert_accessible(page)
        follow(admin, "link", "Check again")
    expect(admin.get_by_text("It has been opened from the internet")).to_be_visible()


def set_up(admin, link):
    admin.goto(link)
    assert_accessible(admin)
    admin.get_by_label("Your name").fill("Ada Marsh")
    admin.get_by_label("Email").fill("ada@example.org")
    choose_password(admin, "Create account")

    next_step(admin, "Add your school")
    admin.get_by_label("School name").fill("Oak Primary")
    admin.get_by_role("radio", name="Opt-in").check()
    follow(admin, "button", "Add school")

    next_step(admin, "Import a roster")
    admin.get_by_label("Choose a file").set_input_files(
        {"name": "export.csv", "mimeType": "text/csv", "buffer": ROSTER}
    )
    follow(admin, "button", "Preview")
    # The progress page replaces itself, so only the result is checked for accessibility.
    admin.get_by_role("button", name="Import", exact=True).click()
    expect(admin.get_by_role("heading", name="The roster is imported")).to_be_visible(timeout=20_000)
    assert_accessible(admin)

    next_step(admin, "Add a teacher to 4B")
    admin.get_by_label("Email address").fill("tess@example.org")
    admin.get_by_role("radio", name="Subject teacher").check()
    follow(admin, "button", "Add teacher")

    next_step(admin, "Add a counsellor")
    admin.get_by_label("Name").fill("Cora Lind")
    admin.get_by_label("Email").fill("cora@example.org")
    expect(admin.get_by_role("group", name="Counsellor at").get_by_label("Oak Primary")).to_be_checked()
    follow(admin, "button", "Add")

    next_step(admin, "Show the QR code")
    scan_with_a_phone(admin)

    next_step(admin, "Set up email")
    admin.go_back()
    follow(admin, "link", "Pass links on myself")
    follow(admin, "button", "Show the links")
    invitation = admin.get_by_role("textbox", name="Link for Tess Okafor").input_value()

    for school_class, names in {"3A": ["Zuri Abara", "Milo Brennan"], "4B": ["Omar Dalal"]}.items():
        next_step(admin, "Send letters and see replies")
        follow(admin, "link", f"Replies and slips for {school_class}")
        for name in names:
            admin.get_by_role("button", name=f"Yes for {name}").click()
            admin.get_by_text(f"{name}: Recorded as yes").wait_for()

    next_step(admin, "Open a window")
    follow(admin, "button", "Add window")
    next_step(admin, "Make a recovery key")
    follow(admin, "button", "Show the new key")
    type_key_back(admin)
    follow(admin, "link", "Home")
    expect(admin.get_by_text("Teachers can start")).to_be_visible()
    return invitation


def fill_in_class(teacher):
    teacher.get_by_role("link", name="Start checklist").first.click()
    assert_accessible(teacher)
    rows = teacher.locator("[id^=s]").filter(has=teacher.get_by_role("button", name="None of these"))
    expect(rows.filter(has_text="Castillo")).to_have_count(0)
    zuri, milo = (f"#{rows.filter(has_text=name).last.get_attribute('id')}" for name in ("Abara", "Brennan"))
    for key in FLAGGED:
        teacher.locator(zuri).get_by_role("checkbox", name=BY_KEY[key].label).check()
    teacher.locator(zuri).get_by_role("button", name="A little").click()
    teacher.locator(milo).get_by_role("button", name="None of these").click()
    expect(teacher.locator(".tally")).to_contain_text("2 of 2 answered")
    expect(teacher.locator(zuri).get_by_role("button", name="Review")).to_be_visible()
    assert_accessible(teacher)
