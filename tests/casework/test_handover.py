"""Passing a school's plans on to new teachers."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from screening.casework import cases
from screening.casework.support import handover, sharing
from screening.models.schools import Enrolment, Student, Teaching
from screening.schools.students import join_class
from tests.support.imports import apply
from tests.support.plans import hand_over_all, save_plan


def moved_with_plans(world, students):
    plans = [save_plan(world.counsellor, world.flag(each)) for each in students]
    for each in students:
        join_class(world.admin, each, world.other_class)
    return plans


def ticks(world):
    return {each.plan: each.tick for each in handover.reach_in(world.counsellor, world.school)}


def test_one_step_passes_plans_on_and_one_that_is_left_out_stays_out(world, signed_in):
    passed, kept = moved_with_plans(world, world.students[:2])
    cases.decide(world.counsellor, passed.case, "closed")
    client, address = signed_in(world.counsellor), reverse("support:school_plans", args=[world.school.pk])
    assert "2 support plans to hand over" in client.get("/").text
    assert client.get(address).text.count(world.other_teacher.name) == 2
    shown = ticks(world)
    page = client.post(address, {"shown": " ".join(shown.values()), "plans": shown[passed]}, follow=True)
    assert "Plans handed over: 1. Left out: 1." in page.text and "Hand over plans" not in client.get("/").text
    assert page.context["settled"][0].readers.reached == [world.other_teacher.name]
    assert page.context["to_hand_over"][0].was_left_out
    save_plan(world.counsellor, kept.case, "Editing does not share it")
    assert sharing.goals_to_rate(world.other_teacher).get() == passed.goals.get()
    assert passed.versions.count() == 1
    assert hand_over_all(world.counsellor, world.school).passed_on == 1
    assert sharing.plans_shared_with(world.other_teacher).count() == 2


def test_next_years_roster_leaves_the_plan_waiting(world):
    save_plan(world.counsellor, world.flag())
    Student.objects.filter(pk=world.student.pk).update(roster_id="77")
    apply(f"School,Student ID,Name,Class\n{world.school.name},77,{world.student.name},4B\n")
    assert handover.waiting_by_school(world.counsellor) == {world.school.pk: 1}
    assert not sharing.plans_shared_with(world.other_teacher)
    hand_over_all(world.counsellor, world.school)
    assert sharing.plans_shared_with(world.other_teacher)


def test_a_plan_never_goes_to_a_teacher_who_was_not_shown(world):
    moved_with_plans(world, [world.student])
    shown = list(ticks(world).values())
    world.staff("newcomer", teaches=world.other_class)
    assert handover.hand_over(world.counsellor, world.school, shown, shown) == (0, 0, 1)
    assert not sharing.plans_shared_with(world.other_teacher)


def test_an_older_page_does_not_pass_on_what_a_colleague_left_out(world):
    moved_with_plans(world, [world.student])
    shown = list(ticks(world).values())
    assert handover.hand_over(world.counsellor, world.school, shown, []) == (0, 1, 0)
    assert handover.hand_over(world.counsellor, world.school, shown, shown) == (0, 0, 1)
    assert not sharing.plans_shared_with(world.other_teacher)


def test_a_further_class_waits_too_and_a_teacher_whose_time_is_over_is_not_named(world):
    save_plan(world.counsellor, world.flag())
    Enrolment.objects.create(student=world.student, school_class=world.other_class)
    Teaching.objects.filter(teacher=world.teacher).update(ends_on=world.school.today())
    (reach,) = handover.reach_in(world.counsellor, world.school)
    assert (reach.readers.reached, reach.new_readers.reached) == ([], [world.other_teacher.name])
    assert handover.waiting_by_school(world.counsellor) == {world.school.pk: 1}
    assert handover.waiting_by_school(world.other_counsellor) == {}


def test_the_admins_log_does_not_say_who_has_a_plan(world, signed_in):
    moved_with_plans(world, [world.student])
    admin, address = signed_in(world.admin), reverse("support:school_plans", args=[world.school.pk])
    before = admin.get(reverse("audit:log")).text.count("Zuri")
    signed_in(world.counsellor).get(address)
    hand_over_all(world.counsellor, world.school)
    assert admin.get(reverse("audit:log")).text.count("Zuri") == before


def test_the_queries_do_not_grow_with_the_plans(world):
    def queries(students):
        moved_with_plans(world, students)
        with CaptureQueriesContext(connection) as made:
            assert hand_over_all(world.counsellor, world.school).passed_on == len(students)
        return len(made)

    assert queries(world.students[:1]) == queries(world.students[1:])
