"""A form that is sent twice does its work once."""

import re
import time
from functools import partial

import pytest
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.urls import reverse

from screening.accounts.links import RESET_LASTS, make_links
from screening.models.accounts import User
from screening.models.schools import SchoolClass
from screening.web.access import repeats
from tests.support.signing_in import NEW_PASSWORD, links_in, try_password, who_is, works
from tests.support.threads import at_once
from tests.support.world import PASSWORD, World

TOKEN = {"name": "Nightly sync", "access": "read", "days": "30"}


def browser(user=None):
    client = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    if user:
        login = reverse("account_login")
        client.post(login, filled_in(client, login, login=user.email, password=PASSWORD))
    return client


def filled_in(client, address, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(address).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def twin_of(client):
    """The same browser, before it has heard back."""
    twin = browser()
    twin.cookies.load({name: cookie.value for name, cookie in client.cookies.items()})
    return twin


def secret_in(response):
    return re.search(r"hcad_[\w-]{40,}", response.text)[0]


def test_two_clicks_at_once_add_one_class_and_both_succeed(transactional_db):
    world = World()
    client, address = browser(world.admin), reverse("schools:add_class", args=[world.school.pk])
    form = filled_in(client, address, name="5C")
    responses = at_once(*(partial(twin_of(client).post, address, form) for _ in range(3)))
    assert {each.headers.get("Location") for each in responses} == {
        SchoolClass.objects.get(name="5C").get_absolute_url()
    }


def test_the_same_fields_from_a_fresh_page_are_a_new_submission(world):
    client, address = browser(world.admin), reverse("schools:add_class", args=[world.school.pk])
    client.post(address, filled_in(client, address, name="5C"))
    assert "already has a class" in client.post(address, filled_in(client, address, name="5C")).text


def test_a_refused_form_is_tried_afresh(world):
    client, address = browser(world.admin), reverse("schools:add_class", args=[world.school.pk])
    form = filled_in(client, address, name="4B")
    assert "already has a class" in client.post(address, form).text
    SchoolClass.objects.filter(name="4B").update(name="4C")
    assert client.post(address, form).status_code == 302


def test_a_secret_is_shown_again_to_its_maker_alone_and_is_not_stored(world, monkeypatch):
    client, address = browser(world.teacher), reverse("api:new_token")
    form = filled_in(client, address, **TOKEN)
    secret = secret_in(client.post(address, form))
    assert secret_in(client.post(address, form)) == secret
    with connection.cursor() as cursor:
        cursor.execute("SELECT cache_key FROM cache")
        kept = [cache.get(key.split(":", 2)[2]) for (key,) in cursor.fetchall()]
    assert kept and secret not in repr(kept)
    assert secret not in browser().post(address, form).text
    assert secret not in browser(world.admin).post(address, form).text

    later = time.time() + 600
    monkeypatch.setattr(repeats.time, "time", lambda: later)
    page = client.post(address, form, follow=True).text
    assert secret not in page and "was not done again" in page
    assert world.teacher.api_tokens.count() == 1


@pytest.mark.parametrize("heard_back", [True, False])
def test_a_double_click_on_an_invitation_signs_in(world, heard_back):
    [link] = make_links([world.teacher], RESET_LASTS)
    first = browser()
    form = filled_in(first, link, password=NEW_PASSWORD, password_again=NEW_PASSWORD)
    second = first if heard_back else twin_of(first)
    first.post(link, form)
    assert "My classes" in second.post(link, form, follow=True).text
    assert who_is(second) == world.teacher.pk
    assert who_is(try_password(world.teacher.email, NEW_PASSWORD).client) == world.teacher.pk


def test_a_sign_in_cannot_be_replayed_from_another_browser(world):
    client, login = browser(), reverse("account_login")
    form = filled_in(client, login, login=world.teacher.email, password=PASSWORD)
    client.post(login, form)
    stranger = browser()
    stranger.get(login)
    stranger.post(login, form)
    assert who_is(stranger) is None


def test_signing_in_from_a_second_tab_goes_on_to_the_page(world):
    client, wanted = browser(), reverse("account")
    login = f"{reverse('account_login')}?next={wanted}"
    tabs = [filled_in(client, login, login=world.teacher.email, password=PASSWORD) for _ in range(2)]
    client.post(login, tabs[0])
    page = client.post(login, tabs[1], follow=True)
    assert page.redirect_chain[-1][0] == wanted
    assert "in another tab" in page.text and "Not saved" not in page.text


def test_a_double_click_on_a_file_of_invitations_gets_the_same_links(world):
    User.objects.create_user("new@example.org", "New Teacher").counselled_schools.add(world.school)
    client, address = browser(world.admin), reverse("staff:invite_all")
    form = filled_in(client, address, how="file")
    first, second = client.post(address, form), client.post(address, form)
    assert second.content == first.content and "invitations.csv" in second["Content-Disposition"]
    assert [works(each) for each in links_in(second.text)] == [True]
