"""One person is one rater, however many times they answer."""

import pytest
from django.urls import reverse

from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.set_aside import set_aside
from screening.casework.support.documents import save_referral
from screening.casework.support.referral_summary import summary_of
from screening.models.cases import Case
from screening.web.casework.case_summary import impact_in_words
from screening.web.casework.queue_rows import rows_for
from tests.casework.test_set_aside import add_answers, look
from tests.support.full_forms import POSTED, answer_in_full, full_form

PAPER = POSTED | {"given_how": "paper", "language": "en-gb"}


@pytest.fixture
def case(world):
    case = world.flag()
    save_referral(world.counsellor, case, "Please assess")
    return case


def online(world, case, name, symptoms=6, **answers):
    answer(asking.make_parent_link(world.counsellor, case, name)[0], Impact(), full_form(symptoms, **answers))


def at_home(case):
    return [each.name for each in look(case).raters if each.at_home]


@pytest.mark.parametrize("names", [("Mother", "Mother"), ("Mother", "mother"), ("", "Parent or carer")])
def test_a_parents_later_form_is_the_one_that_counts(world, case, signed_in, names):
    online(world, case, names[0], 9, learning=3)
    online(world, case, names[1], 5, learning=1)
    summary = summary_of(Case.objects.get())
    assert summary["findings"][0]["status"] == "Reported by 1 teacher and 1 parent"
    assert summary["table"]["sections"][0][1][1:] == ["5 of 9"]
    (earlier,) = dict(summary["sections"])["Earlier ratings"]
    assert "inattention 9 of 9" in earlier[1] and "Not counted" in earlier[1]
    assert impact_in_words(case) == "Gets in the way a little"
    assert rows_for([case.pk])[0].replied == "1 of 1 replied"
    assert "At home, earlier answers" in signed_in(world.counsellor).get(f"/cases/{case.pk}/").text

    set_aside(world.counsellor, case, look(case).respondents[1])
    assert look(case).raters[-1].symptoms.inattention == 9
    assert impact_in_words(case) == "Gets in the way a great deal"


def test_a_teachers_second_form_is_no_second_column(world, case):
    for symptoms in (9, 2):
        answer_in_full(world, case, world.other_teacher, symptoms)
    assert [each.symptoms.symptoms for each in look(case).raters if each.form] == [2]


def test_an_import_names_no_parent_so_only_those_of_one_day_count_together(world, case):
    for days_ago in (60, 30, 30):
        add_answers(world, case, "imported", days_ago)
    assert len(at_home(case)) == 2
    online(world, case, "Mother")
    assert at_home(case) == ["Mother"]


@pytest.mark.parametrize("route", ["second_look:parent_link", "paper:type_home"])
def test_a_counsellor_must_say_whether_it_is_the_same_parent(world, case, signed_in, route):
    online(world, case, "Mother")
    client, address = signed_in(world.counsellor), reverse(route, args=[case.pk])
    for same, typed, error in (
        ("", "", "Say who it is."),
        ("", "mother", "That name is listed above."),
        ("Mother", "Father", "Leave this empty"),
    ):
        assert error in client.post(address, PAPER | {"same_parent": same, "parent_label": typed}).text
    client.post(address, PAPER | {"same_parent": "Mother"})
    assert [each.parent_label for each in case.invitations.all()] == ["Mother", "Mother"]
    assert at_home(case) == ["Mother"]


def test_two_names_can_be_joined_and_parted_again(world, case, signed_in):
    for name in ("Mother", "Mum"):
        online(world, case, name)
    client = signed_in(world.counsellor)
    address = reverse("second_look:rename", args=[case.pk, look(case).respondents[1].key])
    client.post(address, {"same_parent": "Mother"})
    assert at_home(case) == ["Mother"]
    assert case.events.latest("pk").summary == "Answers from Mum are now under Mother"
    client.post(address, {"same_parent": "", "parent_label": "Father"})
    assert look(case).findings[0].status == "Reported by 1 teacher and 2 of 2 parents"
