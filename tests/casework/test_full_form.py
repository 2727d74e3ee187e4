"""The full form, its drafts, several raters, and scores from outside."""

import json
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from screening.audit import log
from screening.casework import cases
from screening.casework.case_file import CaseFile
from screening.casework.second_look import asking, drafts, set_aside
from screening.casework.second_look.answering import Impact, answer
from screening.casework.second_look.comparison import SecondLook
from screening.casework.second_look.finishing import TIME_TO_FINISH
from screening.casework.second_look.outside_scores import add_score
from screening.casework.tasks import delete_stranded_drafts
from screening.consent.recording import record_consent
from screening.consent.replies import enter_slip, undo_slip
from screening.models.checklists import Checklist
from screening.models.full_form import FormDraft, FullForm, OutsideScore
from screening.models.schools import SchoolClass, Student
from screening.models.second_look import ParentLink, RaterInvitation, Reply
from screening.privacy.merging import merge_students
from screening.privacy.record import as_json, whole_record
from tests.casework.test_second_look import FULL
from tests.support.api import Api
from tests.support.full_forms import POSTED, answer_in_full, full_form
from tests.support.letters import letter_for, reply

BEGUN = {"save": "", "listen": 3, "concerns": ["mood", "maths"], "comment": "Not ready to say this"}


def look(case):
    return SecondLook(CaseFile(case))


def record(world, student):
    return json.dumps(as_json(whole_record(world.counsellor, student, log.Action.VIEWED)), default=str)


def aged(world, years):
    Student.objects.update(birth_date=world.school.today() - timedelta(days=365.25 * years + 30))


@pytest.fixture
def case(world):
    return world.flag()


@pytest.fixture
def link(world, case):
    return reverse("second_look:parent", args=[asking.make_parent_link(world.counsellor, case)[1]])


@pytest.fixture
def parent(link):
    browser = Client(enforce_csrf_checks=True)
    browser.get(link)
    return browser


def test_an_unanswered_item_is_never_0_and_the_rest_is_kept(parent, link):
    response = parent.post(link, {name: value for name, value in POSTED.items() if name != "turn"})
    assert list(response.context["form"].errors) == ["turn"] and not Reply.objects.exists()
    kept = parent.get(link).context["form"]
    assert (kept["talks"].value(), kept["turn"].value()) == ("3", None)


def test_a_draft_opens_only_for_its_writer(world, case, parent, link, signed_in):
    assert parent.post(link, BEGUN).url == link
    assert parent.get(link).context["form"]["concerns"].value() == ["mood", "maths"]
    second_holder = Client()
    assert " checked" not in second_holder.get(link).text
    second_holder.post(link, {"save": "", "listen": 0})
    second_holder.post(link, {"discard": ""})
    assert BEGUN["comment"] in parent.get(link).text and FormDraft.objects.count() == 1
    seen = signed_in(world.counsellor).get(f"/cases/{case.pk}/").text + record(world, world.student)
    assert BEGUN["comment"] not in seen and not look(case).respondents


def test_a_script_saves_only_what_changed(parent, link):
    parent.post(link, BEGUN)
    assert (
        parent.post(link, {"save": "", "turn": 1}, headers={"Accept": "application/json"}).status_code == 204
    )
    form = parent.get(link).context["form"]
    assert [form[name].value() for name in ("listen", "turn", "concerns")] == ["3", "1", ["mood", "maths"]]


def test_a_draft_that_cannot_be_kept_says_so_and_stays_on_the_page(link, parent, monkeypatch):
    without_cookies = Client().post(link, BEGUN).text
    monkeypatch.setattr(drafts, "MOST_BROWSERS", 0)
    for page in (without_cookies, parent.post(link, BEGUN).text):
        assert "were not saved" in page and BEGUN["comment"] in page
    assert not FormDraft.objects.exists()


ENDINGS = {
    "revoked": lambda world: asking.revoke(world.counsellor, RaterInvitation.objects.get()),
    "no consent": lambda world: record_consent(world.admin, [world.student.pk], False, False),
    "no online": lambda world: reply(letter_for(world), "no"),
    "no on a slip, and expired": lambda world: (
        enter_slip(world.admin, world.student.pk, "no"),
        ENDINGS["expired"](world),
    ),
    "merged with a no": lambda world: merge_students(
        world.admin, world.add_student(screening_consent=False).pk, world.student.pk
    ),
    "erased": lambda world: world.student.delete(),
    "expired": lambda world: (
        ParentLink.objects.update(expires_at=timezone.now() - TIME_TO_FINISH),
        delete_stranded_drafts(),
    ),
}


