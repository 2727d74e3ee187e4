import pytest
from django.urls import reverse
from playwright.sync_api import expect

from screening.casework.second_look.asking import make_parent_link
from screening.models.checklists import Checklist
from screening.models.full_form import FullForm
from tests.support.browser import PHONE, assert_accessible
from tests.support.ratings import planned
from tests.support.world import PASSWORD


def test_a_parent_switches_half_way_without_javascript(browse, world):
    token = make_parent_link(world.counsellor, world.flag())[1]
    page = browse(locale="es-MX", viewport=PHONE, java_script_enabled=False)
    page.goto(reverse("second_look:parent", args=[token]))
    page.get_by_label("Muy a menudo").first.check()
    page.get_by_label("¿Qué cosas hace bien?").fill("\nDibuja\ny canta")
    page.get_by_role("button", name="हिन्दी").click()
    expect(page.get_by_label("बहुत अक्सर").first).to_be_checked()
    expect(page.get_by_label("बच्चे की खूबियाँ क्या हैं?")).to_have_value("\nDibuja\ny canta")
    assert not FullForm.objects.exists()


def test_enter_signs_in_and_does_not_switch(browse, world):
    page = browse(locale="es")
    page.goto("/accounts/login/")
    page.get_by_label("Correo electrónico").fill(world.teacher.email)
    page.get_by_role("button", name="English (UK)").click()
    expect(page.get_by_label("Email")).to_have_value(world.teacher.email)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Home")).to_be_visible()


def test_the_class_pages_script_speaks_the_language_and_keeps_unsent_rows(browse, world):
    page = browse(world.teacher)
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(reverse("checklists:class", args=[world.school_class.pk, world.window.pk]))
    page.get_by_role("button", name="Español").click()
    page.wait_for_selector("html[lang=es] .has-keys")
    page.route("**/students/**", lambda route: route.abort())
    for row, said in enumerate(["Hay 1 fila sin guardar", "Hay 2 filas sin guardar"]):
        page.get_by_label("Pierde cosas").nth(row).check()
        expect(page.locator("#all-status")).to_have_text(said)
    page.get_by_role("button", name="हिन्दी").click()
    expect(page.locator("#all-status")).to_have_text("2 पंक्तियाँ सेव नहीं हुईं")
    page.unroute("**/students/**")
    expect(page.locator("#all-status")).to_have_text("सब कुछ सेव है", timeout=10_000)
    assert Checklist.objects.count() == 2
    assert_accessible(page)


@pytest.mark.parametrize("on_ratings", [False, True])
def test_an_answer_given_before_the_script_has_come_is_saved(browse, world, on_ratings):
    planned(world)
    page, held = browse(world.teacher), []
    page.route("**/js/{checklist,ratings}/page.js", lambda route: held.append(route))
    class_page = reverse("checklists:class", args=[world.school_class.pk, world.window.pk])
    page.goto(reverse("ratings:rate") if on_ratings else class_page, wait_until="commit")
    page.locator(".rating-card label, .tick label").first.click()
    held[0].continue_()
    expect(page.locator("[data-student] .status").first).to_have_text("Saved, not finished")
