from dataclasses import replace
from datetime import timedelta

import pytest

from screening.consent.recording import record_consent
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.roster import Coverage
from screening.models.consent import ConsentRecord
from screening.models.schools import School, SchoolClass, Student
from screening.privacy import retention
from screening.privacy.erasure import erase
from screening.schools import students
from screening.schools.classes import close_classes
from spreadsheets import Account, Question
from tests.support.bundles import OAK, export, importing, run
from tests.support.imports import apply, everything_stored, job
from tests.support.letters import held, letter_for, reply

pytestmark = pytest.mark.django_db
LIST = "ID,Name,Year,Class\n1,Ana Lee,3,Wren\n2,Ben Ray,3,Wren\n3,Cy Orr,4,Heron\n"


def asked(answers, assuming=None):
    importing, account = job(LIST, school="Oak"), Account(answers)
    account.ask(Question("colour", "Which?", {"red": "Red", "blue": "Blue"}), assuming)
    return replace(importing, source=replace(importing.source, account=account))


def test_nothing_is_applied_while_a_question_is_open():
    assert not finish(asked({}).apply(None, lambda plan: True)).applied
    assert not Student.objects.exists()
    assert finish(asked({"colour": "red"}).apply(None, lambda plan: True)).applied


def test_the_fingerprint_covers_the_answers_that_count():
    assumed, confirmed, other = (
        finish(asked(answers, "red").preview()).fingerprint
        for answers in ({}, {"colour": "red", "stale": "x"}, {"colour": "blue"})
    )
    assert assumed == confirmed != other


def test_a_plan_gives_the_classes_that_result():
    apply(LIST, school="Oak")
    plan = finish(job(LIST.replace("3,Wren\n3", "4,Heron\n3") + "4,Di Fox,,Lark", school="Oak").preview())
    assert plan.resulting_classes == [
        ("Oak", "Heron", 2, ("4",), False),
        ("Oak", "Lark", 1, (), True),
        ("Oak", "Wren", 1, ("3",), False),
    ]


def consents():
    return dict(Student.objects.values_list("given_name", "screening_consent"))


def test_a_no_is_recorded_and_a_yes_never_replaces_one(world):
    Student.objects.all().delete()
    run("ID,Name,Consent\n1,Ana Lee,no\n2,Ben Ray,yes\n3,Cy Orr,\n", by=world.admin, school="Oak")
    assert consents() == {"Ana": False, "Ben": True, "Cy": None}
    second = "ID,Name,Consent\n1,Ana Lee,yes\n2,Ben Ray,no\n3,Cy Orr,yes\n"
    plan = run(second, {"consent-covers": "training"}, by=world.admin, school="Oak")
    assert consents() == {"Ana": False, "Ben": False, "Cy": True} and "“no” stands" in "".join(plan.notes)
    assert Student.objects.get(training_consent=True).given_name == "Cy"
    assert ConsentRecord.objects.filter(recorded_by=world.admin).count() == 4
    assert not run(second, school="Oak").changes_anything


def test_a_full_yes_online_adds_training_to_a_rosters_yes_but_does_not_lift_its_no(world):
    Student.objects.all().delete()
    run("ID,Name,Consent\n1,Ana Lee,no\n2,Ben Ray,yes\n", by=world.admin, school="Oak")
    students = list(Student.objects.order_by("given_name"))
    assert [held(each) for each in students] == [(False, False), (True, False)]
    for each in students:
        reply(letter_for(world, each), "both")
    assert [held(each) for each in students] == [(False, False), (True, True)]


def test_a_yes_does_not_replace_the_no_of_an_erased_child(world):
    record_consent(world.admin, [world.student.pk], False, False)
    erase(world.admin, world.student)
    plan = run("ID,Name,Consent\n00001,Zuri Abara,yes\n", by=world.admin, school="Oak Primary")
    assert plan.refusals_restored == 1 and consents()["Zuri"] is False


