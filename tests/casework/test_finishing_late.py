"""Someone is part-way through a form when its request ends, or has more forms to go on to."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from screening.casework import bulk, cases
from screening.casework.queue import cases_in_queue
from screening.casework.second_look import asking
from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.casework.second_look.invitations import answerable
from screening.casework.tasks import delete_stranded_drafts
from screening.consent.recording import record_consent
from screening.models.accounts import User
from screening.models.cases import Case
from screening.models.full_form import FormDraft
from screening.models.schools import Student
from screening.models.second_look import ParentLink, RaterInvitation, Reply
from tests.support.full_forms import POSTED

SHORT = dict.fromkeys(("learning", "friendships", "daily_life", "six_months", "known_six_weeks"), "yes")


def close(world):
    cases.decide(world.counsellor, Case.objects.get(), "closed")


def a_week_passes():
    then = timezone.now() - TIME_TO_FINISH - timedelta(minutes=1)
    RaterInvitation.objects.exclude(revoked_at=None).update(revoked_at=then)
    Case.objects.exclude(closed_at=None).update(closed_at=then)
    delete_stranded_drafts()


ENDINGS = {
    "closed": close,
    "closed in bulk": lambda world: bulk.decide(
        world.counsellor, dict(Case.objects.values_list("pk", "version")), "closed"
    ),
    "expired": lambda world: ParentLink.objects.update(expires_at=timezone.now()),
    "revoked": lambda world: asking.revoke(world.counsellor, RaterInvitation.objects.get()),
    "closed a week ago": lambda world: (close(world), a_week_passes()),
    "closed, and its maker left": lambda world: (
        close(world),
        User.objects.filter(pk=world.counsellor.pk).update(is_active=False),
    ),
    "no consent": lambda world: record_consent(world.admin, [world.student.pk], False, False),
    "closed, with no consent": lambda world: (close(world), ENDINGS["no consent"](world)),
    "left": lambda world: Student.objects.update(is_active=False),
    "erased": lambda world: world.student.delete(),
}
CLOSINGS = ["closed", "closed in bulk"]
NEVER = ["closed a week ago", "no consent", "closed, with no consent", "left", "erased"]


def proofs(page):
    return {"opened": re.findall(r'name="opened" value="(\w+)"', page.text)}


@pytest.fixture
def begin(world, signed_in):
    """Gives the rater's browser, the form's address, and all that its Send would post."""

    def opening(who):
        case = world.flag()
        if who == "parent":
            token = asking.make_parent_link(world.counsellor, case)[1]
            client, address = Client(), reverse("second_look:parent", args=[token])
        else:
            asked = asking.ask_teacher(world.counsellor, case, "second_teacher", world.teacher)
            client, address = signed_in(world.teacher), reverse("second_look:teacher", args=[asked.pk])
        return client, address, POSTED | proofs(client.get(address))

    return opening


@pytest.mark.parametrize(
    ("who", "ending"),
    [
        *(("parent", each) for each in (*CLOSINGS, "expired")),
        *(("teacher", e) for e in (*CLOSINGS, "revoked")),
    ],
)
def test_an_open_page_is_still_sent_and_the_counsellor_sees_it(world, begin, who, ending):
    client, address, entered = begin(who)
    ENDINGS[ending](world)
    assert client.post(address, POSTED).status_code == client.get(address).status_code == 410
    for _ in "12":
        assert "Thank you" in client.post(address, entered, follow=True).text
    (case,) = cases_in_queue(world.counsellor, updated=True)
    assert Reply.objects.get(invitation__case=case, invitation__revoked_at=None).full_form.counts.total == 3
    assert case.events.latest("pk").summary.endswith("answered. They had begun before the request ended")
    assert case.events.filter(what="reopened_for_answers").count() == (ending in CLOSINGS)


@pytest.mark.parametrize(
    ("who", "ending"),
    [
        *(("parent", each) for each in (*NEVER, "revoked", "closed, and its maker left")),
        *(("teacher", each) for each in NEVER),
    ],
)
def test_some_endings_allow_no_time(world, begin, who, ending):
    client, address, entered = begin(who)
    client.post(address, {"save": "", "listen": 3})
    ENDINGS[ending](world)
    page = client.post(address, entered)
    assert page.status_code in (404, 410) and not Reply.objects.exists()
    assert "was not saved" in page.text or (who, ending) == ("teacher", "erased")
    assert world.student.given_name not in page.text


@pytest.mark.parametrize("who", ["parent", "teacher"])
def test_a_draft_opens_for_a_week_and_is_then_deleted(world, begin, who):
    client, address, _ = begin(who)
    client.post(address, {"save": "", "comment": "Half a thought"})
    close(world)
    delete_stranded_drafts()
    assert "Half a thought" in client.get(address).text
    a_week_passes()
    assert client.get(address).status_code == 410 and not FormDraft.objects.exists()


@pytest.mark.parametrize("who", ["parent", "teacher"])
@pytest.mark.parametrize("ending", ["closed", "closed a week ago"])
def test_reopening_soon_brings_back_the_request_and_its_draft(world, begin, who, ending):
    client, address, _ = begin(who)
    client.post(address, {"save": "", "comment": "Half a thought"})
    ENDINGS[ending](world)
    cases.reopen(world.counsellor, Case.objects.get())
    assert answerable().exists() == ("Half a thought" in client.get(address).text) == (ending == "closed")


def test_late_answers_join_a_newer_case(world, begin):
    client, address, entered = begin("parent")
    close(world)
    newer = cases.raise_concern(world.counsellor, world.student, "Worried")
    client.post(address, entered)
    assert Reply.objects.get().invitation.case == newer and list(cases_in_queue(world.counsellor)) == [newer]


def test_not_knowing_the_student_reopens_nothing(world, begin):
    client, address, entered = begin("teacher")
    close(world)
    client.post(address, {"opened": entered["opened"], "not_known": ""})
    assert Reply.objects.get().not_known and not Case.objects.get().is_open


def test_a_bulk_ask_is_one_page_and_its_finished_students_are_sent_after_a_closing(world, signed_in):
    flagged = [world.flag(world.add_student(name, "Abara")) for name in ("Ada", "Bo", "Cy")]
    counsellor, teacher = signed_in(world.counsellor), signed_in(world.teacher)
    ticks = {"cases": [f"{case.pk}:{case.version}" for case in flagged]}
    form = counsellor.post(reverse("casework:bulk_ask"), ticks, follow=True).context["form"]
    defaults = {each.name: each.value() for each in form}
    counsellor.post(reverse("casework:bulk_ask"), ticks | defaults | {"confirmed": ""})
    assert "Answer about 3 students" in teacher.get(reverse("home"), follow=True).text
    page = teacher.get(address := reverse("second_look:all_questions"))
    done, half, _ = (asked for asked, *_ in page.context["short"])
    bulk.decide(world.counsellor, dict(Case.objects.values_list("pk", "version")), "closed")
    entered = {f"s{done.pk}-{name}": said for name, said in SHORT.items()} | {f"s{half.pk}-learning": "no"}
    page = teacher.post(address, entered | proofs(page), follow=True)
    assert (list(page.context["sent"]), page.context["too_late"]) == ([done], 1)
    assert list(cases_in_queue(world.counsellor)) == [done.case]


def test_a_teacher_is_led_through_their_forms_and_then_to_the_short_questions(world, signed_in):
    def asked(name, kind="second_teacher"):
        case = world.flag(world.add_student(name, "Abara"))
        invitation = asking.ask_teacher(world.counsellor, case, kind, world.teacher)
        return reverse("second_look:teacher", args=[invitation.pk])

    cy, ada, bo, _ = asked("Cy"), asked("Ada"), asked("Bo"), asked("Di", "impact")
    client = signed_in(world.teacher)
    page = client.post(bo, POSTED, follow=True)
    assert page.redirect_chain == [(cy, 302)] and "You have 2 forms left" in page.text
    assert client.post(cy, POSTED).url == ada
    assert client.post(ada, POSTED).url == reverse("second_look:all_questions")
