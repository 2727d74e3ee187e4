"""Each way that sending can be refused, hang or fail, from the admin's form to what the pages then say."""

import socket
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import escape

from screening.mail import microsoft, smtp
from screening.mail.outbox import queue_mail, queue_mails
from screening.models.mail import MailState, QueuedMail, Topic
from screening.models.mail_faults import Fault
from tests.support.mail_server import HANG, HANG_UP, PASSWORD, entra_error

HOME = "/"


def pytest_generate_tests(metafunc):
    # The worker's thread sees only what is committed.
    marks = [pytest.mark.slow, pytest.mark.django_db(transaction=True)]
    metafunc.parametrize("deliver", ["directly", pytest.param("through_redis", marks=marks)], indirect=True)


@pytest.fixture
def impatient(monkeypatch):
    """Makes one of the limits on waiting short."""
    return lambda name, module=smtp: monkeypatch.setattr(module, name, 0.5)


@pytest.fixture
def working(stand_in, set_up, deliver):
    stand_in.start("starttls")
    set_up()
    deliver()
    assert stand_in.received[0]["Subject"] == "Class Checklist: a test"
    stand_in.received.clear()
    stand_in.commands.clear()
    stand_in.sign_ins.clear()
    return stand_in


def invite(*addresses):
    queue_mails([(to, "Subject", "Body") for to in addresses or ["t@example.org"]], topic=Topic.SIGN_IN)


def let_time_pass():
    earlier = timezone.now() - timedelta(minutes=20)
    QueuedMail.objects.update(due_at=earlier, queued_at=earlier)
    MailState.objects.exclude(sent_at=None).update(sent_at=earlier)


def says(admin, fault, address="/manage/email/"):
    return escape(fault.label) in admin.get(address).text


def mail_health(admin):
    health = admin.get("/healthz")
    assert health.status_code == 200 and (health.json()["status"] == "ok") == (health.json()["mail"] == "ok")
    return health.json()["mail"]


@pytest.mark.parametrize(
    ("command", "reply", "fault"),
    [
        ("RCPT", "550 5.1.1 No mailbox quoted@example.org", Fault.NO_MAILBOX),
        ("RCPT", "554 5.7.1 Relay access denied for quoted@example.org", Fault.REJECTED),
        ("DATA", "550 Spam to quoted@example.org", Fault.REJECTED),
    ],
)
def test_a_refusal_is_not_tried_again(working, admin, deliver, command, reply, fault):
    working.replies[command] = reply
    invite()
    for _ in range(2):
        deliver()
        let_time_pass()
    page = admin.get(reverse("mail:home")).text
    assert working.commands.count(command) == 1 and QueuedMail.objects.get().body == ""
    assert says(admin, fault) and "t@example.org" in page and "quoted@" not in page
    assert mail_health(admin) == "ok"


@pytest.mark.parametrize(
    ("command", "reply", "fault"),
    [
        ("AUTH", "535 5.7.8 Username and Password not accepted", Fault.PASSWORD),
        ("AUTH", "534 5.7.9 Application-specific password required", Fault.APP_PASSWORD),
        ("AUTH", "550 5.7.30 Basic authentication is not supported for Client Submission", Fault.SMTP_OFF),
        ("AUTH", "535 5.7.139 SmtpClientAuthentication is disabled for the Tenant", Fault.SMTP_OFF),
        ("MAIL", "530 5.7.0 Authentication required", Fault.SIGN_IN_NEEDED),
        ("MAIL", "553 5.7.1 Sender not owned by user", Fault.SENDER),
        ("DATA", "554 5.2.252 SendAsDenied", Fault.SENDER),
    ],
)
def test_refused_settings_pause_sending_until_a_test_gets_through(
    working, admin, deliver, command, reply, fault
):
    working.replies[command] = reply
    for _ in range(3):
        invite()
        deliver()
        let_time_pass()
    assert len(working.sign_ins) == 1 and mail_health(admin) == "paused"
    assert says(admin, fault, HOME) and "Email is paused" in admin.get(HOME).text
    working.replies.clear()
    admin.post(reverse("mail:home"))
    deliver()
    assert len(working.received) == 4 and mail_health(admin) == "ok" and not says(admin, fault, HOME)


def test_a_corrected_password_sends_what_waited_at_once(working, admin, set_up, deliver):
    working.password = "changed"
    invite("a@example.org", "b@example.org")
    deliver()
    assert mail_health(admin) == "paused"
    set_up(password="changed")
    deliver()
    assert {"a@example.org", "b@example.org"} < {each["To"] for each in working.received}


@pytest.mark.parametrize(
    ("command", "reply", "fault"),
    [
        ("AUTH", "454 4.7.0 Try again later", Fault.BUSY),
        ("MAIL", "451 4.3.0 Try again later", Fault.BUSY),
        ("RCPT", "421 4.7.0 Closing", Fault.BUSY),
        ("RCPT", "452 4.2.2 Mailbox full", Fault.DEFERRED),
        ("DATA", "451 4.3.0 Try again later", Fault.DEFERRED),
        ("DATA", "550 5.4.5 Daily user sending limit exceeded", Fault.DAILY_LIMIT),
        (
            "DATA",
            "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
            Fault.DAILY_LIMIT,
        ),
        ("MAIL", HANG, Fault.SILENT),
        ("RCPT", HANG_UP, Fault.SILENT),
    ],
)
def test_trouble_that_may_pass_is_waited_out(working, admin, deliver, impatient, command, reply, fault):
    working.replies[command] = reply
    if reply == HANG:
        impatient("ANSWER_SECONDS")
    invite()
    deliver()
    deliver()
    assert len(working.sign_ins) == 1 and says(admin, fault) and mail_health(admin) == "ok"
    let_time_pass()
    assert mail_health(admin) == "stuck" and "Email is stuck" in admin.get(HOME).text
    working.replies.clear()
    deliver()
    assert len(working.received) == 1 and mail_health(admin) == "ok" and not says(admin, fault)


