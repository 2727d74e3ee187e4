"""Letters as they are printed, slips as they are entered, and the parent's pages on a phone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from screening.consent.replies import slip_number
from screening.models.consent import ConsentRecord
from screening.models.schools import School, Student
from screening.privacy import retention
from tests.support.browser import PHONE, assert_accessible
from tests.support.letters import codes_in_pdf, held, letter_for


def print_for_everyone(page, school):
    page.goto(reverse("consent:school", args=[school.pk]))
    assert_accessible(page)
    page.get_by_role("button", name="Print letters for everyone").click()
    page.get_by_role("heading", name="letters to print").wait_for()


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_each_letter_fits_one_sheet_and_its_printed_barcodes_scan(world, browse, tmp_path, paper):
    School.objects.update(paper=paper, consent_mode="opt_in", address="1 Oak Road", parent_contact="Ms Reed")
    retention.set_years(world.admin, 6)
    for student, language in zip(world.students, ["en-gb", "es", "hi"], strict=True):
        Student.objects.filter(pk=student.pk).update(language=language)
    page = browse(world.admin)
    print_for_everyone(page, world.school)
    assert_accessible(page)
    sheets = codes_in_pdf(page.pdf(prefer_css_page_size=True), tmp_path)
    assert [len(each) for each in sheets] == [4, 4, 4]

    page.goto(reverse("consent:class", args=[world.school_class.pk]))
    for box, (_, *barcodes) in enumerate(sheets):
        page.keyboard.type(f"{barcodes[box]}\n")
    expect(page.locator("#waiting")).to_have_text("0")
    assert [held(each) for each in world.students] == [(True, True), (True, False), (False, False)]


def test_each_slip_takes_one_key_and_one_more_undoes_it(world, browse):
    letter, page = letter_for(world), browse(world.admin)
    page.goto(reverse("consent:class", args=[world.school_class.pk]))
    for key in ("ArrowDown", "y", "n", "s", "u", "u"):
        page.keyboard.press(key)
    page.get_by_text("Milo Brennan: The slip is undone").wait_for()
    page.keyboard.press("s")
    page.get_by_text("Milo Brennan: Recorded as screening only").wait_for()
    # The letter's QR code, scanned by mistake, holds an s and an n.
    page.keyboard.type(f"{letter.link}\n")
    page.get_by_text("not a slip's barcode").wait_for()
    assert [held(each) for each in world.students] == [(True, True), (True, False), (None, None)]
    assert_accessible(page)

    page.context.set_offline(True)
    page.keyboard.type(f"{slip_number(letter.row, 'no')}\n")
    page.get_by_text("may not be saved").wait_for()


def test_a_parent_types_the_code_and_the_birth_date_on_light_and_accessible_pages(world, browse):
    School.objects.update(asks_birth_date=True)
    letter, page, loaded = letter_for(world), browse(viewport=PHONE), set()
    page.on("request", lambda each: "/static/" in each.url and loaded.add(each.url))

    def go_on(button):
        assert_accessible(page)
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()

    page.goto(reverse("parents:code"))
    page.get_by_label("The code on your letter").fill(letter.code.lower())
    go_on("Continue")
    page.get_by_label("Day").fill("14")
    page.get_by_label("Month").select_option("March")
    page.get_by_label("Year").fill(str(world.student.birth_date.year))
    go_on("Continue")
    page.get_by_label("No. Do not").check()
    go_on("Send my answer")
    weight = len(page.content().encode()) + sum(len(page.request.get(each).body()) for each in list(loaded))
    assert 10_000 < weight < 100_000
    page.get_by_label("Your full name").fill("Ada Abara")
    page.get_by_label("Mother").check()
    go_on("Send my answer")
    expect(page.get_by_role("status")).to_contain_text("We have saved your answer: “No.")
    assert_accessible(page)
    assert ConsentRecord.objects.get().answer == (False, False)
