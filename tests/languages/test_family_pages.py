"""Run with `-s` to see the figures."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.conf import settings
from django.contrib.staticfiles import finders
from django.test import Client
from django.urls import reverse
from lxml import html

from screening.casework.second_look.asking import make_parent_link
from screening.casework.support import drafts
from screening.consent.letters import make_letters
from screening.languages import written_in
from tests.support import readability
from tests.support.plans import save_plan


@pytest.fixture
def family_pages(world):
    case = world.flag()
    link, letter = (
        make_parent_link(world.counsellor, case)[1],
        make_letters(world.admin, [(world.student, None)])[0],
    )
    return {
        "notice": reverse("parents:question", args=[letter.token]),
        "code": reverse("parents:code"),
        "consent given": reverse("parents:thanks", args=[letter.token]),
        "full form": reverse("second_look:parent", args=[link]),
        "form sent": reverse("second_look:thanks"),
        "ended link": reverse("second_look:parent", args=["ended"]),
    }


def test_each_weighs_under_100_kb_with_all_that_it_loads(family_pages):
    for name, address in family_pages.items():
        client = Client(headers={"accept-language": "hi"})
        # The heaviest page is a form with every question unanswered, in three-byte letters.
        for response in (client.get(address), client.post(address)):
            loaded = html.fromstring(response.text).xpath("//link/@href | //script/@src | //img/@src")
            files = {finders.find(urlsplit(each).path.removeprefix(settings.STATIC_URL)) for each in loaded}
            weight = len(response.content) + sum(Path(each).stat().st_size for each in files)
            print(name, weight)
            assert weight < 100_000, name


@pytest.mark.parametrize(
    "language, measure, is_easy",
    [
        ("en-GB", readability.flesch_kincaid_grade, lambda grade: grade < 7),
        ("es", readability.fernandez_huerta_ease, lambda ease: ease >= 70),
        ("hi", readability.words_per_sentence, lambda words: words < 15),
    ],
)
def test_an_eleven_year_old_could_read_them(world, family_pages, signed_in, language, measure, is_easy):
    client, case = Client(headers={"accept-language": language}), world.student.cases.get()
    parts = {
        name: html.fromstring(client.get(each).text).find(".//main") for name, each in family_pages.items()
    }
    save_plan(world.counsellor, case)
    card = signed_in(world.counsellor).get(
        reverse("support:card", args=[case.pk]), {"language": language.lower()}
    )
    parts["report card"] = html.fromstring(card.text).find(".//article")
    texts = {name: readability.text_of(part, language) for name, part in parts.items()}
    with written_in(language):
        texts["letter"] = drafts.letter(case, world.counsellor)
    scores = {name: round(measure(text), 1) for name, text in texts.items()}
    print(language, scores)
    assert {name: score for name, score in scores.items() if not is_easy(score)} == {}
