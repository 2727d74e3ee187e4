"""The full form on a phone, with and without JavaScript."""

from django.urls import reverse
from playwright.sync_api import expect

from screening.casework import cases
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.models.cases import Case
from screening.models.full_form import FormDraft, FullForm
from screening.models.second_look import RaterInvitation
from tests.support.browser import PHONE, assert_accessible
from tests.support.full_forms import fill_in, full_form


def parents_link(world):
    return reverse("second_look:parent", args=[asking.make_parent_link(world.counsellor, world.flag())[1]])


def test_answers_are_kept_as_they_are_given_and_after_a_lost_connection_or_a_closing(world, browse):
    page, link = browse(viewport=PHONE), parents_link(world)
    page.goto(link)
    page.context.set_offline(True)
    page.get_by_role("radio", name="Very often").first.check()
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    page.context.set_offline(False)
    page.get_by_role("checkbox", name="Reading").check()
    page.get_by_role("checkbox", name="None of these").check()
    page.get_by_label("What does the child do well?").fill("Swims")
    expect(page.get_by_text("Saved, not sent yet")).to_be_visible()
    page.goto(link)
    expect(page.get_by_text("2 of 25 answered")).to_be_visible()
    expect(page.get_by_role("checkbox", name="Reading")).not_to_be_checked()
    assert_accessible(page)
    cases.decide(world.counsellor, Case.objects.get(), "closed")
    assert fill_in(page) == 25
    expect(page.get_by_text("Saved, not sent yet")).to_be_visible()
    page.get_by_role("button", name="Send answers").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    form = FullForm.objects.get()
    assert (form.counts, form.strengths, form.concerns) == ((9, 9, 36), "Swims", ["maths"])
    assert not FormDraft.objects.exists() and Case.objects.get().is_open


def test_a_second_parents_answers_follow_them_to_their_own_link(world, browse):
    page = browse(viewport=PHONE)
    page.goto(parents_link(world))
    answer(RaterInvitation.objects.get(), Impact(), full_form())
    fill_in(page)
    page.get_by_role("button", name="Send answers").click()
    expect(page.get_by_role("heading", name="Someone has used this link")).to_be_visible()
    assert_accessible(page)
    page.goto(f"/parent/{asking.make_parent_link(world.counsellor, Case.objects.get())[1]}/")
    expect(page.get_by_text("25 of 25 answered")).to_be_visible()
    page.get_by_role("button", name="Send answers").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert FullForm.objects.latest("pk").counts.total == 36


def test_without_javascript(world, browse):
    usual = browse(viewport=PHONE)
    usual.goto(parents_link(world))
    with usual.context.browser.new_context(
        java_script_enabled=False, viewport=PHONE, locale="en-GB"
    ) as context:
        page = context.new_page()
        page.goto(usual.url)
        fill_in(page)
        page.get_by_role("button", name="Save and finish later").click()
        expect(page.get_by_role("status")).to_contain_text("have not been sent")
        page.get_by_role("button", name="Send answers").click()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert FullForm.objects.get().counts.total == 36
