from datetime import timedelta
from itertools import product

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.accounts.standing import standing_q
from screening.mail.outbox import body_of
from screening.models.accounts import Standing, User
from screening.models.audit import LogEntry
from screening.models.mail import QueuedMail
from screening.models.schools import SchoolClass, Teaching
from screening.web.staff.views import sign_in
from tests.support.signing_in import link_mailed_to, links_in, use_link, who_is, works


@pytest.fixture
def post(world, signed_in):
    client = signed_in(world.admin)
    return lambda route, *args, **form: client.post(reverse(f"staff:{route}", args=args), form, follow=True)


@pytest.fixture
def newcomers(world):
    return [User.objects.create_user(f"new{n}@example.org", f"O'New {n}") for n in range(3)]


def test_a_copied_invitation_works_once_and_cancels_the_one_before(post, newcomers):
    [earlier], [link] = (links_in(post("new_link", newcomers[0].pk).text) for _ in range(2))
    assert not works(earlier)
    assert who_is(use_link(link).client) == newcomers[0].pk
    assert not works(link)
    assert link.split("/")[-2] not in str(list(LogEntry.objects.values_list()))


def test_an_emailed_link_is_not_shown_to_the_admin(world, post, newcomers, settings):
    settings.MAIL_CONFIGURED = True
    for person, words in ((newcomers[0], "Hello O'New 0"), (world.teacher, "a new password")):
        assert links_in(post("new_link", person.pk, how="email").text) == []
        assert words in body_of(QueuedMail.objects.get(to=person.email))
        assert who_is(use_link(link_mailed_to(person)).client) == person.pk


def test_nothing_is_called_emailed_without_a_mail_server(post, newcomers):
    assert "nothing can be emailed" in post("new_link", newcomers[0].pk, how="email").text
    assert "nothing can be emailed" in post("invite_all", how="email").text
    assert not User.objects.exclude(invited_at=None).exists()


def test_a_page_of_links_gives_each_person_their_own(post, newcomers):
    User.objects.create_user("left@example.org", "Left", is_active=False)
    links = links_in(post("invite_all", how="page").text)
    assert [who_is(use_link(link).client) for link in links] == [person.pk for person in newcomers]


def test_inviting_all_again_spares_open_invitations_unless_asked(post, newcomers):
    first = links_in(post("invite_all", how="page").text)
    assert "Nobody there is waiting" in post("invite_all", how="page").text
    User.objects.filter(pk=newcomers[0].pk).update(invited_at=timezone.now() - timedelta(15))
    assert len(links_in(post("invite_all", how="page").text)) == 1
    assert works(first[1])
    assert len(links_in(post("invite_all", again="on").text)) == 3
    assert not works(first[1])


def test_one_school_can_be_invited_by_email(world, post, newcomers, settings):
    settings.MAIL_CONFIGURED = True
    school_class = SchoolClass.objects.create(school=world.other_school, name="1")
    Teaching.objects.create(teacher=newcomers[1], school_class=school_class)
    assert "1 invitation is queued" in post("invite_all", how="email", school=world.other_school.pk).text
    assert QueuedMail.objects.get().to == newcomers[1].email


def test_too_many_links_for_a_page_come_as_a_safe_file(post, newcomers, monkeypatch):
    monkeypatch.setattr(sign_in, "MOST_LINKS_ON_A_PAGE", 3)
    User.objects.create_user("sum@example.org", "=1+1")
    text = post("invite_all", how="page").getvalue().decode()
    assert len(links_in(text)) == 4
    assert "'=1+1" in text


def test_each_status_filter_finds_exactly_those_shown_with_it(db):
    now = timezone.now()
    states = product([True, False], ["password", None], [now, None], [now, now - timedelta(15), None])
    for n, (is_active, password, last_login, invited_at) in enumerate(states):
        fields = {"is_active": is_active, "last_login": last_login, "invited_at": invited_at}
        User.objects.create_user(f"{n}@example.org", "Someone", password, **fields)
    for standing in Standing:
        shown = {person for person in User.objects.all() if person.standing == standing}
        assert shown and set(User.objects.filter(standing_q(standing))) == shown


def test_a_response_that_shows_links_is_one_that_a_repeat_is_given_again(post, newcomers):
    assert post("new_link", newcomers[0].pk).status_code == 201
    assert post("invite_all", how="page").status_code == 201