@pytest.mark.parametrize("reply", [HANG, HANG_UP])
def test_a_message_that_is_never_confirmed_goes_once(working, admin, deliver, impatient, reply):
    impatient("CONFIRM_SECONDS")
    working.replies["DATA"] = reply
    invite("a@example.org", "b@example.org")
    deliver()
    working.replies.clear()
    let_time_pass()
    deliver()
    assert [each["To"] for each in working.received] == ["a@example.org", "b@example.org"]
    assert says(admin, Fault.UNCONFIRMED)


def test_a_server_may_take_longer_to_confirm_than_to_answer(working, deliver, impatient):
    impatient("ANSWER_SECONDS")
    working.seconds_to_confirm, working.replies["QUIT"] = 0.8, HANG_UP
    invite()
    deliver()
    assert len(working.received) == 1 and not QueuedMail.objects.exists()


@pytest.mark.parametrize(
    ("offered", "changes", "fault"),
    [
        (None, {}, Fault.UNREACHABLE),
        (["none"], {}, Fault.NO_ENCRYPTION),
        (["starttls"], {"security": "tls"}, Fault.NO_ENCRYPTION),
        (["tls"], {}, Fault.SILENT),
        (["starttls"], {"host": "localhost"}, Fault.CERTIFICATE),
        (["tls"], {"host": "localhost", "security": "tls"}, Fault.CERTIFICATE),
        (["starttls", []], {}, Fault.NO_SIGN_IN),
    ],
)
def test_the_password_goes_to_no_server_that_is_not_as_described(
    stand_in, set_up, admin, deliver, impatient, offered, changes, fault
):
    if fault == Fault.SILENT:
        impatient("ANSWER_SECONDS")
    if offered:
        stand_in.start(*offered)
    set_up(**changes)
    deliver()
    assert says(admin, fault) and ">Not sent<" in admin.get(reverse("mail:home")).text
    assert stand_in.sign_ins == stand_in.received == []


def test_a_misspelt_server_is_named(set_up, admin, deliver, monkeypatch):
    def unknown(*_):
        raise socket.gaierror

    set_up()
    monkeypatch.setattr(smtp.smtplib.SMTP, "_get_socket", unknown)
    deliver()
    assert says(admin, Fault.NO_SUCH_HOST)


@pytest.mark.parametrize(
    ("security", "mechanism"), [("starttls", "PLAIN"), ("tls", "LOGIN"), ("none", "CRAM-MD5")]
)
def test_any_character_may_be_in_a_password(stand_in, set_up, deliver, security, mechanism):
    stand_in.start(security, [mechanism])
    stand_in.password = f" {PASSWORD} "
    set_up(security=security, password=stand_in.password)
    queue_mail("a@example.org", "Subject", ".\n.one\nlast")
    deliver()
    assert stand_in.sign_ins == ["checklist"]
    assert stand_in.received[-1].get_content().splitlines() == [".", ".one", "last"]


def test_google_takes_an_app_password_as_it_is_shown(stand_in, set_up, deliver):
    stand_in.start("starttls")
    stand_in.password = "abcdefghijklmnop"
    set_up("google", password="abcd efgh ijkl mnop", sender_name="École, Oak")
    deliver()
    [sender] = stand_in.received[0]["From"].addresses
    assert (sender.display_name, sender.addr_spec) == ("École, Oak", *stand_in.sign_ins)


def test_microsoft_is_signed_in_to_with_one_token_a_turn(stand_in, entra, set_up, deliver):
    stand_in.start("starttls", ["XOAUTH2"])
    set_up("microsoft")
    invite()
    deliver()
    assert (len(stand_in.received), entra.asked, stand_in.sign_ins) == (4, 1, ["checklist@example.org"])


@pytest.mark.parametrize(
    ("changes", "answer", "fault", "health"),
    [
        ({}, (401, entra_error("invalid_client", 7000222)), Fault.SECRET_EXPIRED, "paused"),
        ({"password": "wrong"}, None, Fault.SECRET_WRONG, "paused"),
        ({"client_id": "33333333-3333-3333-3333-333333333333"}, None, Fault.NO_SUCH_APP, "paused"),
        ({"tenant_id": "33333333-3333-3333-3333-333333333333"}, None, Fault.NO_SUCH_APP, "paused"),
        ({}, (200, {"access_token": "without permission"}), Fault.APP_NOT_ALLOWED, "paused"),
        ({}, (503, "Down"), Fault.MICROSOFT_DOWN, "ok"),
        ({}, (429, {"error": "temporarily_unavailable"}), Fault.MICROSOFT_DOWN, "ok"),
        ({}, (200, "<html>A proxy's page</html>"), Fault.MICROSOFT_DOWN, "ok"),
        ({}, HANG, Fault.MICROSOFT_DOWN, "ok"),
    ],
)
def test_microsofts_refusals_are_named(
    stand_in, entra, set_up, admin, deliver, impatient, changes, answer, fault, health
):
    if answer == HANG:
        impatient("ANSWER_SECONDS", microsoft)
    stand_in.start("starttls")
    entra.answer = answer
    set_up("microsoft", **changes)
    deliver()
    assert says(admin, fault) and mail_health(admin) == health and stand_in.received == []
