"""No link is handed out until another device has opened the site's address."""

import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from screening.access import networks
from screening.access.networks import Network
from screening.access.reach import site_reach
from screening.accounts import links, notices
from screening.casework.second_look import asking
from screening.consent.letters import make_letters
from screening.mail.outbox import body_of
from screening.models.accounts import SignInLink, User
from screening.models.audit import LogEntry
from screening.models.backups import BackupPlan
from screening.models.consent import ConsentLetter
from screening.models.mail import QueuedMail
from screening.models.schools import School
from screening.models.second_look import RaterInvitation
from screening.refusal import Refused
from screening.staff import invitations
from screening.web.setup.address import address_code
from screening.windows import reminders
from tests.support.backups import make_key

HOST = "oak.example.org"
ON_THE_INTERNET, AT_SCHOOL = "203.0.113.9", "192.168.77.201"


@pytest.fixture(autouse=True)
def unproved(settings, db):
    settings.REACH_IS_ASSUMED, settings.MAIL_CONFIGURED = False, True
    settings.SITE_URL, settings.ALLOWED_HOSTS = f"http://{HOST}", ["*"]


@pytest.fixture
def world(world):
    User.objects.update(invited_at=None)
    return world


def scan(ip):
    return Client(REMOTE_ADDR=ip).get(reverse("visit", args=[address_code()]))


def who_can_reach():
    reach = site_reach()
    return {"staff"} - {reach.staff_obstacle and "staff"} | {"families"} - {
        reach.family_obstacle and "families"
    }


@pytest.mark.parametrize(
    ("address", "visitor", "reaching"),
    [
        ("https://oak.example.org", ON_THE_INTERNET, {"staff", "families"}),
        ("https://oak.example.org", "2001:db8::9", {"staff", "families"}),
        ("http://198.51.100.4:8000", ON_THE_INTERNET, {"staff", "families"}),
        ("https://oak.example.org", AT_SCHOOL, {"staff"}),
        ("https://oak.example.org", f"::ffff:{AT_SCHOOL}", {"staff"}),
        ("https://oak.example.org", "fe80::9%eth0", {"staff"}),
        ("http://10.0.0.4:8000", ON_THE_INTERNET, {"staff"}),
        ("http://[fd00::4]:8000", AT_SCHOOL, {"staff"}),
        ("http://office:8000", ON_THE_INTERNET, {"staff"}),
        ("https://office.local", ON_THE_INTERNET, {"staff"}),
        *(
            ("https://oak.example.org", ip, set())
            for ip in ("127.0.0.2", "::1", "::ffff:127.0.0.1", "", "a.b")
        ),
        *(
            (f"http://{name}:8000", AT_SCHOOL, set())
            for name in ("127.0.0.1", "[::1]", "a.localhost", "0.0.0.0")
        ),
    ],
)
def test_what_a_scan_proves(settings, address, visitor, reaching):
    settings.SITE_URL = address
    assert who_can_reach() == set()
    assert ("It works on this device" in scan(visitor).text) is bool(reaching)
    assert who_can_reach() == reaching


def test_none_of_this_computers_own_addresses_counts():
    assert networks.own_ips()
    for ip in networks.own_ips():
        assert "This does not count" in scan(str(ip)).text
    assert networks.network_of_visitor(AT_SCHOOL) is Network.PRIVATE
    assert who_can_reach() == set()


def test_the_proof_and_the_code_lapse_when_the_address_changes(settings):
    old_code = reverse("visit", args=[address_code()])
    scan(ON_THE_INTERNET)
    scan(AT_SCHOOL)
    assert who_can_reach() == {"staff", "families"}
    settings.SITE_URL = f"https://{HOST}"
    assert Client(REMOTE_ADDR=ON_THE_INTERNET).get(old_code).status_code == 404
    assert who_can_reach() == set()
    scan(AT_SCHOOL)
    assert who_can_reach() == {"staff"}


@pytest.mark.parametrize(
    ("headers", "proves"),
    [
        ({"Host": HOST}, True),
        ({"Host": "10.0.0.4:8000", "Referer": f"http://{HOST}/accounts/login/"}, True),
        ({"Host": "10.0.0.4:8000", "Referer": f"http://{HOST}.example.net/"}, False),
        ({"Host": f"{HOST}:8000"}, False),
    ],
)
def test_a_signed_in_request_at_the_address_is_proof(world, signed_in, headers, proves):
    Client(REMOTE_ADDR=ON_THE_INTERNET, headers=headers).get(reverse("account_login"))
    signed_in(world.teacher, headers=headers).get("/")
    assert who_can_reach() == set()
    signed_in(world.teacher, REMOTE_ADDR=ON_THE_INTERNET, headers=headers).get("/")
    assert bool(who_can_reach()) is proves


def test_a_site_that_was_in_use_before_the_upgrade_goes_on_handing_out_links(world, settings):
    User.objects.update(invited_at=timezone.now())
    locked_out = Client(REMOTE_ADDR=AT_SCHOOL, headers={"Host": HOST})
    locked_out.post(reverse("forgotten_password"), {"email": world.teacher.email})
    assert f"http://{HOST}/accounts/link/" in body_of(QueuedMail.objects.get())
    assert who_can_reach() == {"staff", "families"}
    settings.SITE_URL = "http://moved.example.org"
    scan(AT_SCHOOL)
    assert who_can_reach() == {"staff"}


