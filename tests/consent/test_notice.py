"""A school's own notice, its versions and its translations."""

import pytest
from django.test import Client
from django.urls import reverse

from screening.consent.notice import standard_text
from screening.models.consent import ConsentRecord
from screening.models.schools import School
from tests.support.letters import address_of, letter_for, reply


@pytest.fixture
def edit(world, signed_in):
    admin, address = signed_in(world.admin), reverse("consent:edit_notice", args=[world.school.pk])

    def save(english=None, **changed):
        sent = admin.get(address).context["form"].initial | changed | ({"en-gb": english} if english else {})
        return admin.post(address, {name: str(text).replace("\n", "\r\n") for name, text in sent.items()})

    return save


def shown(world, language):
    page = Client(headers={"accept-language": language}).get(address_of(letter_for(world)))
    return page.context["wording"].parts[:-1]


def test_a_translation_is_used_only_while_it_is_known_to_agree(world, edit):
    edit()
    assert not world.school.notice_versions.exists()
    edit("Ours.", es="Nuestro.")
    assert shown(world, "es") == [["es", "Nuestro."]] and shown(world, "en-us") == [["en-gb", "Ours."]]
    assert [language for language, _ in shown(world, "hi")] == ["hi", "en-gb"]
    edit(hi="हमारा")
    assert shown(world, "es") == [["es", "Nuestro."]]
    edit("Ours, changed.", hi_agrees="on")
    assert shown(world, "es")[-1] == ["en-gb", "Ours, changed."] and shown(world, "hi") == [["hi", "हमारा"]]
    edit(es_agrees="on")
    assert shown(world, "es") == [["es", "Nuestro."]]
    edit(standard="")
    assert shown(world, "es") == [["es", standard_text("es")]]
    assert world.school.notice_versions.count() == 5


def test_correcting_one_translation_leaves_the_standard_notice_to_the_others(world, edit):
    edit(es="Mejor.")
    assert shown(world, "es") == [["es", "Mejor."]] and shown(world, "hi") == [["hi", standard_text("hi")]]


def test_a_colleagues_edit_is_not_overwritten_unseen(world, edit):
    edit("Theirs.")
    page = edit("Mine.", version=0).text
    assert "A colleague has just changed" in page and "Mine." in page
    assert shown(world, "en-gb") == [["en-gb", "Theirs."]]


def test_an_answer_keeps_the_words_that_were_on_the_parents_screen(world, edit, signed_in):
    edit("# First <b>\n- one\n- two")
    letter = letter_for(world)
    opened = Client().get(address_of(letter))
    assert "<h2>First &lt;b&gt;</h2><ul><li>one</li><li>two</li></ul>" in opened.text
    edit("Second.")
    School.objects.update(consent_mode="opt_in")
    reply(letter, "both", wording=opened.context["wording"].digest)
    kept = signed_in(world.admin).get(
        reverse("consent:wording", args=[ConsentRecord.objects.get().wording_id])
    )
    assert "Version 1" in kept.text and "First" in kept.text and "unless you tell us not to" in kept.text
