"""One act has the same rules and leaves the same trace by page, API or import."""

from datetime import timedelta

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from rules.document import to_json
from rules.starter import STARTER
from screening.casework.second_look.asking import ask_teacher
from screening.casework.tasks import send_casework_mail
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.mail import QueuedMail
from screening.models.schools import School, SchoolClass, Student, Teaching
from screening.models.windows import SignOff
from screening.schools.classes import close_classes, save_class
from screening.training import rule_files
from tests.support.api import Api, answers
from tests.support.imports import apply


@pytest.mark.parametrize("typed", [("Zoe", "O'Neil"), ("ZOË", "O\u2019Neil"), ("Zoë", "ONeil")])
def test_a_teacher_cannot_add_a_refused_child_again_under_another_spelling(world, signed_in, typed):
    world.add_student("Zoë", "O'Neil", world.other_class, screening_consent=False)
    address = reverse("checklists:add_student", args=[world.school_class.pk, world.window.pk])
    response = signed_in(world.teacher).post(address, {"given_name": typed[0], "family_name": typed[1]})
    assert "The school has a student of this name" in response.text
    assert Student.objects.count() == 4


@pytest.mark.parametrize("name", ["École Verte", "école verte", "École  Verte"])
def test_names_that_an_import_cannot_tell_apart_are_refused(world, name):
    api = Api(world.admin)
    api.post("schools/", {"name": "École Verte", "consent_mode": "opt_in"}, 201)
    api.post("schools/", {"name": name, "consent_mode": "opt_in"}, 422)
    api.post("classes/", {"name": "École Verte", "school": world.school.pk}, 201)
    api.post("classes/", {"name": name, "school": world.school.pk}, 422)
    assert School.objects.count() == SchoolClass.objects.count() == 3


def test_a_rename_does_not_reopen_a_class_that_has_just_closed(world):
    close_classes(world.admin, SchoolClass.objects.filter(pk=world.school_class.pk))
    world.school_class.name = "3Z"
    save_class(world.admin, world.school_class)
    assert not SchoolClass.objects.get(name="3Z").is_active


def test_nobody_joins_a_class_in_the_future(world):
    tomorrow = str(timezone.localdate() + timedelta(1))
    student = {"school": world.school.pk, "given_name": "Ana", "school_class": world.school_class.pk}
    Api(world.admin).post("students/", student | {"started_on": tomorrow}, 422)
    assert Student.objects.count() == 3


def test_a_whole_class_window_cannot_be_signed_off(world, signed_in):
    address = reverse("checklists:class", args=[world.school_class.pk, world.window.pk])
    signed_in(world.teacher).post(address, {"sign_off": "1"})
    assert not SignOff.objects.exists()


def test_an_import_logs_who_was_given_a_class_and_who_lost_it(world):
    roster = "ID,Name,Class,Teacher email\n9,Ana Lee,5C,{}@example.org\n"
    for teacher in ("ada", "bo"):
        apply(roster.format(teacher), school="Oak Primary")
    logged = "\n".join(each.summary for each in LogEntry.objects.all())
    assert "(ada@example.org): added" in logged
    assert "(ada@example.org): made class teacher of 5C, Oak Primary" in logged
    assert "(ada@example.org): no longer teaches 5C, Oak Primary" in logged
    assert "(bo@example.org): made class teacher of 5C, Oak Primary" in logged


def test_a_roster_address_gets_no_question_by_email_until_it_is_invited(world, settings):
    settings.MAIL_CONFIGURED = True
    named = User.objects.create_user("named@example.org", "Named In A Roster")
    Teaching.objects.create(teacher=named, school_class=world.school_class)
    ask_teacher(world.counsellor, world.flag(), "second_teacher", named)
    assert not QueuedMail.objects.filter(to=named.email).exists()
    User.objects.filter(pk=named.pk).update(invited_at=timezone.now())
    send_casework_mail()
    assert QueuedMail.objects.filter(to=named.email).count() == 1


def test_a_withdrawal_with_a_two_digit_year_is_asked_about(world, signed_in):
    """A browser sends the year 26 as 0026, and any earlier yes would outrank it."""
    address = reverse("consent:student", args=[world.student.pk])
    response = signed_in(world.admin).post(address, {"answer": "no", "dated": "0026-03-01"})
    assert "Give a year from 1900" in response.text
    assert not world.student.consent_records.exists()


def test_staff_are_found_in_any_letter_case_as_students_are(world, signed_in):
    User.objects.create_user("e@example.org", "Émile Zola")
    assert "Émile Zola" in signed_in(world.admin).get(reverse("staff:list"), {"search": "zola émile"}).text


def test_counselling_elsewhere_does_not_let_a_teacher_score_hidden_results(world):
    School.objects.filter(pk=world.school.pk).update(teachers_see_results=False)
    both = world.staff("both", teaches=world.school_class, counsels=world.other_school)
    Api(both).post("score/", {"answers": answers()}, 404)


def test_importing_rules_under_a_key_holds_no_transaction_during_the_tally(world, monkeypatch):
    depths, tally = [], rule_files.current_tally
    monkeypatch.setattr(
        rule_files, "current_tally", lambda: depths.append(len(connection.atomic_blocks)) or tally()
    )
    api, outside = Api(world.admin), len(connection.atomic_blocks)
    first, again = (api.post("rule-sets/", to_json(STARTER), 201, key="once") for _ in range(2))
    assert first == again
    assert set(depths) == {outside}
