"""The team meeting, its agenda, and actions."""

import re
import subprocess
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from screening.casework import cases, queue
from screening.casework.meetings import actions, planning
from screening.consent.recording import record_consent
from screening.models.meetings import CaseAction, Meeting
from screening.models.schools import Enrolment, SchoolClass, Student
from screening.privacy.erasure import erase
from screening.privacy.merging import merge_students
from screening.refusal import Refused, Stale
from tests.support.browser import assert_accessible
from tests.support.ratings import planned, rate_goals


@pytest.fixture
def today(world):
    return world.school.today()


def meet(world, *taken):
    return planning.put_on_agenda(world.counsellor, [each.pk for each in taken], world.school.today())


def page_of(client, name, *ids):
    return client.get(reverse(name, args=ids)).text


def test_from_the_queue_to_an_action_on_the_case(world, signed_in, today):
    client, case = signed_in(world.counsellor), world.flag()
    asking = client.post(reverse("meetings:pick"), {"cases": f"{case.pk}:0"}).url
    for _ in range(2):
        client.post(asking, {"held_on": today})
    meeting = Meeting.objects.get(items__case=case)
    address = reverse("meetings:agree_action", args=[meeting.pk, case.pk])
    entered = {"text": "Check hearing", "due_on": today, "version": 0, "owner": 0}
    assert "Type their name" in client.post(address, entered).text
    client.post(address, entered | {"outsider": "School nurse"})
    assert "School nurse · Due" in page_of(client, "casework:case", case.pk)
    assert "Check hearing (School nurse" in page_of(client, "meetings:agenda", meeting.pk)
    client.post(reverse("meetings:cancel", args=[meeting.pk]))
    assert case.actions.get().meeting is None


def test_each_school_has_its_own_meeting_and_a_child_who_moves_leaves_it(world, signed_in, today):
    elsewhere = SchoolClass.objects.create(school=world.other_school, name="1C")
    far = world.add_student("Odalys", school_class=elsewhere).cases.create()
    near = world.flag()
    assert [each.school for each in meet(world, near, far)] == [world.school]
    world.counsellor.counselled_schools.add(world.other_school)
    oak, elm = meet(world, near, far)
    client = signed_in(world.counsellor)
    assert "Odalys" not in page_of(client, "meetings:agenda", oak.pk)
    assert "Odalys" in page_of(client, "meetings:agenda", elm.pk)
    Student.objects.filter(pk=world.student.pk).update(school=world.other_school)
    assert world.student.given_name not in page_of(client, "meetings:meeting", oak.pk)


def test_erasing_leaves_nothing_in_the_meeting_and_merging_leaves_one_item(world, today):
    first, twin, erased = (world.flag(each) for each in world.students)
    (meeting,) = meet(world, first, twin, erased)
    for case in (twin, erased):
        actions.add(world.counsellor, case, "Call home", today, world.counsellor, meeting=meeting)
    erase(world.admin, erased.student)
    merge_students(world.admin, first.student_id, twin.student_id)
    assert meeting.items.get().case == meeting.actions.get().case == world.student.cases.get(closed_at=None)


def test_a_teacher_sees_their_own_action_and_only_while_they_may(world, signed_in, today):
    case, client = world.flag(), signed_in(world.teacher)
    own = actions.add(world.counsellor, case, "Collect work", today, world.teacher)
    actions.add(world.counsellor, case, "Call home", today, outsider=world.teacher.name)
    with pytest.raises(Refused):
        actions.add(world.counsellor, case, "Observe", today, world.other_teacher)
    shown = page_of(client, "home")
    assert ("Collect work" in shown, "Call home" in shown) == (True, False)
    for sent, done_by in [({"done": ""}, world.teacher), ({"done": ""}, world.teacher), ({}, None)]:
        client.post(reverse("meetings:mark_action", args=[own.pk]), sent)
        assert CaseAction.objects.get(pk=own.pk).done_by == done_by
    assert case.events.filter(what="action_done").count() == 1
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    assert "Collect work" not in page_of(client, "home")
    record_consent(world.admin, [world.student.pk], screening=True, training=True)
    Enrolment.objects.filter(student=world.student).end(today)
    assert client.post(reverse("meetings:mark_action", args=[own.pk]), {"done": ""}).status_code == 404
    assert "This teacher cannot see it now" in page_of(signed_in(world.counsellor), "casework:case", case.pk)


