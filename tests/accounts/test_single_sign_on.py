import threading

import pytest
import requests
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from django.urls import reverse

from config.environment import Environment
from config.identity_providers import identity_providers
from screening.models.accounts import User
from screening.staff import invitations, people
from tests.support.mail_server import entra_error
from tests.support.signing_in import try_password, who_is, works
from tests.support.two_step import code_for, turn_on_two_step

TEACHER = {"sub": "1", "email": "Teacher@Example.org"}
WORKSPACE = {"email_verified": True, "hd": "example.org"}


def way_back(client, name="google", **query):
    """Go to the provider, and give the address that it sends the browser back to."""
    away = client.get(reverse("openid_connect_login", args=[name]), query)
    return requests.get(away.url, allow_redirects=False, timeout=5).headers["Location"]


def arrive(provider, claims, name="google", **query):
    provider.claims, client = claims, Client()
    return client.get(way_back(client, name, **query), follow=True)


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("google", WORKSPACE),
        ("microsoft", {"xms_edov": True}),
        ("microsoft", {"xms_edov": "1"}),
    ],
)
def test_a_verified_address_links_and_the_password_still_works(world, provider, name, claims):
    assert who_is(arrive(provider, TEACHER | claims, name).client) == world.teacher.pk
    assert SocialAccount.objects.get().user == world.teacher
    assert who_is(try_password(world.teacher.email).client) == world.teacher.pk


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("google", {"hd": "example.org"}),
        ("google", WORKSPACE | {"email_verified": False}),
        ("google", WORKSPACE | {"email_verified": "false"}),
        ("google", WORKSPACE | {"email": None}),
        ("google", {"email_verified": True}),
        ("google", {"xms_edov": True}),
        ("microsoft", {}),
        ("microsoft", WORKSPACE),
        ("microsoft", {"xms_edov": False}),
        ("microsoft", {"xms_edov": "0"}),
        ("microsoft", {"xms_edov": True, "email": None, "preferred_username": "teacher@example.org"}),
    ],
)
def test_an_unverified_address_never_links(world, provider, name, claims):
    page = arrive(provider, TEACHER | claims, name)
    assert "did not confirm" in page.text
    assert who_is(page.client) is None
    assert not SocialAccount.objects.exists()


MEMBER = {"sub": "1", "upn": "Teacher@example.org", "acct": 0}
MAILBOX = {"email": "t.smith@example.org", "xms_edov": True}


@pytest.mark.parametrize(
    "claims", [MEMBER, MEMBER | MAILBOX, MEMBER | TEACHER | {"upn": "admin@example.org", "xms_edov": True}]
)
def test_entra_vouches_for_a_members_sign_in_name_and_mailbox_which_comes_first(world, provider, claims):
    assert who_is(arrive(provider, claims, "microsoft").client) == world.teacher.pk


@pytest.mark.parametrize(
    ("name", "claims"),
    [
        ("microsoft", {"acct": 1}),
        ("microsoft", {"acct": None}),
        ("microsoft", {"acct": False}),
        ("microsoft", {"idp": "another-directory"}),
        ("microsoft", {"upn": None, "preferred_username": "teacher@example.org"}),
        ("google", WORKSPACE),
    ],
)
def test_nobody_elses_sign_in_name_links(world, provider, name, claims):
    assert who_is(arrive(provider, MEMBER | MAILBOX | claims, name).client) is None
    assert not SocialAccount.objects.exists()


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("microsoft", entra_error("invalid_client", 7000222), "secret has expired"),
        ("microsoft", entra_error("invalid_client", 7000215), "Microsoft refused this site"),
        ("google", {"error": "invalid_client"}, "Google refused this site"),
    ],
)
def test_a_refused_secret_is_named_until_it_works(world, provider, signed_in, name, answer, words):
    admin, claims = signed_in(world.admin), TEACHER | WORKSPACE | MEMBER
    provider.token_answer = answer, 401
    assert words in arrive(provider, claims, name).text and words in admin.get("/").text
    provider.token_answer = None
    assert who_is(arrive(provider, claims, name).client) and words not in admin.get("/").text


@pytest.mark.parametrize(
    "answer", [({"error": "server_error"}, 500), ("Not a token", 200), threading.Event()]
)
def test_a_provider_that_fails_or_hangs_is_not_blamed_on_the_secret(
    world, provider, signed_in, settings, answer
):
    provider.token_answer, settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = answer, 1
    assert "did not finish" in arrive(provider, MEMBER, "microsoft").text
    assert "Nobody can sign in" not in signed_in(world.admin).get("/").text


def test_gmail_needs_no_hosted_domain(world, provider):
    person = User.objects.create_user("someone@gmail.com", "Someone", "a password")
    page = arrive(provider, {"sub": "1", "email": person.email, "email_verified": True})
    assert who_is(page.client) == person.pk


