"""Asking teachers and parents, and who reports what."""

import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from rules.items import KEYS, pattern_of
from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.casework.tasks import send_casework_mail
from screening.models.cases import Case
from screening.models.checklists import Checklist
from screening.models.full_form import FullForm
from screening.models.mail import QueuedMail
from screening.models.schools import School, Student
from screening.models.second_look import ParentLink, RaterInvitation, Reply
from screening.refusal import Refused
from screening.training.tally import tally_rows
from screening.web.casework.second_look.inbox import teacher_inbox
from tests.support.full_forms import POSTED
from tests.support.world import FLAGGED

IMPACT = {"learning": "yes", "friendships": "no", "daily_life": "unsure", "six_months": "yes"}
FULL = {**dict.fromkeys(KEYS, "no"), "talks": "yes", **IMPACT, "known_six_weeks": "yes"}


@pytest.fixture
def case(world):
    return world.flag()


@pytest.fixture
def link(world, case):
    return reverse("second_look:parent", args=[asking.make_parent_link(world.counsellor, case, "Aunt")[1]])


def test_opening_a_link_uses_nothing_up_and_answering_does(link, world):
    parent = Client(enforce_csrf_checks=True)
    assert [parent.head(link).status_code, parent.get(link).status_code, parent.get(link).status_code] == [
        200
    ] * 3
    assert [parent.post(link, POSTED).url for _ in "12"] == [reverse("second_look:thanks")] * 2
    assert parent.get(link).status_code == parent.post(link, {**POSTED, "talks": 2}).status_code == 410
    assert FullForm.objects.get().counts == (0, 1, 3)
    assert world.student.cases.get().has_news
    assert tally_rows() == [(pattern_of(FLAGGED), "review", None, 1)]


def test_the_token_is_shown_once_and_stored_nowhere(world, case, signed_in, settings):
    settings.MAIL_CONFIGURED = True
    client = signed_in(world.counsellor)
    response = client.post(reverse("second_look:parent_link", args=[case.pk]))
    assert response.status_code == 201
    token = re.search(r"/parent/([\w-]{32})/", response.text)[1]
    stored = serializers.serialize(
        "json",
        [*ParentLink.objects.all(), *case.invitations.all(), *case.events.all(), *QueuedMail.objects.all()],
    )
    assert token not in stored + str(client.cookies) + str(client.session.items())
    assert token not in client.get(f"/cases/{case.pk}/").text
    assert Client().get(f"/parent/{ParentLink.objects.get().token_hash}/").status_code == 410


def test_the_parents_page_gives_a_first_name_and_the_school_alone(link, world):
    page = Client().get(link).text
    assert "Zuri" in page and "Oak Primary" in page
    for secret in ("Abara", "3A", "Aunt", "ADHD", "flag", "Review", "checked", world.student.roster_id):
        assert secret not in page


def test_an_unanswered_item_of_the_13_is_not_no(link):
    RaterInvitation.objects.update(asks_full_form=False)
    response = Client().post(link, {name: value for name, value in FULL.items() if name != "listen"})
    assert list(response.context["form"].errors) == ["listen"]
    assert response.text.count(" checked") == len(KEYS) - 1 + len(IMPACT)
    assert not Checklist.objects.filter(source="parent").exists()


