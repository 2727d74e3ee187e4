"""The admin's email pages: what they store, whom they tell, and what they keep back."""

import random
from datetime import timedelta
from urllib.parse import quote

import pytest
from django.urls import reverse
from django.utils import timezone

from config.environment import Environment
from config.secret_key import adopt_secret_key
from screening.mail.outbox import queue_mail
from screening.mail.server import current_server, mail_is_set_up
from screening.mail.tasks import deliver_mail
from screening.models.audit import LogEntry
from screening.models.mail import MailSettings, MailState, QueuedMail
from screening.web.setup.steps import setup_steps
from tests.support.mail_server import PASSWORD


def logged():
    return list(
        LogEntry.objects.filter(what__startswith="mail_").order_by("pk").values_list("what", flat=True)
    )


def mail_step():
    return next(step for step in setup_steps() if step.title.startswith("Set up email"))


def from_environment(url):
    env = Environment()
    env.ENVIRON = {"EMAIL_URL": url}
    return env.mail_server()


def test_a_test_is_called_sent_only_once_it_is(world, admin, stand_in, set_up):
    stand_in.start("starttls")
    assert not mail_is_set_up() and "mail" not in admin.get("/healthz").json()
    assert "has not been sent yet" in set_up().text and mail_is_set_up() and not mail_step().done
    admin.post(reverse("mail:home"))
    deliver_mail()
    assert ">Sent<" in admin.get(reverse("mail:home")).text and mail_step().done
    told = [world.admin, world.counsellor, world.other_counsellor]
    assert sorted(each["To"] for each in stand_in.received) == sorted(each.email for each in told)


def test_the_step_waits_for_a_choice(db, django_user_model):
    django_user_model.objects.create_user("head@example.org", "Head", "a password", is_admin=True)
    assert not mail_step().done
    django_user_model.objects.create_user("t@example.org", "Teacher", invited_at=timezone.now())
    assert mail_step().done and "Email is off" in mail_step().detail


def test_each_change_is_logged_and_told_and_the_secret_is_never_shown(world, admin, set_up):
    pages = [set_up(), set_up(password=""), set_up(password="", sender_name="Oak"), set_up(port="0")]
    assert current_server().secret == PASSWORD
    stored = str([*MailSettings.objects.values(), *LogEntry.objects.values(), current_server()])
    assert not any(PASSWORD in text for text in [stored, *(page.text for page in pages)])
    for _ in range(2):
        admin.post(reverse("mail:off"))
    assert logged() == ["mail_set_up", "mail_changed", "mail_off"]
    for counsellor in (world.counsellor, world.other_counsellor):
        off, _, first = counsellor.notices.values_list("text", flat=True)
        assert world.admin.email in first and "127.0.0.1" in first and "off" in off
    assert not mail_is_set_up() and not QueuedMail.objects.exists()


@pytest.mark.parametrize(
    "change", [{"host": "localhost"}, {"port": 1}, {"security": "none"}, {"username": "another"}]
)
def test_the_stored_password_goes_nowhere_new(set_up, change):
    set_up()
    before = current_server()
    assert "Type the password" in set_up(password="", **change).text and current_server() == before


@pytest.mark.parametrize(
    ("provider", "change", "words"),
    [
        ("other", {"host": "relay.invalid", "security": "none"}, "only with encryption"),
        ("other", {"host": "smtp://127.0.0.1:25"}, "name alone"),
        ("other", {"username": ""}, "user name that goes with"),
        ("other", {"sender_name": "Oak\nBcc: a@example.org"}, "one line"),
        ("microsoft", {"tenant_id": "../common"}, "36 characters"),
        ("microsoft", {"password": "22222222-2222-2222-2222-222222222222"}, "Copy its Value"),
    ],
)
def test_settings_that_cannot_be_right_are_not_saved(set_up, provider, change, words):
    assert words in set_up(provider, **change).text and not mail_is_set_up()


def test_a_colleagues_change_is_not_silently_replaced(set_up):
    set_up()
    assert "A colleague" in set_up(version=0, sender="b@example.org").text
    assert current_server().sender == "checklist@example.org"


def test_the_environment_wins(admin, set_up, settings):
    set_up()
    settings.MAIL_CONFIGURED, settings.EMAIL_HOST = True, "localhost"
    assert "EMAIL_URL" in set_up(sender="b@example.org").text
    admin.post(reverse("mail:off"))
    assert current_server().host == "localhost" and logged() == ["mail_set_up"]


def test_the_demo_takes_no_settings(set_up, settings):
    settings.DEMO = True
    assert "The demo sends no email" in set_up().text and not mail_is_set_up()


def test_a_password_in_the_environment_needs_no_escapes_but_may_have_them():
    choose = random.Random(1).choices
    for password in [PASSWORD, *("".join(choose("a1#$£/?@:[] +&\\é", k=8)) for _ in range(100))]:
        for written in (password, quote(password, safe="")):
            read = from_environment(f"smtp+tls://me@example.org:{written}@127.0.0.1:587")
            names = ("EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_HOST", "EMAIL_PORT")
            assert [read[name] for name in names] == ["me@example.org", password, "127.0.0.1", 587]


def test_a_new_password_in_the_environment_ends_a_pause(server, settings):
    server.start("starttls")
    for password, count in [("wrong", 0), (PASSWORD, 2)]:
        for name, value in from_environment(f"smtp+tls://me:{password}@127.0.0.1:{server.port}").items():
            setattr(settings, name, value)
        queue_mail("a@example.org", "Subject", "Body")
        QueuedMail.objects.update(due_at=timezone.now())
        deliver_mail()
        assert len(server.received) == count


def test_the_secret_follows_a_new_key_and_a_lost_key_is_named(admin, set_up, settings):
    set_up()
    old, settings.SECRET_KEY = settings.SECRET_KEY, "another key"
    queue_mail("a@example.org", "Subject", "Body")
    deliver_mail()
    assert MailState.objects.get().fault == "secret_unreadable"
    adopt_secret_key([old])
    assert current_server().secret == PASSWORD


def test_a_worker_that_cannot_make_links_says_so(set_up, settings):
    set_up()
    settings.SITE_URL = ""
    deliver_mail()
    assert MailState.objects.get().fault == "no_site_address"


def test_an_admin_learns_nothing_of_a_private_message_but_that_one_waits(admin, server):
    def page():
        return admin.get(reverse("mail:home")).context

    queue_mail("unknown.parent@example.org", "A few questions", "Body")
    [line] = page()["waiting"]
    assert (line.about, line.to, line.count) == ("Other email", "", 1)
    server.start()
    for replies in ({"RCPT": "452 4.2.2 Full"}, {}):
        server.replies = replies
        QueuedMail.objects.update(due_at=timezone.now(), queued_at=timezone.now() - timedelta(hours=1))
        deliver_mail()
        assert [page()[name] for name in ("waiting", "waiting_count", "failed", "is_stuck")] == [
            [],
            0,
            [],
            False,
        ]
    assert QueuedMail.objects.values_list("to", "subject", "body").get() == ("", "", "")
    QueuedMail.objects.update(failed_at=timezone.now() - timedelta(14))
    deliver_mail()
    assert not QueuedMail.objects.exists()
