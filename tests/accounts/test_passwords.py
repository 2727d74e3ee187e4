import io
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from config import settings as real_settings
from config.management.commands.serve import Command as Serve
from screening.accounts import links, two_step
from screening.accounts.tasks import forget_expired
from screening.models.accounts import SignInLink, User
from screening.models.mail import QueuedMail
from screening.staff.invitations import new_link
from tests.support.signing_in import (
    NEW_PASSWORD,
    link_mailed_to,
    links_in,
    try_password,
    use_link,
    who_is,
    works,
)
from tests.support.threads import at_once
from tests.support.two_step import turn_on_two_step
from tests.support.world import PASSWORD, World

HEAD = {"name": "Ada Okafor", "email": " Ada@Example.org "}


def announced_links():
    printed = io.StringIO()
    Serve(stdout=printed).announce("http://testserver")
    return links_in(printed.getvalue())


def ask_for_reset(email):
    return Client().post(reverse("forgotten_password"), {"email": email})


def test_serve_prints_a_link_until_there_is_an_admin(db):
    [first], [second] = announced_links(), announced_links()
    page = use_link(first, **HEAD)
    admin = User.objects.get()
    assert (admin.email, admin.is_admin, who_is(page.client)) == ("ada@example.org", True, admin.pk)
    assert not works(first) and not works(second)
    assert announced_links() == []


def test_the_first_admin_may_already_be_on_a_roster(db):
    teacher = User.objects.create_user("ada@example.org", "A Okafor")
    assert who_is(use_link(links.first_admin_link(), **HEAD).client) == teacher.pk
    assert User.objects.get().is_admin


def test_two_links_used_at_once_make_one_first_admin(transactional_db):
    at_once(
        *(partial(use_link, links.first_admin_link(), name="A", email=f"{n}@example.org") for n in range(4))
    )
    assert User.objects.count() == 1


def test_a_link_used_twice_at_once_works_once(transactional_db):
    world = World()
    link = new_link(world.admin, world.teacher)
    pages = at_once(*[partial(use_link, link)] * 4)
    assert sorted(page.status_code for page in pages) == [200, 410, 410, 410]


@pytest.mark.parametrize("path", ["signup/", "email/", "password/set/", "3rdparty/signup/", "2fa/"])
def test_there_is_no_sign_up_or_other_unused_page(world, signed_in, path):
    assert Client().get(f"/accounts/{path}").status_code == 404
    assert signed_in(world.teacher).get(f"/accounts/{path}").status_code == 404


@pytest.mark.parametrize(
    ("password", "problem"),
    [
        ("plum kettle", "too short"),
        ("qwerty123456", "too common"),
        ("830194726351", "entirely numeric"),
        ("ada@example.org", "too similar"),
        ("Ada Okafor 123", "too similar"),
    ],
)
def test_a_weak_password_is_refused_and_the_link_still_works(db, password, problem):
    link = links.first_admin_link()
    assert problem in use_link(link, password, **HEAD).text
    assert works(link) and not User.objects.exists()


def test_the_real_hasher_stores_argon2id(world, settings):
    settings.PASSWORD_HASHERS = real_settings.PASSWORD_HASHERS
    use_link(new_link(world.admin, world.teacher))
    assert "argon2id$v=19$m=19456,t=2,p=1$" in User.objects.get(pk=world.teacher.pk).password
    assert who_is(try_password(world.teacher.email, NEW_PASSWORD).client) == world.teacher.pk


def test_a_mistyped_repeat_is_refused(world):
    link = new_link(world.admin, world.teacher)
    assert "not the same" in use_link(link, password_again="something else").text


def test_a_link_is_not_stored_and_expires(world):
    link = new_link(world.admin, world.teacher)
    assert link.split("/")[-2] not in str(list(SignInLink.objects.values()))
    forget_expired()
    assert works(link)
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert use_link(link).status_code == 410
    forget_expired()
    assert not SignInLink.objects.exists()


def test_a_reset_by_email_replaces_the_password_and_ends_other_sessions(world, settings, signed_in):
    settings.MAIL_CONFIGURED = True
    elsewhere = signed_in(world.teacher)
    ask_for_reset("TEACHER@example.org")
    assert who_is(elsewhere) == world.teacher.pk
    assert who_is(use_link(link_mailed_to(world.teacher)).client) == world.teacher.pk
    assert who_is(elsewhere) is None
    assert who_is(try_password(world.teacher.email).client) is None
    assert who_is(try_password(world.teacher.email, NEW_PASSWORD).client) == world.teacher.pk


def test_asking_for_a_reset_tells_nothing_and_invites_nobody(world, settings):
    settings.MAIL_CONFIGURED = True
    User.objects.create_user("uninvited@example.org", "From a roster")
    world.staff("leaver", is_active=False)
    pages = {ask_for_reset(f"{who}@example.org").text for who in ("teacher", "uninvited", "leaver", "nobody")}
    assert len(pages) == 1
    assert [mail.to for mail in QueuedMail.objects.all()] == [world.teacher.email]


def test_resets_cannot_flood_an_inbox(world, settings):
    settings.MAIL_CONFIGURED = True
    assert [ask_for_reset(world.teacher.email).status_code for _ in range(6)] == [200] * 5 + [429]
    assert QueuedMail.objects.count() == 5


def test_without_a_mail_server_the_page_says_whom_to_ask(world):
    assert "Ask your admin" in ask_for_reset(world.teacher.email).text
    assert not SignInLink.objects.exists()


def test_changing_a_password_needs_the_old_one_and_keeps_only_this_session(world, signed_in):
    here, elsewhere = signed_in(world.teacher), signed_in(world.teacher)
    change = partial(here.post, reverse("change_password"))
    new = {"password": NEW_PASSWORD, "password_again": NEW_PASSWORD}
    assert "not your password" in change(new | {"current_password": "a guess"}).text
    assert change(new | {"current_password": PASSWORD}).status_code == 302
    assert (who_is(here), who_is(elsewhere)) == (world.teacher.pk, None)


def test_the_command_lets_a_locked_out_admin_back_in(world):
    turn_on_two_step(world.admin)
    printed = io.StringIO()
    call_command("reset_sign_in", "Admin@example.org", stdout=printed)
    assert two_step.is_on(world.admin)
    call_command("reset_sign_in", "Admin@example.org", "--two-step", stdout=printed)
    earlier, link = links_in(printed.getvalue())
    assert not works(earlier)
    assert who_is(use_link(link).client) == world.admin.pk


def test_the_command_names_the_admins_when_the_address_is_unknown(world):
    with pytest.raises(CommandError, match=world.admin.email):
        call_command("reset_sign_in", "forgotten@example.org")
