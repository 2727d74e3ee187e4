"""Two parents fill in one link, which takes the answers of only the first to send."""

import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from screening.casework.second_look import asking
from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.casework.tasks import delete_stranded_drafts
from screening.consent.recording import record_consent
from screening.models.accounts import User
from screening.models.full_form import FormDraft
from screening.models.schools import Student
from screening.models.second_look import ParentLink, Reply
from tests.support.full_forms import POSTED

NOTE = "Calm at my house"
KEPT = "They are not lost"


@pytest.fixture
def case(world):
    return world.flag()


def new_link(world, case):
    return reverse("second_look:parent", args=[asking.make_parent_link(world.counsellor, case)[1]])


def opened(browser, link):
    return POSTED | {"opened": re.findall(r'name="opened" value="(\w+)"', browser.get(link).text)}


@pytest.fixture
def second(world, case):
    """A parent whose form was open, with a draft, when the other parent sent theirs."""
    link, first, second = new_link(world, case), Client(), Client()
    entered = opened(second, link) | {"comment": NOTE}
    second.post(link, {"save": "", "comment": NOTE})
    first.post(link, opened(first, link) | {"save": ""})
    assert first.post(link, POSTED).url == reverse("second_look:thanks")
    assert FormDraft.objects.get().unsent["comment"] == [NOTE]
    assert KEPT not in first.get(link).text
    return second, link, entered


@pytest.mark.parametrize("how", ["sends", "comes back", "goes on typing"])
def test_their_answers_wait_for_a_link_of_their_own(world, case, second, how):
    browser, link, entered = second
    delete_stranded_drafts()
    if how == "goes on typing":
        told = browser.post(link, {"save": "", "talks": 3}, headers={"Accept": "application/json"})
        assert "Your answers are kept" in told.json()["error"]
    else:
        told = browser.post(link, entered) if how == "sends" else browser.get(link)
        assert KEPT in told.text and world.student.given_name not in told.text
    assert Reply.objects.count() == 1
    own = new_link(world, case)
    assert NOTE not in Client().get(own).text
    for _ in "12":
        form = browser.get(own).context["form"]
        assert (form["comment"].value(), form["talks"].value()) == (
            NOTE,
            None if how == "comes back" else "3",
        )
    browser.post(own, entered)
    assert Reply.objects.latest("pk").comment == NOTE and not FormDraft.objects.exists()


def test_they_do_not_go_to_another_child_or_replace_a_fresh_start(world, case, second):
    browser, link, entered = second
    own = new_link(world, case)
    browser.get(own)
    browser.post(own, {"save": "", "comment": "Second thoughts"})
    browser.post(link, entered)
    assert "Second thoughts" in browser.get(own).text
    assert NOTE not in browser.get(new_link(world, world.flag(world.students[1]))).text


def test_they_can_still_be_deleted(second):
    browser, link, entered = second
    assert KEPT not in browser.post(link, entered | {"discard": ""}).text
    assert not FormDraft.objects.exists()


ENDINGS = {
    "too late": lambda world: ParentLink.objects.update(expires_at=timezone.now() - TIME_TO_FINISH),
    "no consent": lambda world: record_consent(world.admin, [world.student.pk], False, False),
    "left": lambda world: Student.objects.update(is_active=False),
    "its maker left": lambda world: User.objects.filter(pk=world.counsellor.pk).update(is_active=False),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_they_are_kept_no_longer_than_any_draft(world, second, ending):
    browser, link, entered = second
    ENDINGS[ending](world)
    assert "was not saved" in browser.post(link, entered).text
    delete_stranded_drafts()
    assert not FormDraft.objects.exists()


def test_naming_a_second_parent_is_not_called_optional(world, case, signed_in):
    new_link(world, case)
    for address in (reverse("second_look:parent_link", args=[case.pk]), f"/cases/{case.pk}/action/"):
        assert "If someone else, who?</label>" in signed_in(world.counsellor).get(address).text
