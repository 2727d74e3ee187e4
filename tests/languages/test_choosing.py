from datetime import date

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import translation
from lxml import html

from rules.full_form import FULL_KEYS
from screening.accounts import links
from screening.casework.second_look import asking
from screening.languages import language_of, written_date, written_in
from screening.mail.outbox import body_of
from screening.models.accounts import User
from screening.models.checklists import Checklist
from screening.models.full_form import FullForm
from screening.models.mail import QueuedMail
from screening.models.schools import School
from screening.windows.reminders import remind
from tests.support.api import token_headers
from tests.support.full_forms import POSTED
from tests.support.plans import save_plan

THANKS = "/parent/thanks/"


def language(response):
    return html.fromstring(response.text).get("lang")


def speaking(tags):
    return {"headers": {"accept-language": tags}}


@pytest.fixture
def link(world):
    return reverse("second_look:parent", args=[asking.make_parent_link(world.counsellor, world.flag())[1]])


@pytest.mark.parametrize(
    "asked, given, words",
    [
        ("es", "es", "Gracias"),
        ("es-MX,en;q=0.8", "es", "Gracias"),
        ("fr,hi-IN;q=0.5", "hi", "धन्यवाद"),
        ("en-US", "en-US", "counselor"),
        ("en", "en-GB", "counsellor"),
        ("es;q=0,fr", "en-GB", "counsellor"),
        (";;;", "en-GB", "counsellor"),
    ],
)
def test_the_browser_picks_the_language_of_a_page_with_no_saved_choice(db, asked, given, words):
    response = Client(**speaking(asked)).get(THANKS)
    assert language(response) == given and words in response.text
    assert translation.get_language() == "en-gb"


def test_a_familys_choice_is_saved_and_keeps_their_answers(world, link):
    parent = Client(**speaking("es"))
    typed = {"talks": "3", "concerns": ["reading", "mood"], "strengths": "\n</textarea> ख़ुश\0"}
    switched = parent.post(link, {**typed, "switch_language": "hi"})
    [form] = html.fromstring(switched.text).xpath("//form[@id='answers']")
    assert language(switched) == "hi" and "error-summary" not in switched.text
    assert [each for each in form.form_values() if each[1].strip()] == [
        ("talks", "3"),
        ("concerns", "reading"),
        ("concerns", "mood"),
        ("strengths", "\n\n</textarea> ख़ुश"),
        ("opened", switched.context["opened"]),
    ]
    world.student.refresh_from_db()
    assert language_of(world.student) == "hi"
    other_phone = Client(**speaking("es"))
    assert language(other_phone.get(link)) == language(other_phone.post(link, POSTED, follow=True)) == "hi"


def test_switching_sends_nothing_even_from_a_finished_form(link):
    for choice in ("es", "klingon"):
        assert Client().post(link, {**POSTED, "switch_language": choice}).status_code == 200
    assert not FullForm.objects.exists()


def test_what_is_stored_does_not_depend_on_the_language(link):
    Client(**speaking("es")).post(link, POSTED)
    form = FullForm.objects.get()
    assert (set(form.ratings), form.duration) == (set(FULL_KEYS), "over_a_year")


def test_a_school_decides_what_families_can_choose(world, link, signed_in):
    page = reverse("schools:languages", args=[world.school.pk])
    office, chosen = signed_in(world.admin), {"language": "en-us", "month_first": "True", "paper": "letter"}
    assert "unreviewed" in office.get(page).text
    assert "usual language among" in office.post(page, {**chosen, "offered": ["hi"]}).text
    assert office.post(page, {**chosen, "offered": ["en-us", "hi"]}).status_code == 302
    response = Client(**speaking("es")).post(link, {"switch_language": "es"}, follow=True)
    assert (
        language(response) == "en-US"
        and "Español" not in response.text
        and "paper_letter.css" in response.text
    )


def test_a_teachers_choice_follows_them_and_saves_no_row(world, signed_in):
    page = reverse("checklists:class", args=[world.school_class.pk, world.window.pk])
    row = f"s{world.student.pk}"
    typed = {f"{row}-version": 0, f"{row}-state": "finished", f"{row}-yes": "talks", "switch_language": "es"}
    switched = html.fromstring(signed_in(world.teacher).post(page, typed).text)
    assert switched.xpath("//input[@checked]/@value") == ["talks"] and not Checklist.objects.exists()
    assert language(signed_in(world.teacher, **speaking("hi")).get(page)) == "es"