def test_asking_a_parent_says_why_there_is_no_email(world, case, signed_in):
    ask = reverse("second_look:parent_link", args=[case.pk])
    assert "It cannot be emailed" in signed_in(world.counsellor).get(ask).text


def test_a_slip_that_is_undone_loses_no_draft(world, parent, link):
    parent.post(link, BEGUN)
    slip = enter_slip(world.admin, world.student.pk, "no")
    delete_stranded_drafts()
    closed = parent.get(link)
    assert closed.status_code == 410 and BEGUN["comment"] not in closed.text
    undo_slip(world.admin, slip)
    assert BEGUN["comment"] in parent.get(link).text


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_draft_goes_with_its_request(world, parent, link, ending):
    parent.post(link, BEGUN)
    delete_stranded_drafts()
    assert FormDraft.objects.exists()
    ENDINGS[ending](world)
    assert parent.post(link, BEGUN).status_code == 410 and not FormDraft.objects.exists()


def test_a_teachers_draft_follows_them_to_another_device(world, case, signed_in):
    asked = asking.ask_teacher(world.counsellor, case, "second_teacher", world.teacher)
    address = reverse("second_look:teacher", args=[asked.pk])
    signed_in(world.teacher).post(address, BEGUN)
    assert BEGUN["comment"] in signed_in(world.teacher).get(address).text


def test_a_request_for_the_13_items_still_takes_them_and_they_show_beside_a_full_form(
    world, case, link, signed_in
):
    RaterInvitation.objects.update(asks_full_form=False)
    assert Client().post(link, FULL).url == reverse("second_look:thanks")
    answer_in_full(world, case, world.teacher)
    assert [each["role"] for each in look(case).checklist_table["raters"]] == ["3A", "At home"]
    page = signed_in(world.counsellor).get(f"/cases/{case.pk}/").text
    assert "Items ticked, of 13" in page and "6 of 9" in page
    assert "has ADHD" not in page and "criteria" not in page


@pytest.mark.parametrize(
    ("age", "example", "stands_out"),
    [(12, "go in a game", False), (13, "any queue", False), (17, "any queue", True)],
)
def test_examples_and_the_figure_to_look_for_follow_age(world, case, link, age, example, stands_out):
    aged(world, age)
    assert example in Client().get(link).text
    answer_in_full(world, case, symptoms=5)
    assert look(case).form_table["counts"][0] == ("Inattention", [("5 of 9", stands_out)])


def test_all_teachers_are_asked_once_and_counted_once(world, case, signed_in):
    for name in ("Maths", "Art"):
        subject = SchoolClass.objects.create(school=world.school, name=name)
        subject.enrolments.create(student=world.student)
        world.staff(name.lower(), teaches=subject)
    client, address = signed_in(world.counsellor), reverse("second_look:all_teachers", args=[case.pk])
    ticked = client.get(address).context["form"]["teachers"].value()
    for _ in "12":
        client.post(address, {"teachers": ticked})
    assert client.get(address).context["form"]["teachers"].value() == []
    SchoolClass.objects.update(name="Renamed")
    for asked in case.invitations.all():
        answer(asked, Impact(), full_form(0 if asked.subject == "Art" else 6))
    assert sorted(each["role"] for each in look(case).form_table["raters"]) == ["3A", "Art", "Maths"]
    assert look(case).findings[0].because.startswith("At school: 2 of 3 teachers.")
    answer_in_full(world, case)
    assert look(case).findings[0].status == "Reported by 2 of 3 teachers and 1 parent"
    set_aside.set_aside(world.counsellor, case, next(r for r in look(case).respondents if r.role == "Art"))
    assert look(case).findings[0].status == "Reported by 2 of 2 teachers and 1 parent"


