"""The outbox against an SMTP server on loopback."""

from django.db import transaction
from django.utils import timezone

from config.secret_key import adopt_secret_key
from screening.mail.outbox import queue_mail, queue_mails
from screening.mail.tasks import deliver_mail
from screening.models.mail import QueuedMail
from tests.support.threads import at_once


def test_nothing_is_queued_without_a_mail_server(db):
    assert queue_mail("a@example.org", "Subject", "Body") is False
    assert not QueuedMail.objects.exists()


def test_a_message_outlasts_an_outage_and_is_then_forgotten(server):
    assert queue_mail("a@example.org", "Zoë's\nBcc: b@example.org", "Grüße")
    deliver_mail()
    server.start()
    deliver_mail()
    assert server.received == [], "a retry waits its turn"
    QueuedMail.objects.update(due_at=timezone.now())
    deliver_mail()
    [message] = server.received
    assert (message["To"], message["Subject"]) == ("a@example.org", "Zoë's Bcc: b@example.org")
    assert message.get_content().strip() == "Grüße"
    assert not QueuedMail.objects.exists()


def test_a_refused_address_holds_up_no_other_and_is_not_logged(server, caplog):
    server.start()
    queue_mails(
        (to, "Subject", "Body") for to in ("unknown@example.org", "not an @ddress, at all", "a@example.org")
    )
    deliver_mail()
    assert [message["To"] for message in server.received] == ["a@example.org"]
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("screening")]
    assert len(ours) == 2 and "@" not in "".join(ours)


def test_an_expired_message_is_emptied_unsent(server):
    server.start()
    queue_mail("a@example.org", "Subject", "Body")
    QueuedMail.objects.update(expires_at=timezone.now())
    deliver_mail()
    assert server.received == [] and QueuedMail.objects.values_list("body", "fault").get() == ("", "expired")


def test_a_message_goes_with_its_transaction(server, db):
    with transaction.atomic():
        queue_mail("a@example.org", "Subject", "Body")
        transaction.set_rollback(True)
    assert not QueuedMail.objects.exists()


def test_workers_at_once_send_each_message_once(server, transactional_db):
    server.start()
    addresses = [f"{n:02}@example.org" for n in range(30)]
    queue_mails((to, "Subject", "Body") for to in addresses)
    at_once(*[deliver_mail.run] * 3)
    assert sorted(message["To"] for message in server.received) == addresses


def test_a_waiting_link_outlives_a_restore_under_another_secret_key(server, settings):
    queue_mails([("ada@example.org", "Welcome", "a link")], is_secret=True)
    old, settings.SECRET_KEY = settings.SECRET_KEY, "another key " * 5
    adopt_secret_key([old])
    server.start()
    deliver_mail()
    assert [each.get_content().strip() for each in server.received] == ["a link"]
