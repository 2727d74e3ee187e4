"""Printing letters, and what one opens."""

import re
from datetime import timedelta

import pytest
from django.apps import apps
from django.core import serializers
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from screening.accounts import throttle
from screening.consent import opening
from screening.consent.letters import make_letters
from screening.models.accounts import FailedSignIn
from screening.models.consent import ConsentLetter, ConsentRecord
from screening.models.schools import Enrolment, School, Student
from tests.support.letters import address_of, codes_on, held, letter_for, reply

WRONG = "2222-2222-2222"


def print_letters(client, world, who="everyone", **more):
    return client.post(reverse("consent:letters", args=[world.school.pk]), {"who": who, **more}, follow=True)


def type_code(code, browser="a"):
    client = Client()
    client.cookies["hcad_csrf"] = browser.ljust(32, "x")
    return client.post(reverse("parents:code"), {"code": code}, follow=True)


def named_on(page):
    return re.findall(r"Reply slip for (\w+)", page.text)


def test_one_action_prints_one_letter_for_each_child_in_class_order(world, signed_in):
    early = world.add_student("Abe", "Aaron", school_class=world.other_class)
    world.add_student("Gone", is_active=False)
    Enrolment.objects.create(student=world.student, school_class=world.other_class)
    admin = signed_in(world.admin)
    assert named_on(print_letters(admin, world)) == ["Zuri", "Milo", "Ines", "Abe"]
    assert named_on(print_letters(admin, world, school_class=world.other_class.pk)) == ["Abe", "Zuri"]
    assert named_on(print_letters(admin, world, student=early.pk)) == ["Abe"]
    assert "no longer at this school" in print_letters(admin, world, student=999).text


def test_printing_takes_as_many_queries_for_many_as_for_few(world, signed_in):
    admin, counts = signed_in(world.admin), []
    for _ in range(3):
        with CaptureQueriesContext(connection) as queries:
            print_letters(admin, world)
        counts.append(len(queries))
        [world.add_student() for _ in range(5)]
    assert counts[1] == counts[2]


def test_each_letter_is_in_its_familys_language(world, signed_in):
    Student.objects.filter(pk=world.student.pk).update(language="es")
    page = print_letters(signed_in(world.admin), world).text
    assert re.findall(r'"consent-letter" lang="([^"]+)', page) == ["es", "en-GB", "en-GB"]


def test_a_reprint_is_for_those_with_no_reply_and_leaves_the_first_letter_working(world, signed_in):
    admin = signed_in(world.admin)
    first = codes_on(print_letters(admin, world))
    reply(letter_for(world), "no")
    again = print_letters(admin, world, "no_reply")
    assert named_on(again) == ["Milo", "Ines"]
    for code in (first[1], codes_on(again)[0].lower().replace("-", " ")):
        assert "Your answer for Milo" in type_code(code).text
    world.add_student("Newcomer")
    assert named_on(print_letters(admin, world, "no_letter")) == ["Newcomer"]
    assert "Nobody there needs a letter" in print_letters(admin, world, "no_letter").text


def test_an_answer_needs_nothing_from_the_office_and_keeps_what_was_shown(world):
    page = reply(
        letter_for(world), "screening", "  Ada   Abara ", client=Client(headers={"accept-language": "es"})
    )
    record = ConsentRecord.objects.get()
    assert page.status_code == 200 and held(world.student) == (True, False)
    assert (record.parent_name, record.relationship, record.recorded_by) == ("Ada Abara", "mother", None)
    assert (record.wording.language, record.wording.version) == ("es", 0)
    assert held(world.students[1]) == (None, None)


@pytest.mark.parametrize("odd", [{"name": "!!"}, {"name": "a\0"}, {"answer": ""}, {"relationship": "cat"}])
def test_half_an_answer_is_not_recorded(world, odd):
    assert "There is a problem" in reply(letter_for(world), **{"answer": "both"} | odd).text
    assert not ConsentRecord.objects.exists()


def test_a_letter_shows_the_same_whatever_anyone_has_said(world):
    def seen(letter):
        pages = Client().get(address_of(letter)), reply(letter, "both", "Ben Abara", "father")
        return [re.sub(r'csrfmiddlewaretoken" value="\w+', "", each.text) for each in pages]

    fathers = letter_for(world)
    before = seen(fathers)
    world.flag()
    reply(fathers, "no")
    assert seen(fathers) == before and "Abara" not in "".join(before)


def test_a_letters_keys_open_no_other_page(world):
    letter = letter_for(world)
    for key in (letter.token, letter.code):
        assert "Zuri" not in Client().get(reverse("second_look:parent", args=[key])).text
    for key in (letter.code, letter.row.token_hash, f"{letter.row.token_hash}.1.x"):
        assert Client().get(reverse("parents:question", args=[key])).status_code == 404


