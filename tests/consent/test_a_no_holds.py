from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.urls import reverse

from screening.consent.recording import record_consent
from screening.models.schools import School, Student
from tests.support.api import Api
from tests.support.browser import PHONE, assert_accessible

YES, SCREENING_ONLY, NO = (True, True), (True, False), (False, False)


def answers(world):
    return list(world.school.students.order_by("pk").values_list("screening_consent", "training_consent"))


@pytest.mark.parametrize("refusal", [NO, SCREENING_ONLY])
def test_a_yes_for_many_stops_at_each_no_and_replaces_only_those_ticked(world, signed_in, refusal):
    zuri, milo, _ = world.students
    record_consent(world.admin, [zuri.pk, milo.pk], *refusal)
    address, students = reverse("consent:listed", args=[world.school.pk]), "00001\n00002\n00003"
    client, sent = (
        signed_in(world.admin),
        {"answer": "both", "dated": world.school.today(), "students": students},
    )

    asked = client.post(address, sent).text
    assert zuri.name in asked and milo.name in asked and "Ines" not in asked
    assert answers(world) == [refusal, refusal, (None, None)]

    told = client.post(address, sent | {"refusals_seen": "yes", "changed_minds": [milo.pk]}, follow=True).text
    assert "recorded for 2 students" in told and "Nothing changed for 1 student" in told
    assert answers(world) == [refusal, YES, YES]


def test_the_question_carries_the_list_and_the_answer_in_a_browser(world, browse):
    record_consent(world.admin, [world.student.pk], *NO)
    page = browse(world.admin, viewport=PHONE)
    page.goto(reverse("consent:listed", args=[world.school.pk]))
    page.get_by_label("Student IDs").fill("00001\n00002")
    page.get_by_label("Yes to screening only").check()
    page.get_by_role("button", name="Record").click()
    page.get_by_text("has a “no” on record").wait_for()
    assert_accessible(page)
    page.get_by_role("button", name="Record").click()
    page.get_by_text("Nothing changed for 1 student").wait_for()
    assert answers(world) == [NO, SCREENING_ONLY, (None, None)]


def test_the_api_keeps_a_no_among_many_unless_it_is_told_not_to(world):
    api, everyone = Api(world.admin), [each.pk for each in world.students]
    yes = {"students": everyone, "screening": True, "training": True}
    record_consent(world.admin, everyone[:2], *NO)
    assert api.post("consent/", yes, 201) == {"overruled": 2}
    assert api.post("consent/", yes | {"students": everyone[:1], "replace_refusals": False}, 201)["overruled"]
    assert answers(world) == [NO, NO, YES]
    api.post("consent/", yes | {"students": everyone[:1]}, 201)
    assert answers(world) == [YES, NO, YES]
    assert api.post("consent/", yes | {"replace_refusals": True}, 201) == {"overruled": 0}


def test_a_teachers_tick_does_not_replace_a_no(world):
    record_consent(world.admin, [world.student.pk], *NO)
    assert record_consent(world.teacher, [world.student.pk], *SCREENING_ONLY) == 1
    assert answers(world)[0] == NO


@pytest.mark.parametrize(
    ("entered", "holds"),
    [
        ([(YES, 0), (NO, 9)], NO),
        ([(YES, 0), (SCREENING_ONLY, 9)], SCREENING_ONLY),
        ([(YES, 0), (NO, 9), (YES, 12)], NO),
        ([(YES, 0), (NO, 9), (YES, 5)], YES),
        ([(YES, 2), (NO, 9)], YES),
        ([(NO, 0), (SCREENING_ONLY, 9)], NO),
    ],
)
def test_a_no_replaces_a_yes_that_was_dated_by_default(world, entered, holds):
    for answer, days_ago in entered:
        dated = world.school.today() - timedelta(days_ago) if days_ago else None
        record_consent(world.admin, [world.student.pk], *answer, dated)
    assert answers(world)[0] == holds

    # The same records in a database from before this rule, where the latest date alone held.
    (screening, training), _ = min(entered, key=lambda each: each[1])
    Student.objects.filter(pk=world.student.pk).update(screening_consent=screening, training_consent=training)
    import_module("screening.migrations.0010_overruled_withdrawals").apply_withdrawals(apps, None)
    assert answers(world)[0] == holds


def test_opt_out_is_confirmed_with_how_many_it_opens_to_rating(world, browse):
    School.objects.update(consent_mode="opt_in", teachers_see_results=False)
    record_consent(world.admin, [world.student.pk], *NO)
    page = browse(world.admin)
    page.goto(reverse("schools:settings", args=[world.school.pk]))
    page.get_by_label("Opt-out").check()
    page.get_by_label("Who parents can ask").fill("The office")
    page.get_by_role("button", name="Save").click()
    page.get_by_text("2 students").wait_for()
    assert_accessible(page)
    world.add_student()
    page.get_by_role("button", name="Change to opt-out").click()
    page.get_by_text("3 students").wait_for()
    assert not School.objects.filter(consent_mode="opt_out").exists()
    page.get_by_role("button", name="Change to opt-out").click()
    page.get_by_text("The settings are saved").wait_for()
    school = School.objects.get(consent_mode="opt_out")
    assert (school.parent_contact, school.teachers_see_results) == ("The office", False)


def test_the_api_confirms_opt_out_too(world):
    School.objects.update(consent_mode="opt_in")
    api, address = Api(world.admin), f"schools/{world.school.pk}/"
    assert '"opening": 3' in api.patch(address, {"consent_mode": "opt_out"}, 422)["error"]
    assert api.patch(address, {"consent_mode": "opt_out", "opening": 3})["consent_mode"] == "opt_out"
