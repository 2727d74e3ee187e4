"""A school's counsellors hear of each way in that an admin opens."""

import pytest
from allauth.socialaccount.models import SocialAccount
from django.template.loader import render_to_string
from django.urls import reverse

from screening.models.accounts import Notice, User
from screening.models.mail import QueuedMail
from screening.staff import invitations, people
from tests.support.imports import command
from tests.support.signing_in import use_link
from tests.support.two_step import turn_on_two_step

ADMIN = {"name": "Admin", "email": "admin@example.org", "is_admin": "on"}


def banner(person):
    return render_to_string("staff/unread_notices.html", {"user": person})


@pytest.mark.parametrize(
    ("route", "about", "form", "words"),
    [
        ("edit", "admin", ADMIN, "made themselves a counsellor at Oak Primary"),
        ("add", None, {"name": "N", "email": "n@example.org"}, "made N (n@example.org) a counsellor"),
        ("add_classes", "admin", {"kind": "co_teacher"}, "made themselves a teacher of 3A"),
        ("new_link", "counsellor", {}, "made a password reset link for you"),
        ("new_link", "counsellor", {"how": "email"}, "email a password reset to you"),
        ("edit", "counsellor", {"name": "C", "email": "c@example.org"}, "for you to c@example.org"),
        (
            "edit",
            "counsellor",
            {"name": "C", "email": "counsellor@example.org", "schools": []},
            "removed you",
        ),
        ("reset_two_step", "counsellor", {}, "removed two-step sign-in for you"),
        ("unlink", "counsellor", {}, "unlinked you from signing in with Google"),
    ],
)
def test_the_schools_counsellors_are_told_here_and_by_email(
    world, signed_in, settings, route, about, form, words
):
    settings.MAIL_CONFIGURED = True
    colleague = world.staff("colleague", counsels=world.school)
    turn_on_two_step(world.counsellor)
    SocialAccount.objects.create(user=world.counsellor, provider="google", uid="1")
    address = reverse(f"staff:{route}", args=[getattr(world, about).pk] if about else [])
    signed_in(world.admin).post(
        address, {"schools": [world.school.pk], "classes": [world.school_class.pk], **form}
    )
    assert words in banner(world.counsellor) and "Admin (admin@example.org)" in banner(colleague)
    assert {each.reader for each in Notice.objects.all()} == {world.counsellor, colleague}
    told = QueuedMail.objects.filter(subject__contains="change of access")
    assert sorted(each.to for each in told) == ["colleague@example.org", "counsellor@example.org"]


def test_the_command_and_a_copied_invitation_tell_too_and_need_no_mail_server(world):
    turn_on_two_step(world.counsellor)
    command("reset_sign_in", world.counsellor.email, "--two-step")
    newcomer = people.add(world.admin, "New", "new@example.org", False, [world.school])
    invitations.invite_all(world.admin, User.objects.all(), by_email=False)
    texts = [each.text for each in world.counsellor.unread_notices()]
    assert len(texts) == 4 and "invitation link for New" in texts[0] and "access to the server" in texts[-1]
    assert not newcomer.notices.exists()


def test_everyday_changes_tell_nobody(world):
    invitations.new_link(world.admin, world.teacher)
    people.change(world.admin, world.counsellor, "Renamed", world.counsellor.email, False, [world.school])
    assert not Notice.objects.exists()


def test_whoever_takes_over_an_account_cannot_hide_the_notice_from_its_owner(world):
    def read_all(client):
        address = reverse("staff:notices")
        client.post(address, client.get(address).context["form"].initial)

    read_all(use_link(invitations.new_link(world.admin, world.counsellor)).client)
    assert not banner(world.counsellor).strip()
    use_link(invitations.new_link(world.admin, world.counsellor))
    assert "See all 2 changes" in banner(world.counsellor)


def test_a_notice_that_comes_while_the_page_is_open_stays_unread(world, signed_in):
    client, address = signed_in(world.counsellor), reverse("staff:notices")
    invitations.new_link(world.admin, world.counsellor)
    form = client.get(address).context["form"].initial
    people.add(world.admin, "New", "new@example.org", False, [world.school])
    client.post(address, form)
    [unread] = world.counsellor.unread_notices()
    assert "made New" in unread.text