def test_a_stranger_gets_no_account(world, provider):
    before = User.objects.count()
    page = arrive(provider, WORKSPACE | {"sub": "1", "email": "pupil@example.org"})
    assert "has not been invited" in page.text
    assert (who_is(page.client), User.objects.count()) == (None, before)


def test_someone_from_a_roster_gets_in_only_once_invited(world, provider):
    person = User.objects.create_user("new@example.org", "New")
    claims = WORKSPACE | {"sub": "1", "email": person.email}
    assert who_is(arrive(provider, claims).client) is None
    link = invitations.new_link(world.admin, person)
    assert who_is(arrive(provider, claims).client) == person.pk
    assert not works(link)


def test_once_linked_the_providers_id_counts_and_not_the_address(world, provider, signed_in):
    arrive(provider, TEACHER | WORKSPACE)
    renamed = arrive(provider, WORKSPACE | {"sub": "1", "email": world.admin.email})
    assert who_is(renamed.client) == world.teacher.pk
    successor = TEACHER | WORKSPACE | {"sub": "2"}
    assert who_is(arrive(provider, successor).client) is None
    signed_in(world.admin).post(reverse("staff:unlink", args=[world.teacher.pk]))
    assert who_is(renamed.client) is None
    assert who_is(arrive(provider, successor).client) == world.teacher.pk


def test_a_leaver_is_refused(world, provider):
    arrive(provider, TEACHER | WORKSPACE)
    people.mark_as_left(world.admin, world.teacher)
    assert who_is(arrive(provider, TEACHER | WORKSPACE).client) is None


@pytest.mark.parametrize("fault", [{"aud": "another-site"}, {"iss": "another-tenant"}, {"exp": 1}])
def test_a_token_that_is_not_for_us_now_is_refused(world, provider, fault):
    page = arrive(provider, TEACHER | WORKSPACE | fault)
    assert "did not finish" in page.text
    assert who_is(page.client) is None


def test_only_the_browser_that_started_can_finish(world, provider):
    provider.claims = TEACHER | WORKSPACE
    assert who_is(Client().get(way_back(Client())).client) is None


def test_cancelling_returns_to_sign_in(world, provider):
    assert "did not finish" in arrive(provider, None).text


def test_a_provider_that_is_down_gives_a_message(world, provider):
    provider.claims, client = TEACHER | WORKSPACE, Client()
    callback = way_back(client)
    provider.stop()
    for address in (callback, reverse("openid_connect_login", args=["google"])):
        assert "did not finish" in client.get(address, follow=True).text


@pytest.mark.parametrize(("asked", "reached"), [("/accounts/", "/accounts/"), ("//elsewhere.invalid/", "/")])
def test_it_goes_on_only_to_this_site(world, provider, asked, reached):
    assert arrive(provider, TEACHER | WORKSPACE, next=asked).redirect_chain[-1][0] == reached


def test_the_second_step_is_still_asked_for(world, provider):
    turn_on_two_step(world.teacher)
    client = arrive(provider, TEACHER | WORKSPACE).client
    assert who_is(client) is None
    client.post(reverse("mfa_authenticate"), {"code": code_for()})
    assert who_is(client) == world.teacher.pk


def test_someone_without_a_password_can_set_up_a_required_second_step(world, provider, settings):
    settings.REQUIRE_TWO_STEP = True
    person = User.objects.create_user("new@example.org", "New", is_admin=True)
    invitations.new_link(world.admin, person)
    client = arrive(provider, WORKSPACE | {"sub": "1", "email": person.email}).client
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 0
    secret = client.get("/", follow=True).context["form"].secret
    client.post(reverse("mfa_activate_totp"), {"code": code_for(secret)})
    assert client.get(reverse("staff:list")).status_code == 200


@pytest.mark.parametrize(
    ("variables", "hint"),
    [
        ({"GOOGLE_CLIENT_ID": "a"}, "Also set HCAD_GOOGLE_CLIENT_SECRET"),
        ({"MICROSOFT_CLIENT_ID": "a", "MICROSOFT_CLIENT_SECRET": "b"}, "Also set HCAD_MICROSOFT_TENANT_ID"),
        (
            {"MICROSOFT_CLIENT_ID": "a", "MICROSOFT_CLIENT_SECRET": "b", "MICROSOFT_TENANT_ID": "common"},
            "your own",
        ),
    ],
)
def test_settings_that_cannot_work_stop_start_up(variables, hint):
    env = Environment()
    env.ENVIRON = {f"HCAD_{name}": value for name, value in variables.items()}
    with pytest.raises(ImproperlyConfigured, match=hint):
        identity_providers(env)
