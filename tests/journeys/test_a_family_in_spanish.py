"""A parent with a phone in Spanish and no JavaScript goes from the printed letter to a finished full form."""

from django.urls import reverse
from playwright.sync_api import expect

from screening.models.consent import ConsentRecord
from screening.models.full_form import FullForm
from screening.models.schools import School, Student
from tests.support.browser import PHONE
from tests.support.full_forms import fill_in
from tests.support.letters import codes_in_pdf


def send(phone):
    expect(phone.locator("html")).to_have_attribute("lang", "es")
    with phone.expect_navigation():
        phone.locator("main form .actions button").first.click()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Gracias")


def test_from_the_printed_qr_code_to_consent_and_a_full_form(world, browse, tmp_path):
    School.objects.update(consent_mode="opt_in")
    office = browse(world.admin)
    office.goto(reverse("consent:school", args=[world.school.pk]))
    office.get_by_role("button", name="Print letters for everyone").click()
    office.get_by_role("heading", name="3 letters to print").wait_for()
    (qr_code, *_), *_ = codes_in_pdf(office.pdf(), tmp_path)

    phone = browse(viewport=PHONE, locale="es-MX", is_mobile=True, has_touch=True, java_script_enabled=False)
    phone.goto(qr_code)
    expect(phone.locator("main")).to_contain_text("Zuri")
    expect(phone.locator("main")).not_to_contain_text("checklist")
    phone.get_by_role("radio", name="Sí").first.tap()
    phone.get_by_label("nombre").fill("María Abara")
    phone.get_by_label("Madre").tap()
    send(phone)
    record = ConsentRecord.objects.get()
    assert (record.student, record.answer, record.recorded_by) == (world.student, (True, True), None)
    assert (record.parent_name, record.relationship, record.wording.language) == (
        "María Abara",
        "mother",
        "es",
    )
    assert "diagnóstico" in str(record.wording.parts)

    case = world.flag(Student.objects.get(pk=world.student.pk))
    counsellor = browse(world.counsellor)
    counsellor.goto(reverse("second_look:parent_link", args=[case.pk]))
    counsellor.get_by_role("button", name="Make link").click()
    phone.goto(counsellor.get_by_label("Link for the parent").input_value())
    expect(phone.locator("main")).not_to_contain_text("Sometimes")
    fill_in(phone)
    send(phone)
    assert list(FullForm.objects.get().ratings.values()) == [2] * 18
