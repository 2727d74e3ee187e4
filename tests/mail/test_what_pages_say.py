"""A page says "sent" only once the mail server has taken the message."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.mail.outbox import body_of
from screening.mail.tasks import deliver_mail
from screening.models.accounts import User
from screening.models.backups import BackupPlan
from screening.models.mail import QueuedMail
from screening.staff import invitations, people
from screening.web.setup.steps import setup_steps
from screening.windows import reminders, scheduling

SENT, WAITING, REFUSED = ">Sent<", "Waiting for the mail server", "Refused by the mail server"


def states(page):
    return [each for each in (SENT, WAITING, REFUSED, "Not sent") if each in page.text]


def staff_are_invited():
    return next(step.done for step in setup_steps() if step.title == "Invite your staff")


def try_again():
    QueuedMail.objects.update(due_at=timezone.now())
    deliver_mail()


def not_yet_invited(person, email):
    person.set_unusable_password()
    person.email = email
    person.save()


def test_a_reminder_waits_while_the_server_is_down_or_refuses_the_sender(world, admin, server, settings):
    address = world.window.get_absolute_url()
    reminders.remind(world.admin, world.window)
    deliver_mail()
    assert states(admin.get(address)) == [WAITING]
    server.start()
    for sender, state in [("unknown@example.org", WAITING), ("office@example.org", SENT)]:
        settings.DEFAULT_FROM_EMAIL = sender
        try_again()
        assert states(admin.get(address)) == [state]
    assert len(server.received) == 1


def test_a_refused_reminder_can_go_again_on_the_day_that_the_address_is_corrected(world, admin, server):
    server.start()
    User.objects.filter(pk=world.teacher.pk).update(email="unknown@example.org")
    for state in (REFUSED, SENT):
        assert reminders.remind(world.admin, world.window) == 1
        deliver_mail()
        assert states(admin.get(world.window.get_absolute_url())) == [state]
        people.change(world.admin, world.teacher, "Teacher", "right@example.org", False, [])


def test_a_teacher_who_was_never_invited_is_not_counted_as_reminded(world, admin, server):
    not_yet_invited(world.staff("newcomer", teaches=world.school_class), "new@example.org")
    page = admin.get(world.window.get_absolute_url()).text
    assert "Email 1 teacher<" in page and "Not invited" in page


@pytest.mark.parametrize("end", [scheduling.close_now, scheduling.delete_window])
def test_no_reminder_goes_out_for_a_window_that_has_ended(world, server, end):
    assert reminders.remind(world.admin, world.window) == 1
    end(world.admin, world.window)
    assert not QueuedMail.objects.exists()


@pytest.mark.parametrize(("email", "state"), [("unknown@example.org", REFUSED), ("t@example.org", SENT)])
def test_an_invitation_counts_only_once_it_has_gone(world, admin, server, email, state):
    server.start()
    not_yet_invited(world.teacher, email)
    page = admin.post(reverse("staff:new_link", args=[world.teacher.pk]), {"how": "email"}, follow=True)
    assert states(page) == [WAITING] and not staff_are_invited()
    deliver_mail()
    assert states(admin.get(reverse("staff:person", args=[world.teacher.pk]))) == [state]
    assert ("Email not sent" in admin.get(reverse("staff:list")).text) is (state == REFUSED)
    assert staff_are_invited() is (state == SENT)


def test_a_reset_email_is_dropped_when_its_link_is_replaced_or_expires(world, admin, server):
    invitations.new_link(world.admin, world.teacher, by_email=True)
    link = invitations.new_link(world.admin, world.teacher, by_email=True)
    mail = QueuedMail.objects.get()
    assert link in body_of(mail) and link not in mail.body and (mail.expires_at - timezone.now()).days == 0
    QueuedMail.objects.update(expires_at=timezone.now())
    deliver_mail()
    assert states(admin.get(reverse("staff:person", args=[world.teacher.pk]))) == ["Not sent"]


def test_a_restored_copy_sends_nothing_until_it_takes_over(world, admin, server):
    server.start()
    reminders.remind(world.admin, world.window)
    BackupPlan.objects.create(pk=1, restored_as_of=timezone.now())
    deliver_mail()
    assert not server.received and "it sends no email" in admin.get(reverse("mail:home")).text
    # As if the old server had been waiting to try again.
    QueuedMail.objects.update(is_held=True, due_at=timezone.now() + timedelta(minutes=30))
    admin.post(reverse("backups:home"), {"take_over": ""})
    deliver_mail()
    assert len(server.received) == 1