ENDINGS = {
    "expired": lambda world: ParentLink.objects.update(expires_at=timezone.now()),
    "revoked": lambda world: asking.revoke(world.counsellor, RaterInvitation.objects.get()),
    "closed": lambda world: cases.decide(world.counsellor, world.student.cases.get(), "closed"),
    "consent withdrawn": lambda world: Student.objects.update(screening_consent=False),
    "left": lambda world: Student.objects.update(is_active=False),
    "moved school": lambda world: Student.objects.update(school=world.other_school),
    "erased": lambda world: world.student.delete(),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_link_that_has_ended_looks_like_one_that_never_was(link, world, ending):
    ENDINGS[ending](world)
    for send in (Client().get, lambda address: Client().post(address, POSTED)):
        response = send(link)
        assert (response.status_code, response.text) == (410, send("/parent/unknown/").text)
    assert not Reply.objects.exists()


@pytest.mark.parametrize("why", ["revoked first", "a week on"])
def test_reopening_a_case_does_not_revive_old_or_revoked_links(link, world, case, why):
    if why == "revoked first":
        ENDINGS["revoked"](world)
    cases.decide(world.counsellor, case, "closed")
    if why == "a week on":
        then = timezone.now() - TIME_TO_FINISH
        Case.objects.update(closed_at=then)
        RaterInvitation.objects.update(revoked_at=then)
    cases.reopen(world.counsellor, case)
    assert Client().get(link).status_code == 410


def test_links_are_limited_and_need_consent(world, case):
    for _ in range(asking.MOST_LIVE_LINKS):
        asking.make_parent_link(world.counsellor, case)
    with pytest.raises(Refused, match="Revoke one"):
        asking.make_parent_link(world.counsellor, case)
    Student.objects.update(screening_consent=False)
    with pytest.raises(Refused, match="consent"):
        asking.ask_teacher(world.counsellor, case, "impact", world.teacher)


@pytest.mark.parametrize("ending", sorted(set(ENDINGS) - {"expired"}))
def test_a_teachers_request_ends_in_the_same_ways(world, case, signed_in, ending):
    asked = asking.ask_teacher(world.counsellor, case, "second_teacher", world.other_teacher)
    assert teacher_inbox(world.other_teacher).invitations == [asked]
    ENDINGS[ending](world)
    assert teacher_inbox(world.other_teacher).invitations == []
    response = signed_in(world.other_teacher).post(reverse("second_look:teacher", args=[asked.pk]), POSTED)
    assert response.status_code in (404, 410) and "Zuri" not in response.text
    assert not Reply.objects.exists()


@pytest.mark.parametrize("kind", ["impact", "second_teacher", "re_rating"])
def test_a_request_reads_the_same_whether_or_not_the_student_was_flagged(world, case, signed_in, kind):
    School.objects.update(teachers_see_results=False)
    twin = world.add_student("Zuri", "Abara")
    client, pages = signed_in(world.other_teacher), []
    for each in (case, cases.raise_concern(world.counsellor, twin, "Private worry")):
        asked = asking.ask_teacher(world.counsellor, each, kind, world.other_teacher)
        address = reverse("second_look:teacher", args=[asked.pk])
        shown = (
            client.get(address).text
            + client.post(address, FULL if kind == "impact" else POSTED, follow=True).text
        )
        pages.append(re.sub(r'name="(csrfmiddlewaretoken|opened)" value="\w+"', "", shown))
    assert pages[0] == pages[1]
    assert Reply.objects.count() == 2


def test_asking_starts_gathering_and_emails_once_without_a_name(world, case, signed_in, settings):
    settings.MAIL_CONFIGURED = True
    for _ in "12":
        signed_in(world.counsellor).post(
            reverse("second_look:impact", args=[case.pk]), {"teacher": world.teacher.pk}
        )
    assert RaterInvitation.objects.get().case.state == "gathering"
    mail = QueuedMail.objects.get()
    assert mail.to == world.teacher.email and "Zuri" not in mail.body + mail.subject


def test_only_a_teacher_at_the_school_is_asked(world, case):
    with pytest.raises(Refused, match="does not teach"):
        asking.ask_teacher(world.counsellor, case, "second_teacher", world.admin)


def test_a_teacher_may_not_know_the_student(world, case, signed_in):
    asked = asking.ask_teacher(world.counsellor, case, "second_teacher", world.other_teacher)
    signed_in(world.other_teacher).post(reverse("second_look:teacher", args=[asked.pk]), {"not_known": ""})
    assert "does not know the student" in case.events.latest("pk").summary
    assert len(SecondLook(CaseFile(case)).raters) == 1


def test_a_re_rating_reaches_the_teacher_on_its_date(world, case, settings):
    settings.MAIL_CONFIGURED, today = True, timezone.localdate()
    cases.decide(world.counsellor, case, "monitoring")
    for weeks in (8, 10):
        booked = asking.ask_teacher(
            world.counsellor, case, "re_rating", world.teacher, today + timedelta(weeks=weeks)
        )
    assert case.due_on == today + timedelta(weeks=11)
    send_casework_mail()
    assert not teacher_inbox(world.teacher).invitations and not QueuedMail.objects.exists()
    RaterInvitation.objects.update(opens_on=today)
    send_casework_mail()
    send_casework_mail()
    assert teacher_inbox(world.teacher).invitations == [booked]
    assert QueuedMail.objects.filter(to=world.teacher.email).count() == 1


YES, NO, UNSURE = (Impact(*[reply] * 4) for reply in ("yes", "no", "unsure"))
MANY, FEW = 0b1111, 0b111
N, U = "Not reported", "Not known yet"
TEACHER, PARENT, BOTH = (f"Reported by {who}" for who in ("1 teacher", "1 parent", "1 teacher and 1 parent"))


@pytest.mark.parametrize(
    ("replies", "statuses"),
    [
        ([], [U, U, U]),
        ([("impact", UNSURE, None)], [U, U, U]),
        ([("impact", NO, None)], [U, N, N]),
        ([("impact", NO, None), ("impact", YES, None)], [U, TEACHER, TEACHER]),
        ([("second_teacher", YES, MANY)], [U, TEACHER, TEACHER]),
        ([("parent", YES, MANY)], [BOTH, PARENT, PARENT]),
        ([("impact", YES, None), ("parent", NO, FEW)], [N, TEACHER, TEACHER]),
        (
            [("second_teacher", UNSURE, FEW), ("parent", UNSURE, MANY)],
            ["Reported by 1 of 2 teachers and 1 parent", U, U],
        ),
        ([("parent", YES, MANY), ("re_rating", NO, 0)], [BOTH, PARENT, PARENT]),
    ],
)
def test_two_settings_six_months_and_impairment(world, case, replies, statuses):
    for kind, impact, pattern in replies:
        if kind == "parent":
            asked, _ = asking.make_parent_link(world.counsellor, case)
        else:
            teacher = world.other_teacher if kind == "second_teacher" else world.teacher
            asked = asking.ask_teacher(world.counsellor, case, kind, teacher)
        answer(asked, impact, pattern)
    assert [finding.status for finding in SecondLook(CaseFile(case)).findings] == [
        *statuses,
        "Still under 12",
    ]


def test_other_explanations_are_saved_and_guarded_against_a_stale_page(world, case, signed_in):
    client, address = signed_in(world.counsellor), reverse("second_look:explanations", args=[case.pk])
    client.post(address, {"sleep": "possible", "vision": "unlikely", "hearing": "", "version": 0})
    assert "changed after you opened it" in client.post(address, {"anxiety": "possible", "version": 0}).text
    case.refresh_from_db()
    assert case.explanations == {"sleep": "possible", "vision": "unlikely"}