@pytest.mark.parametrize(("answer", "is_kept"), [("today", True), ("as-given", False)])
def test_a_leaving_date_that_retention_would_act_on_is_asked_about(world, answer, is_kept):
    retention.set_years(world.admin, 2)
    slip = "ID,Name,Leaving date\n00001,Zuri Abara,2016-07-17\n"
    options = {"school": "Oak Primary", "coverage": Coverage.NOTHING}
    assert [each.key for each in run(slip, **options).roster.account.unanswered] == ["old-leaving-dates"]
    assert run(slip, {"old-leaving-dates": answer}, **options).applied
    retention.erase_expired()
    assert Student.objects.filter(pk=world.student.pk, left_on=world.school.today()).exists() == is_kept
    assert Student.objects.filter(pk=world.student.pk).exists() == is_kept


def test_a_leaving_date_to_come_ends_their_classes_after_that_day(world):
    last_day = world.school.today() + timedelta(9)
    run(
        f"ID,Name,Leaving date\n00001,Zuri Abara,{last_day}\n",
        school="Oak Primary",
        coverage=Coverage.NOTHING,
    )
    assert world.student.enrolments.current().get().ends_on == last_day + timedelta(1)


@pytest.mark.parametrize("starts", ["", "2999-01-01"])
def test_counsellors_hear_when_an_admins_import_gives_them_a_class(world, starts):
    files = export(
        orgs="o,Oak",
        academicSessions="year",
        users=OAK["users"].replace("t@", "Admin@"),
        enrollments=f"1,A,a,student 3,A,t,teacher,{starts} 4,B,u,teacher",
    )
    world.counsellor.counselled_schools.add(School.objects.create(name="Oak"))
    run(files, by=world.admin), run(files, by=world.admin)
    assert "made themselves a teacher of 3A, Oak" in world.counsellor.notices.get().text


def test_a_spared_leaver_looks_like_an_erased_one(world):
    spared, erased, _ = world.students
    world.flag(spared)
    Student.objects.filter(pk__in=[spared.pk, erased.pk]).leave(world.school.today() - timedelta(800))
    retention.set_years(world.admin, 2)
    retention.erase_expired()
    both = "ID,Name\n00001,Zuri Abara\n00002,Milo Brennan\n"
    plan = run(both, by=world.admin, school="Oak Primary", coverage=Coverage.NOTHING)
    assert plan.applied and [(each.kind, each.known) for each in plan.students] == [("added", None)] * 2
    assert not Student.objects.get(roster_id="00001").cases.exists() and spared.cases.exists()


def test_students_can_swap_ids():
    run("ID,Name,DOB\n11,Ana Lee,2018-01-20\n12,Ben Ray,2018-02-20\n", school="Oak")
    before = dict(Student.objects.values_list("given_name", "pk"))
    swapped = importing("ID,Name,DOB\n12,Ana Lee,2018-01-20\n11,Ben Ray,2018-02-20\n", school="Oak")
    assert finish(replace(swapped, replies=Replies(others="same")).apply(None, lambda plan: True)).applied
    assert dict(Student.objects.values_list("roster_id", "pk")) == {"12": before["Ana"], "11": before["Ben"]}


@pytest.mark.parametrize(
    "change",
    [
        lambda world: students.leave(world.admin, world.student),
        lambda world: students.join_class(world.admin, world.student, world.other_class),
        lambda world: erase(world.admin, world.student),
        lambda world: Student.objects.filter(pk=world.student.pk).update(year_group="4"),
        lambda world: close_classes(world.admin, SchoolClass.objects.filter(name="3A")),
    ],
)
def test_a_plan_is_made_afresh_if_the_roster_changes_before_it_is_saved(world, change):
    work = importing("ID,Name,Year,Class\n00001,Zuri Abara,4,3A\n", school="Oak Primary")
    seen = finish(work.preview())
    change(world)
    before = everything_stored()
    assert not finish(work.save(seen, None, lambda plan: plan.fingerprint == seen.fingerprint)).applied
    assert everything_stored() == before
    assert finish(work.save(seen, None, lambda plan: True)).applied
    assert Student.objects.get(roster_id="00001", year_group="4").enrolments.attended().exists()
