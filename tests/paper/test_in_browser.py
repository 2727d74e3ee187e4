import subprocess

from django.urls import reverse

from rules.full_form import FULL_KEYS
from rules.items import pattern_of
from screening.models.full_form import FullForm
from screening.schools.parent_addresses import add_address, set_storing
from tests.support.browser import PHONE, assert_accessible


def assert_accessible_at_both_widths(page):
    for size in (PHONE, {"width": 1280, "height": 800}):
        page.set_viewport_size(size)
        assert_accessible(page)


def test_a_class_and_a_full_form_are_typed_in_without_the_mouse(world, browse):
    page = browse(world.counsellor)
    page.goto(reverse("paper:home"))
    assert_accessible_at_both_widths(page)
    page.get_by_role("link", name="This term").first.click()
    page.wait_for_function("() => document.activeElement.name === 'teacher'")
    page.keyboard.type("\n\n\nabcdeg2\nx\n?")
    assert page.get_by_text("Careless mistakes · Loses focus").is_visible()
    assert_accessible_at_both_widths(page)
    page.keyboard.type("\n\n")
    page.get_by_text("3 rows saved as Teacher's answers.").wait_for()
    assert world.students[2].checklists.get().not_known
    assert world.student.checklists.get().yes & pattern_of(["careless"])

    page.goto(reverse("paper:type_home", args=[world.student.cases.get().pk]))
    page.wait_for_function("() => document.activeElement.name === 'parent_label'")
    page.keyboard.type("Father\n\n\n1")
    page.keyboard.press("Backspace")
    page.keyboard.type("3" + "210" * 5 + "22" + "201" + "201" + "03\n" + "Kind")
    for _ in range(2):
        page.keyboard.press("Tab")
    assert_accessible_at_both_widths(page)
    page.keyboard.press("Enter")
    page.get_by_text("The answers are saved").wait_for()
    form = FullForm.objects.get()
    assert [form.ratings[key] for key in FULL_KEYS] == [3, *[2, 1, 0] * 5, 2, 2]
    assert (form.duration, form.onset, form.concerns) == ("over_a_year", "under_7", ["reading", "anxiety"])
    assert_accessible_at_both_widths(page)


def test_each_blank_form_is_one_sheet_printed_on_both_sides(world, browse, tmp_path):
    for _ in range(27):
        world.add_student()
    page = browse(world.counsellor)
    full_form = reverse("paper:case_form", args=[world.flag().pk])
    forms = [
        reverse("paper:class", args=[world.school_class.pk]) + "?",
        f"{full_form}?",
        f"{full_form}?for=school&",
    ]
    for number, address in enumerate(forms):
        for language in ("en-gb", "es", "hi"):
            page.goto(f"{address}language={language}")
            for paper in ("A4", "Letter"):
                page.pdf(format=paper, path=(pdf := tmp_path / f"{number}-{language}-{paper}.pdf"))
                text = subprocess.run(
                    ["pdftotext", pdf, "-"], capture_output=True, text=True, check=True
                ).stdout
                assert text.count("\f") == 2 and "Zuri Abara" in text, pdf.name
        assert_accessible_at_both_widths(page)


def test_the_office_adds_an_address_and_emails_the_school(world, browse, settings):
    settings.MAIL_CONFIGURED = True
    set_storing(world.admin, world.school, True)
    add_address(world.admin, world.student, "a.rather.long.address.of.a.father@example.org")
    page = browse(world.admin)
    page.goto(reverse("families:add", args=[world.student.pk]))
    page.get_by_label("Email address").fill("mother@example.org")
    page.get_by_role("button", name="Save address").click()
    page.get_by_role("button", name="Email the consent link").first.dblclick()
    page.get_by_text("Waiting for the mail server").wait_for()
    assert_accessible_at_both_widths(page)
    page.goto(reverse("families:emails", args=[world.school.pk]))
    page.get_by_role("button", name="Send 1 email with the link").click()
    page.get_by_text("1 email is queued.").wait_for()
    assert_accessible_at_both_widths(page)
    assert world.student.parent_emails.count() == 2