def test_an_overdue_action_lifts_its_case_and_outlasts_it(world, signed_in, today):
    _, last = (world.flag(each) for each in world.students[:2])
    action = actions.add(world.counsellor, last, "Call home", today, world.counsellor)
    assert queue.cases_in_queue(world.counsellor)[0] != last
    actions.change(world.counsellor, action, 0, "Call home", today - timedelta(1), world.counsellor, "")
    assert queue.cases_in_queue(world.counsellor)[0] == last
    with pytest.raises(Stale):
        actions.change(world.counsellor, action, 0, "Write home", today, world.counsellor, "")
    cases.decide(world.counsellor, last, "closed")
    client = signed_in(world.counsellor)
    assert "1 action is overdue" in page_of(client, "home")
    assert "Call home" in page_of(client, "meetings:list")
    actions.mark(world.counsellor, action, done=True)
    assert "action is overdue" not in page_of(client, "home")


def fill(world, student, words):
    case, today = world.flag(student), world.school.today()
    rate_goals(world, planned(world, student, text=words), 4, 6)
    cases.add_note(world.counsellor, case, "A private note")
    for _ in range(4):
        actions.add(world.counsellor, case, words[:300], today, world.teacher)
    return meet(world, case)[0]


def test_the_agenda_has_no_notes_and_a_fixed_number_of_queries(world, signed_in):
    client, counts = signed_in(world.counsellor), []
    page_of(client, "meetings:list")
    for student in world.students:
        meeting = fill(world, student, "Sit near the front")
        with CaptureQueriesContext(connection) as queries:
            agenda = page_of(client, "meetings:agenda", meeting.pk)
        counts.append(len(queries))
    assert len(set(counts)) == 1
    assert (agenda.count('class="plot"'), agenda.count("6 of 13 items."), "private note" in agenda) == (
        6,
        6,
        False,
    )


def test_a_meeting_from_the_queue_to_the_teachers_tick(browse, world):
    world.flag()
    page = browse(world.counsellor)
    page.goto(reverse("casework:queue"))
    page.get_by_label(f"Select {world.student.name}").check()
    page.get_by_role("button", name="Take to a meeting").click()
    assert_accessible(page)
    page.get_by_role("button", name="Put on the agenda").click()
    page.get_by_role("link", name="Add an action").click()
    page.get_by_label("What is to be done?").fill("Collect work")
    page.get_by_label("Who will do it?").select_option(label=world.teacher.name)
    page.get_by_role("button", name="Add action").dblclick()
    expect(page.get_by_text("Shown to this teacher")).to_have_count(1)
    assert_accessible(page)
    teachers = browse(world.teacher)
    teachers.get_by_role("button", name="Mark as done").click()
    expect(teachers.get_by_role("button", name="Mark as not done")).to_be_visible()
    assert CaseAction.objects.get().done_by == world.teacher


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_full_cases_print_two_to_a_page(browse, world, paper):
    for student in [*world.students, world.add_student()]:
        meeting = fill(world, student, "Break each long task into short steps, and check in often. " * 20)
    page = browse(world.counsellor)
    page.goto(reverse("meetings:agenda", args=[meeting.pk]))
    assert_accessible(page)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper))) == 2


def test_a_case_that_is_pushed_to_its_own_page_has_the_heading(browse, world, tmp_path):
    for student in world.students[:2]:
        meeting = fill(world, student, "Check in often.")
    page = browse(world.counsellor)
    page.goto(reverse("meetings:agenda", args=[meeting.pk]))
    page.locator(".agenda-item").first.evaluate("item => { item.style.minHeight = '170mm'; }")
    page.pdf(format="A4", path=(pdf := tmp_path / "agenda.pdf"))
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True, check=True).stdout
    second = text.split("\f")[1]
    assert all(each in second for each in (world.school.name, "Confidential", "Page 2 of 2"))