def test_a_re_rating_repeats_what_that_teacher_answered(world, case):
    def booked_in_full():
        return case.invitations.filter(kind="re_rating").latest("pk").asks_full_form

    later = world.school.today() + timedelta(weeks=6)
    asking.ask_teacher(world.counsellor, case, "re_rating", world.teacher, later)
    assert not booked_in_full()
    answer_in_full(world, case, world.teacher)
    assert booked_in_full()
    set_aside.set_aside(world.counsellor, case, look(case).respondents[0])
    assert not booked_in_full()


def test_only_another_days_rating_shows_a_change(world, case):
    first = answer_in_full(world, case, world.teacher, symptoms=9)
    answer(asking.ask_teacher(world.counsellor, case, "re_rating", world.teacher), Impact(), full_form(2))
    assert "Change in total" not in dict(look(case).form_table["counts"])
    Reply.objects.filter(full_form=first).update(answered_at=timezone.now() - timedelta(weeks=6))
    assert dict(look(case).form_table["counts"])["Change in total"][1].text == "Down 7"
    assert Checklist.objects.count() == 1


def test_a_merge_keeps_forms_and_scores_and_the_whole_record_has_them(world, case):
    answer_in_full(world, case, strengths="Draws well")
    add_score(world.counsellor, world.student, "scale", "SDQ", "8 of 10", world.school.today())
    kept = world.add_student()
    cases.decide(world.counsellor, lead := world.flag(kept), "monitoring")
    merge_students(world.admin, kept.pk, world.student.pk)
    assert look(lead).raters[-1].form == FullForm.objects.get()
    assert "Draws well" in record(world, kept) and "8 of 10" in record(world, kept)


@pytest.mark.parametrize("begun", [(0,), (1,), (0, 1), (1, 0)])
def test_a_merge_keeps_what_a_teacher_began_on_either_record(world, case, signed_in, begun):
    kept, teacher = world.add_student(), signed_in(world.teacher)
    asked = [
        asking.ask_teacher(world.counsellor, each, "second_teacher", world.teacher)
        for each in (case, world.flag(kept))
    ]
    entered = [{"comment": "Half a thought", "strengths": ""}, {"comment": "", "strengths": "Draws well"}]
    for which in begun:
        teacher.post(reverse("second_look:teacher", args=[asked[which].pk]), {"save": ""} | entered[which])
    merge_students(world.admin, kept.pk, world.student.pk)
    waiting = RaterInvitation.objects.get(revoked_at=None)
    page = teacher.get(reverse("second_look:teacher", args=[waiting.pk])).text
    assert ("Half a thought" in page, "Draws well" in page) == (0 in begun, 1 in begun)


def test_a_score_is_entered_once_and_can_be_removed(world, case, signed_in):
    client, today = signed_in(world.counsellor), world.school.today()
    address = reverse("second_look:add_score", args=[world.student.pk])
    entered = {"kind": "attainment", "name": "Reading age", "score": "7y 2m", "dated": today}
    assert "and today" in client.post(address, entered | {"dated": today + timedelta(1)}).text
    for _ in "12":
        client.post(address, entered)
    assert "7y 2m" in client.get(f"/cases/{case.pk}/").text
    client.post(reverse("second_look:remove_score", args=[OutsideScore.objects.get().pk]))
    page = client.get(f"/cases/{case.pk}/").text
    assert "7y 2m" not in page and "Outside score removed as a mistake" in page


def test_the_api_reads_forms_and_keeps_scores(world, case):
    answer_in_full(world, case, world.teacher, symptoms=10, concerns=["mood"])
    api = Api(world.counsellor)
    [form] = api.get(f"full-forms/?case={case.pk}")["results"]
    shown = [form[name] for name in ("inattention", "hyperactivity", "total", "subject", "concerns")]
    assert shown == [9, 1, 28, "3A", ["mood"]] and form["is_set_aside"] is False
    set_aside.set_aside(world.counsellor, case, look(case).respondents[0])
    assert api.get(f"full-forms/{form['id']}/")["is_set_aside"] is True
    entered = {"student": case.student_id, "kind": "scale", "name": "SDQ", "score": "8"}
    score = api.post("outside-scores/", entered | {"dated": str(world.school.today())}, 201)
    api.call("delete", f"outside-scores/{score['id']}/", status=204)
    assert api.get("outside-scores/")["results"] == []