def test_another_site_cannot_switch(world, signed_in):
    signed_in(world.teacher).post(
        "/accounts/", {"switch_language": "es"}, headers={"sec-fetch-site": "cross-site"}
    )
    assert User.objects.get(pk=world.teacher.pk).language == ""


def test_switching_after_being_signed_out_hands_the_answers_back(world):
    page = reverse("casework:raise_concern", args=[world.student.pk])
    response = Client().post(page, {"reason": "Cannot settle", "switch_language": "es"})
    assert (response.status_code, language(response)) == (401, "es") and "Cannot settle" in response.text


def test_staff_who_open_a_familys_page_keep_their_own_language(world, link, signed_in):
    signed_in(world.counsellor).post(link, {"switch_language": "hi"})
    assert User.objects.get(pk=world.counsellor.pk).language == ""


def test_a_result_is_explained_in_whole_sentences(world, signed_in):
    world.flag()
    page = reverse("checklists:class", args=[world.school_class.pk, world.window.pk])
    spanish, english = (signed_in(world.teacher, **speaking(each)).get(page).text for each in ("es", "en"))
    assert "Si la respuesta es sí en al menos" in spanish and "Dele una rutina corta" in spanish
    assert "If the answer is yes to at least" in english


def test_a_message_says_which_language_it_is_in(world, signed_in):
    world.teacher.counselled_schools.add(world.school)
    page, typed = reverse("casework:raise_concern", args=[world.student.pk]), {"reason": "Restless"}
    for person, written in ((world.counsellor, "en-GB"), (world.teacher, "es")):
        shown = html.fromstring(signed_in(person, **speaking("es")).post(page, typed, follow=True).text)
        assert (shown.get("lang"), shown.xpath("//main/p[@role='status']/@lang")) == ("en-GB", [written])


def test_the_api_stays_english(world):
    User.objects.update(language="es")
    headers = {**token_headers(world.teacher), "accept-language": "es"}
    assert "Careless mistakes" in Client().get("/api/v1/items/", headers=headers).text
    assert "not allowed" in Client().delete("/api/v1/items/", headers=headers).text


def test_emails_are_in_the_readers_language(world, settings):
    settings.MAIL_CONFIGURED = True
    School.objects.update(language="hi")
    User.objects.filter(pk=world.teacher.pk).update(language="es")
    world.add_student(school_class=world.other_class)
    with translation.override("en-us"):
        remind(world.admin, world.window)
        links.request_reset(world.counsellor.email)
    greetings = {each.to: body_of(each).split()[0] for each in QueuedMail.objects.all()}
    assert greetings == {
        world.teacher.email: "Hola,",
        world.other_teacher.email: "नमस्ते",
        world.counsellor.email: "नमस्ते",
    }


@pytest.mark.parametrize(
    "reader, month_first, written",
    [
        ("en-us", False, "4 March 2027"),
        ("en-gb", True, "March 4, 2027"),
        ("es", True, "4 de marzo de 2027"),
        ("hi", False, "4 मार्च 2027"),
    ],
)
def test_dates_follow_the_school(reader, month_first, written):
    with written_in(reader, School(month_first=month_first)):
        assert written_date(date(2027, 3, 4), "j F Y") == written


def test_a_card_and_a_letter_are_in_the_familys_language(world, signed_in):
    world.student.language = "es"
    world.student.save()
    counsellor, case = signed_in(world.counsellor), world.flag()
    save_plan(world.counsellor, case)
    card = counsellor.get(reverse("support:card", args=[case.pk]))
    assert language(card) == "en-GB" and "Levanta la mano" in card.text
    editing = reverse("support:edit_letter", args=[case.pk])
    draft = counsellor.get(editing)
    assert "unreviewed" in draft.text and "Dear parent or carer of Zuri" in draft.text
    letter = counsellor.post(editing, dict(html.fromstring(draft.text).forms[-1].fields), follow=True)
    [sheet] = html.fromstring(letter.text).xpath("//article[@lang='es']")
    assert (
        "Privado y confidencial" in sheet.text_content()
        and "Estimada familia de Zuri" in sheet.text_content()
    )