def test_no_key_is_stored_or_logged(world, signed_in, caplog):
    page = print_letters(signed_in(world.admin), world, csrfmiddlewaretoken="x")
    code, link = codes_on(page)[0], make_letters(None, [(world.student, None)])[0].link
    opened = type_code(code)
    assert Client().get(link).status_code == opened.status_code == 200
    stored = serializers.serialize(
        "json", (row for model in apps.get_models() for row in model._base_manager.all())
    )
    with connection.cursor() as cursor:
        cursor.execute("SELECT * FROM cache")
        stored += str(cursor.fetchall()) + caplog.text + str(opened.redirect_chain)
    assert not any(key in stored for key in (code, code.replace("-", ""), link.split("/")[-2]))


@pytest.mark.parametrize("ending", ["cancelled", "left", "moved"])
def test_a_letter_that_has_ended_opens_nothing_and_its_answer_stays(world, signed_in, ending):
    letter, other = letter_for(world), letter_for(world)
    reply(letter, "no")
    if ending == "cancelled":
        signed_in(world.admin).post(reverse("consent:cancel", args=[letter.row.pk]), {"go": ""})
        assert Client().get(address_of(other)).status_code == 200
    else:
        change = {"is_active": False} if ending == "left" else {"school": world.other_school}
        Student.objects.filter(pk=world.student.pk).update(**change)
    page = reply(letter, "both")
    assert page.status_code == 404 and "Zuri" not in page.text and "Primary" not in page.text
    assert "does not work" in type_code(letter.code).text and held(world.student) == (False, False)


def test_one_guesser_is_stopped_and_the_rest_of_the_network_is_not(world):
    letter = letter_for(world)
    for _ in range(opening.MOST_WRONG_CODES_A_BROWSER + 5):
        type_code(WRONG)
    assert "Too many wrong codes" in type_code(letter.code).text
    assert throttle.recent_failures("code 127.0.0.1") == opening.MOST_WRONG_CODES_A_BROWSER
    assert "Zuri" in type_code(letter.code, browser="b").text


def test_guesses_from_many_browsers_stop_typed_codes_for_a_while_and_nothing_else(world, monkeypatch):
    monkeypatch.setattr(throttle, "MOST_FAILURES", 3)
    letter = letter_for(world)
    for browser in "abc":
        type_code(WRONG, browser)
    assert "Too many wrong codes" in type_code(letter.code, "d").text
    assert "Zuri" in Client().get(address_of(letter)).text and not throttle.is_blocked("127.0.0.1")
    FailedSignIn.objects.update(at=timezone.now() - throttle.WITHIN)
    assert "Zuri" in type_code(letter.code, "d").text


@pytest.fixture
def guarded(world, signed_in):
    signed_in(world.admin).post(reverse("consent:birth_date", args=[world.school.pk]), {"asks": "yes"})
    assert School.objects.get(pk=world.school.pk).asks_birth_date
    return world


def give_birth_date(letter, day=14):
    born = {"day": day, "month": 3, "year": timezone.localdate().year - 9}
    return Client().post(address_of(letter), born)


def test_the_birth_date_comes_before_the_childs_name_and_any_answer(guarded):
    letter, siblings = letter_for(guarded), letter_for(guarded, guarded.students[1])
    for page in (Client().get(address_of(letter)), give_birth_date(letter, 15), give_birth_date(letter, 32)):
        assert "Zuri" not in page.text
    proof = give_birth_date(letter).context["proof"]
    reply(letter, "both"), reply(siblings, "both", proof=proof)
    assert not ConsentRecord.objects.exists()
    switched = Client().post(address_of(letter), {"switch_language": "en-us", "proof": proof, "name": "Ada"})
    assert "Zuri" in switched.text
    reply(letter, "both", proof=proof)
    assert held(guarded.student) == (True, True)


def test_wrong_birth_dates_lock_that_letter_alone_for_a_day(guarded):
    letter = letter_for(guarded)
    for day in range(1, opening.MOST_WRONG_BIRTH_DATES + 1):
        give_birth_date(letter, day)
    assert "Too many wrong dates" in give_birth_date(letter).text
    assert "Milo" in give_birth_date(letter_for(guarded, guarded.students[1])).text
    ConsentLetter.objects.update(last_wrong_at=timezone.now() - timedelta(days=1))
    assert "Zuri" in give_birth_date(letter).text


def test_a_child_with_no_birth_date_is_answered_for_on_paper(guarded, signed_in):
    Student.objects.filter(pk=guarded.student.pk).update(birth_date=None)
    page = print_letters(signed_in(guarded.admin), guarded)
    assert len(codes_on(page)) == 2 and len(named_on(page)) == 3 and "has no date of birth" in page.text
    assert "cannot answer online" in reply(letter_for(guarded), "both").text
    assert not ConsentRecord.objects.exists()
