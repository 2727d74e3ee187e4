import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.audit import log
from screening.casework.second_look import asking
from screening.consent.recording import record_consent
from screening.mail.outbox import body_of
from screening.mail.tasks import deliver_mail
from screening.models.families import ParentAddress, ParentEmail
from screening.models.mail import QueuedMail
from screening.privacy.erasure import erase
from screening.privacy.merging import merge_students
from screening.privacy.record import as_json, whole_record
from screening.schools import students
from screening.schools.parent_addresses import add_address, set_storing, stop_using
from tests.support.imports import everything_stored

MOTHER = "mother@example.org"


class Office:
    def __init__(self, world, client):
        self.client, self.page = client, reverse("families:emails", args=[world.school.pk])

    def send(self, kind, query=""):
        return self.client.post(self.page + query, {"send": kind}, follow=True).text

    def counts(self):
        """Waiting, sent, refused and not sent, in the latest sending."""
        return re.findall(r'<td class="number">(\d+)', self.client.get(self.page).text)[:4]


@pytest.fixture
def office(world, signed_in, server):
    """Zuri and Milo have one mother, and Ines an address that does not exist."""
    set_storing(world.admin, world.school, True)
    for student, address in zip(world.students, (MOTHER, MOTHER, "unknown@example.org"), strict=True):
        add_address(world.admin, student, address)
    return Office(world, signed_in(world.admin))


def path_in(text):
    return re.search(r"https?://[^/]+(/\S+)", text)[1]


def email_second_look(world, signed_in, case):
    address = reverse("second_look:parent_link", args=[case.pk])
    entered = {"address": MOTHER, "parent_label": "Mother"}
    return signed_in(world.counsellor).post(address, entered, follow=True).text


def test_each_child_gets_one_link_and_the_page_says_what_became_of_it(world, office, server, client):
    office.client.post(reverse("families:language", args=[world.student.pk]), {"language": "es"})
    assert "3 emails are queued" in office.send("consent") and "Nothing was queued" in office.send("consent")
    assert office.counts() == ["3", "0", "0", "0"]
    assert ParentEmail.objects.get(student=world.student).language == "es"
    while_queued = everything_stored()
    server.start()
    deliver_mail()
    assert office.counts() == ["0", "2", "1", "0"]
    assert "Addresses to check (1)" in office.client.get(office.page).text
    for message, name in zip(server.received, ("Zuri", "Milo"), strict=True):
        path = path_in(message.get_content())
        assert name in client.get(path).text and path.split("/")[-2] not in while_queued
        words = f"{message['Subject']} {message.get_content()}"
        assert not re.search("Zuri|Milo|Abara|ADHD|attention|screen|health|checklist", words, re.I)
    assert [each["Subject"].startswith("A message") for each in server.received] == [False, True]
    assert "1 email is queued" in office.send("consent")


def test_a_reminder_goes_to_those_with_no_answer_and_not_twice_in_a_day(world, office):
    office.send("consent")
    assert "Nothing was queued" in office.send("reminder")
    ParentEmail.objects.update(queued_at=timezone.now() - timedelta(2))
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    students.leave(world.admin, world.students[2])
    assert "Nothing was queued" in office.send("reminder", f"?class={world.other_class.pk}")
    office.send("reminder")
    assert ParentEmail.objects.get(kind="reminder").student == world.students[1]


def test_without_a_mail_server_nothing_is_said_to_be_queued(office, settings):
    settings.MAIL_CONFIGURED = False
    assert "queued." not in office.send("consent") and not ParentEmail.objects.exists()


def test_a_second_look_link_is_sent_once_and_no_admin_can_tell(world, office, signed_in, client):
    case = world.flag()
    assert "Waiting for the mail server" in email_second_look(world, signed_in, case)
    assert "revoke it first" in email_second_look(world, signed_in, case)
    path = path_in(body_of(QueuedMail.objects.get()))
    assert "Zuri" in client.get(path).text and path.split("/")[-2] not in everything_stored()
    assert office.counts() == []
    assert "Waiting" not in office.client.get(reverse("schools:student", args=[world.student.pk])).text
    asking.revoke(world.counsellor, case.invitations.get())
    assert not QueuedMail.objects.exists() and ParentEmail.objects.get().delivery == "dropped"


def test_the_links_of_an_address_end_when_it_is_stopped(world, office, signed_in, client):
    office.send("consent")
    email_second_look(world, signed_in, world.flag())
    paths = [path_in(body_of(each.mail)) for each in world.student.parent_emails.all()]
    stop_using(world.admin, world.student.parent_addresses.get())
    assert len(paths) == 2 and all("Zuri" not in client.get(path).text for path in paths)
    assert QueuedMail.objects.count() == 2


@pytest.mark.parametrize("how", ["turned off", "erased", "moved"])
def test_an_address_goes_with_its_queued_mail(world, office, how):
    office.send("consent")
    ines = world.students[2]
    if how == "erased":
        erase(world.admin, ines)
    elif how == "moved":
        students.transfer(world.admin, ines, world.other_school)
    else:
        address = reverse("families:turn_off", args=[world.school.pk])
        assert "deletes 3 addresses" in office.client.get(address).text
        office.client.post(address)
    assert "unknown@" not in everything_stored()
    assert QueuedMail.objects.count() == ParentAddress.objects.count() == (0 if how == "turned off" else 2)


def test_a_merge_keeps_every_address_and_a_stopped_one_stays_stopped(world, office):
    zuri, milo, _ = world.students
    add_address(world.admin, milo, "father@example.org")
    office.send("consent")
    stop_using(world.admin, milo.parent_addresses.get(address=MOTHER))
    merge_students(world.admin, zuri.pk, milo.pk)
    record = as_json(whole_record(world.counsellor, zuri, log.Action.VIEWED))["record"]
    assert [(each["address"], each["state"]) for each in record["parentaddress"]] == [
        (MOTHER, "stopped"),
        ("father@example.org", "typed"),
    ]
    assert len(record["parentemail"]) == 3 and not QueuedMail.objects.filter(to=MOTHER).exists()


def test_mail_that_a_new_secret_key_cannot_open_is_not_sent(office, server, settings):
    office.send("consent")
    settings.SECRET_KEY = "another" * 8
    server.start()
    deliver_mail()
    assert server.received == [] and {each.delivery for each in ParentEmail.objects.all()} == {"dropped"}