def test_an_admin_can_vouch_for_a_public_address_behind_a_router_that_hides_visitors(world, signed_in):
    def vouch(address=f"http://{HOST}"):
        return signed_in(world.admin).post(reverse("setup:vouch"), {"address": address}, follow=True).text

    assert "Nothing was changed" in vouch()
    scan(AT_SCHOOL)
    assert "Nothing was changed" in vouch("http://earlier.example.org")
    assert "Taken on trust" in vouch() and "Taken on trust" in vouch()
    assert who_can_reach() == {"staff", "families"}
    assert LogEntry.objects.filter(what="address_vouched").count() == 1


def test_home_waits_for_the_scan_and_then_says_what_the_address_lacks(world, signed_in, settings):
    make_key(world.admin)
    world.other_school.delete()
    admin = signed_in(world.admin)
    settings.SITE_URL, settings.MAIL_CONFIGURED = "http://127.0.0.1:8000", False
    home = admin.get("/").text
    assert "Teachers can start" not in home and "Give it an address" in home
    page = admin.get(reverse("setup:address")).text
    assert "server_files" in page and "<svg viewBox" not in page

    settings.SITE_URL = "http://10.0.0.4:8000"
    assert "Show the QR code" in admin.get("/").text
    link = re.search(r"http://10.0.0.4:8000(/check/\w+/)", admin.get(reverse("setup:address")).text)[1]
    Client(REMOTE_ADDR=AT_SCHOOL).get(link)
    home = admin.get("/").text
    assert "Teachers can start" in home and "plain HTTP" in home and "Families get no links" in home


def test_staff_get_no_link_and_each_page_says_why(world, signed_in):
    newcomer, admin = User.objects.create_user("new@example.org", "Nia New"), signed_in(world.admin)
    pages = [
        admin.get(reverse("staff:invite_all")),
        admin.get(reverse("staff:person", args=[newcomer.pk])),
        admin.get(world.window.get_absolute_url()),
        admin.post(reverse("windows:remind", args=[world.window.pk]), follow=True),
        signed_in(world.counsellor).get(reverse("casework:queue")),
    ]
    for how in ("email", "page", "file"):
        pages.append(admin.post(reverse("staff:invite_all"), {"how": how}))
        for person in (newcomer, world.teacher):
            pages.append(admin.post(reverse("staff:new_link", args=[person.pk]), {"how": how}, follow=True))
    assert all(f"No other device has opened http://{HOST} yet" in page.text for page in pages)
    forgotten = Client().post(reverse("forgotten_password"), {"email": world.teacher.email})
    assert "gives out no links until" in forgotten.text
    assert not SignInLink.objects.exists() and not QueuedMail.objects.exists()
    assert User.objects.get(pk=newcomer.pk).invited_at is None


def test_emails_wait_or_go_without_their_link(world):
    world.window.opens_on, world.window.closes_on = (timezone.localdate() + timedelta(n) for n in (-2, 1))
    world.window.reminds_before_closing = True
    world.window.save()
    asking.ask_for_full_forms(world.counsellor, world.flag(), [world.teacher])
    reminders.remind_before_closing()
    notices.tell_about_sign_in(world.admin, world.counsellor, "reset PERSON")
    assert "http" not in body_of(QueuedMail.objects.get())

    scan(AT_SCHOOL)
    asking.email_teachers(RaterInvitation.objects.all())
    reminders.remind_before_closing()
    assert [HOST in body_of(each) for each in QueuedMail.objects.filter(to=world.teacher.email)] == [True] * 2


def test_families_get_paper_until_the_site_is_opened_from_outside(world, signed_in):
    School.objects.update(asks_birth_date=False)
    case, admin, counsellor = world.flag(), signed_in(world.admin), signed_in(world.counsellor)
    ask, printing = (
        reverse("second_look:parent_link", args=[case.pk]),
        reverse("consent:letters", args=[world.school.pk]),
    )
    scan(AT_SCHOOL)
    for page in (
        counsellor.get(ask),
        counsellor.post(ask),
        admin.get(reverse("consent:school", args=[world.school.pk])),
    ):
        assert "No device outside" in page.text
    for make in (
        lambda: make_letters(None, [(world.student, None)]),
        lambda: asking.make_parent_link(world.counsellor, case),
    ):
        with pytest.raises(Refused, match="No device outside"):
            make()
    assert not ConsentLetter.objects.exists() and not RaterInvitation.objects.exists()
    letters = admin.post(printing, {"who": "everyone"}).text
    assert "send back the slip below" in letters and "Answer on your phone" not in letters

    scan(ON_THE_INTERNET)
    assert f"http://{HOST}/parent/" in counsellor.post(ask).text
    assert "Answer on your phone" in admin.post(printing, {"who": "no_reply"}).text


def test_links_that_are_opened_on_the_spot_need_no_proof(world):
    assert invitations.new_link(world.admin, world.admin)
    printed, warned = StringIO(), StringIO()
    call_command("reset_sign_in", world.admin.email, stdout=printed, stderr=warned)
    assert "/accounts/link/" in printed.getvalue() and "No other device" in warned.getvalue()
    User.objects.update(is_admin=False)
    assert links.first_admin_link()


@pytest.mark.parametrize(
    ("address", "visitor", "is_real"),
    [(HOST, ON_THE_INTERNET, True), (HOST, "127.0.0.1", False), ("test.example.org", AT_SCHOOL, False)],
)
def test_a_restored_copy_takes_over_when_the_old_address_leads_to_it(settings, address, visitor, is_real):
    scan(ON_THE_INTERNET)
    BackupPlan.objects.create(pk=1, restored_as_of=timezone.now())
    settings.SITE_URL = f"http://{address}"
    for _ in range(2):
        scan(visitor)
    assert BackupPlan.may_be_practice_copy() != is_real
