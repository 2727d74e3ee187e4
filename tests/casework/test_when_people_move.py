"""Casework when a student, a teacher or a counsellor moves on, or consent ends."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from screening.casework import cases
from screening.casework.second_look import asking
from screening.casework.support import documents
from screening.consent.recording import record_consent
from screening.models.cases import Case
from screening.models.schools import SchoolClass, Teaching
from screening.models.support import SupportPlan
from screening.models.windows import Window
from screening.privacy.erasure import erase
from screening.schools import students
from screening.staff.people import mark_as_left
from screening.windows.rollover import start_new_year
from tests.support.plans import hand_over_all, save_plan


def change_class(world):
    students.join_class(world.admin, world.student, world.other_class)
    return world.counsellor


def change_year(world):
    Window.objects.update(closes_on=timezone.localdate() - timedelta(1))
    start_new_year(
        world.admin, world.school, {world.school_class.pk: "4B", world.other_class.pk: "5B"}, True, True
    )
    return world.counsellor


def change_school(world):
    new_class = SchoolClass.objects.create(school=world.other_school, name="4B")
    Teaching.objects.create(teacher=world.other_teacher, school_class=new_class)
    students.transfer(world.admin, world.student, world.other_school)
    students.join_class(world.admin, world.student, new_class)
    return world.other_counsellor


@pytest.mark.parametrize("move", [change_class, change_year, change_school])
def test_a_plan_reaches_new_teachers_only_when_a_counsellor_passes_it_on(world, signed_in, move):
    case = world.flag()
    plan = save_plan(world.counsellor, case, "Sit near the front")
    address = reverse("support:shared_plan", args=[plan.pk])
    old, new = signed_in(world.teacher), signed_in(world.other_teacher)
    counsellor = signed_in(in_charge := move(world))
    for teacher in (old, new):
        assert "Zuri" not in teacher.get("/").text
        assert teacher.get(address).status_code == 404
    queue = counsellor.get("/cases/").text
    queue = queue.partition("<tbody>")[2]
    assert "Plan not passed on" in queue and ">4B<" in queue and ">3A<" not in queue
    assert "new teachers cannot see" in counsellor.get(reverse("support:plan", args=[case.pk])).text

    assert "Hand over plans" in counsellor.get("/").text
    hand_over_all(in_charge, in_charge.counselled_schools.get())
    assert (old.get(address).status_code, new.get(address).status_code) == (404, 200)
    assert "Plan not passed on" not in counsellor.get("/cases/").text
    assert case.events.latest("pk").summary == "Support plan handed over to 4B"


def test_withdrawn_consent_takes_the_plan_from_teachers(world, signed_in):
    case, teacher = world.flag(), signed_in(world.teacher)
    plan = save_plan(world.counsellor, case, "Sit near the front")
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    assert "Zuri" not in teacher.get("/").text
    assert teacher.get(reverse("support:shared_plan", args=[plan.pk])).status_code == 404
    page = signed_in(world.counsellor).get(reverse("support:plan", args=[case.pk]))
    assert "Teachers cannot see this plan" in page.text


def test_a_case_that_changes_school_is_nobodys_until_someone_there_decides(world, signed_in):
    case = world.flag()
    cases.decide(world.counsellor, case, "gathering")
    documents.save_referral(world.counsellor, case, "Please assess")
    counsellor = change_school(world)
    client = signed_in(counsellor)
    assert '<span class="muted">Nobody</span>' in client.get("/cases/").text
    assert "is not a counsellor at" in client.get(reverse("casework:case", args=[case.pk])).text
    cases.decide(counsellor, case, "referred")
    assert case.owner == counsellor
    assert documents.save_referral(counsellor, case, "Please assess").saved_by == counsellor


def test_a_request_to_a_teacher_without_a_class_is_not_shown_as_waiting(world, signed_in):
    case, client = world.flag(), signed_in(world.counsellor)
    asking.ask_teacher(world.counsellor, case, "impact", world.teacher)
    assert ">Waiting<" in client.get(reverse("casework:case", args=[case.pk])).text
    world.teacher.teachings.all().delete()
    assert "No longer teaches here" in client.get(reverse("casework:case", args=[case.pk])).text


def test_a_case_is_told_when_a_leaver_takes_a_request_with_them(world):
    case = world.flag()
    asking.ask_teacher(world.counsellor, case, "re_rating", world.teacher)
    kept = asking.ask_teacher(world.counsellor, case, "impact", world.other_teacher)
    mark_as_left(world.admin, world.teacher)
    assert list(case.invitations.filter(revoked_at=None)) == [kept]
    assert (
        case.events.latest("pk").summary
        == f"Re-rating by Teacher on {date_format(world.school.today())} cancelled: Teacher has left"
    )
    assert Case.objects.get().has_news


def test_a_leavers_own_links_and_questions_are_revoked_and_no_others(world):
    case, leaver = world.flag(), world.staff("leaver", teaches=world.other_class, counsels=world.school)
    link, _ = asking.make_parent_link(leaver, case)
    asking.ask_teacher(world.counsellor, case, "impact", leaver)
    kept = {
        asking.make_parent_link(world.counsellor, case)[0],
        asking.ask_teacher(leaver, case, "impact", world.teacher),
    }
    mark_as_left(world.admin, leaver)
    assert set(case.invitations.filter(revoked_at=None)) == kept
    assert world.student.parent_links.exclude(revoked_at=None).get() == link.link


def test_erasure_ends_every_way_in_to_a_case(world, signed_in):
    case = world.flag()
    plan = save_plan(world.counsellor, case, "Sit near the front")
    asked = asking.ask_teacher(world.counsellor, case, "impact", world.teacher)
    _, token = asking.make_parent_link(world.counsellor, case)
    teacher, counsellor = signed_in(world.teacher), signed_in(world.counsellor)
    ways_in = (
        (teacher, reverse("support:shared_plan", args=[plan.pk])),
        (teacher, reverse("second_look:teacher", args=[asked.pk])),
        (counsellor, reverse("casework:case", args=[case.pk])),
        (Client(), reverse("second_look:parent", args=[token])),
    )
    assert [client.get(address).status_code for client, address in ways_in] == [200] * 4
    erase(world.admin, world.student)
    assert [client.post(address).status_code for client, address in ways_in] == [404, 404, 404, 410]
    assert not SupportPlan.classes.through.objects.exists()
