from datetime import date, timedelta

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.formats import date_format

from screening.casework import cases
from screening.casework.second_look import asking, invitations
from screening.checklists.saving import save_class_row
from screening.consent.recording import record_consent
from screening.models.answers import Answers, State
from screening.models.audit import LogEntry
from screening.models.cases import OPEN, Case
from screening.models.checklists import Checklist
from screening.models.schools import School, SchoolClass, Student
from screening.models.support import Letter, SupportPlan
from screening.privacy.erasure import erase, set_hold
from screening.privacy.merging import merge_students
from screening.privacy.tables import paths_to_student
from screening.refusal import Refused
from screening.schools import students
from tests.privacy.conftest import (
    child_tables,  # noqa: F401
    recorded_child,  # noqa: F401
)
from tests.support.api import Api
from tests.support.browser import PHONE, assert_accessible
from tests.support.world import FLAGGED


@pytest.fixture
def double(world):
    return world.add_student("Zuri", "Abara", roster_id="", birth_date=None)


def merged(world, kept, other):
    merge_students(world.admin, kept.pk, other.pk)
    return Student.objects.get(pk=kept.pk)


def test_adding_a_child_again_warns_and_a_merge_puts_it_right(world, browse):
    page = browse(world.admin, viewport=PHONE)
    page.goto(reverse("schools:add_student", args=[world.school.pk]) + f"?class={world.school_class.pk}")
    page.get_by_label("First name").fill("ZURI")
    page.get_by_label("Last name").fill("Abará")
    page.get_by_role("button", name="Add student").click()
    born = f"Born {date_format(world.student.birth_date)}"
    page.get_by_text(born).wait_for()
    assert_accessible(page)
    assert Student.objects.count() == 3
    page.get_by_label("different child").check()
    page.get_by_role("button", name="Add student").click()
    page.get_by_text("The student is added").wait_for()
    assert page.get_by_text(born).is_visible() and page.get_by_text("No date of birth").is_visible()

    page.get_by_role("link", name="Zuri Abara", exact=True).click()
    page.get_by_role("link", name="Merge with another record").click()
    page.get_by_role("link", name="Compare").click()
    assert_accessible(page)
    page.get_by_label("the same child").check()
    page.get_by_role("button", name="Merge the records").click()
    page.get_by_text("with a record of ZURI Abará").wait_for()
    assert Student.objects.count() == 3 and world.student.enrolments.count() == 1


def test_the_api_refuses_the_same_child_and_takes_a_namesake(world):
    api, born = Api(world.admin), str(world.student.birth_date)
    zuri = {"school": world.school.pk, "given_name": "zuri", "family_name": "Abara"}
    assert f"student {world.student.pk}." in api.post("students/", zuri, 422)["error"]
    api.post("students/", zuri | {"school": world.other_school.pk, "birth_date": born}, 422)
    api.post("students/", zuri | {"roster_id": "another"}, 201)
    api.post("students/", zuri | {"different_child": True}, 201)
    noor = {"school": world.school.pk, "given_name": "Noor"}
    api.post("students/", noor, 201)
    record_consent(world.admin, [api.post("students/", noor, 201)["id"]], False, False)
    api.post("students/", noor, 422)


@pytest.mark.parametrize("age", [-1, 0, 1, 27, 45])
def test_a_date_of_birth_must_be_a_schoolchilds(world, age):
    born = date(world.school.today().year - age, 1, 1)
    with pytest.raises(Refused, match="date of birth"):
        students.add_student(world.admin, Student(school=world.school, given_name="Ada", birth_date=born))
    world.student.birth_date = born
    with pytest.raises(Refused, match="date of birth"):
        students.save_details(world.admin, world.student)
    # One that is already on record does not stop another correction.
    students.save_details(world.admin, world.add_student(birth_date=born))


def test_no_row_of_any_table_is_lost(world, recorded_child):  # noqa: F811
    kept, other = recorded_child("Vesper"), recorded_child("Quillon")
    other.checklists.update(school_class=world.other_class)
    School.objects.update(stores_addresses=True)

    def rows(*whose):
        return {
            model.__name__: set(model.objects.filter(**{f"{path}__in": whose}).values_list("pk", flat=True))
            for model, path in paths_to_student().items()
        }

    before = rows(kept.pk, other.pk)
    merge_students(world.admin, kept.pk, other.pk)
    after = rows(kept.pk)
    # One of each of these is folded into its twin.
    lost = {name: len(before[name] - after[name]) for name in before if before[name] - after[name]}
    assert lost == {"Student": 1, "Enrolment": 1, "AgendaItem": 1}
    assert kept.merged_records.filter(name="Quillon Quillonson", roster_id="Quillon-id").exists()


@pytest.mark.parametrize("keep_double", [False, True])
def test_a_no_a_hold_and_every_known_detail_stand(world, double, keep_double):
    today = world.school.today()
    record_consent(world.admin, [world.student.pk], False, False, today - timedelta(30))
    record_consent(world.admin, [double.pk], True, True, today - timedelta(3))
    set_hold(world.admin, world.student, True)
    one = merged(world, *([double, world.student] if keep_double else [world.student, double]))
    assert (one.screening_consent, one.training_consent, one.on_hold) == (False, False, True)
    assert (one.roster_id, one.birth_date) == ("00001", world.student.birth_date)
    assert record_consent(world.admin, [one.pk], True, True, today - timedelta(10)) == 1


@pytest.mark.parametrize("flag_the_double", [False, True])
def test_of_two_checklists_the_flag_stands_and_the_teacher_can_go_on(world, double, flag_the_double):
    flagged, plain = (double, world.student) if flag_the_double else (world.student, double)
    world.rate(flagged, ["listen"]), world.flag(flagged), world.rate(plain, ["fidgets"])
    one = merged(world, world.student, double)
    checklist = Checklist.objects.get()
    assert checklist.level == "review" and one.cases.get(OPEN).checklist == checklist
    history = list(checklist.revisions.order_by("version").values_list("version", "yes"))
    assert [version for version, _ in history] == [1, 2, 3] and history[-1][1] == checklist.yes
    assert world.rate(one, [*FLAGGED, "fidgets"]).version == 4


def test_an_impact_stays_with_the_ticks_that_it_was_given_for(world, double, signed_in):
    world.rate(double, FLAGGED, impact=0), world.rate(world.student, ["fidgets"], impact=3)
    one = merged(world, world.student, double)
    record = signed_in(world.counsellor).get(reverse("privacy:record_json", args=[one.pk])).json()["record"]
    assert [each["impact"] for each in record["checklist"]] == [0]
    assert {each["version"]: each["impact"] for each in record["revision"]} == {1: 3, 2: 0}


def test_a_flag_that_is_being_corrected_stands_and_keeps_its_place_in_the_history(world, double):
    flagged = world.flag().checklist
    row = world.teacher, world.school_class, world.window, world.student.pk
    save_class_row(*row, Answers.ticked(0, State.FINISHED), flagged.version, tentative=True)
    world.rate(double, ["fidgets"])
    merged(world, world.student, double)
    checklist = Checklist.objects.get()
    assert checklist.revisions.get(version=checklist.corrected_from).yes == flagged.yes


def test_two_open_cases_become_one_with_the_notes_of_both(world, double, signed_in):
    first, second = world.flag(), world.flag(double)
    for case in (first, second):
        cases.add_note(world.counsellor, case, f"Note on {case.pk}")
        Letter.objects.create(case=case, text=f"Letter {case.pk}", saved_by=world.counsellor)
    SupportPlan.objects.create(case=second, text="Sit near the front", saved_by=world.counsellor)
    case = merged(world, world.student, double).cases.get(OPEN)
    assert case.is_flagged and case.has_news and case.plan.text == "Sit near the front"
    client = signed_in(world.counsellor)
    page = client.get(reverse("casework:case", args=[case.pk])).text
    assert f"Note on {first.pk}" in page and f"Note on {second.pk}" in page
    assert f"continues as case {case.pk}" in client.get(reverse("casework:case", args=[second.pk])).text
    assert Letter.objects.get(case=second).text == f"Letter {second.pk}"


def test_teachers_are_shown_one_plan_after_a_merge(world, double):
    for case in (world.flag(), world.flag(double)):
        SupportPlan.objects.create(case=case, text="Sit near the front", saved_by=world.counsellor)
    case = merged(world, world.student, double).cases.get(OPEN)
    assert SupportPlan.objects.get(shared=True).case == case


def test_the_case_that_is_further_on_continues_and_the_other_leads_to_it(world, double, signed_in):
    first, second = world.flag(), world.flag(double)
    cases.decide(world.counsellor, first, Case.State.MONITORING, "Try support first")
    cases.decide(world.counsellor, second, Case.State.REFERRED, "The family asked")
    case = merged(world, world.student, double).cases.get(OPEN)
    assert case.state == Case.State.REFERRED
    page = signed_in(world.counsellor).get(reverse("casework:case", args=[first.pk])).text
    assert f'{reverse("casework:case", args=[case.pk])}">the case that continues it' in page


def test_a_teacher_is_not_asked_twice_after_a_merge(world, double):
    for weeks, case in enumerate([world.flag(), world.flag(double)], 4):
        day = world.school.today() + timedelta(weeks=weeks)
        asking.ask_teacher(world.counsellor, case, asking.Kind.RE_RATING, world.teacher, day)
        asking.ask_teacher(world.counsellor, case, asking.Kind.IMPACT, world.teacher)
        asking.make_parent_link(world.counsellor, case)
    case = merged(world, world.student, double).cases.get(OPEN)
    waiting = sorted(each.kind for each in invitations.unanswered(case))
    assert waiting == sorted([asking.Kind.RE_RATING, asking.Kind.IMPACT, *[asking.Kind.PARENT] * 2])
    assert sum("both records had one" in each.summary for each in case.events.all()) == 2


def test_an_admin_sees_the_same_whether_or_not_there_are_cases(world, double, signed_in):
    client, address = signed_in(world.admin), reverse("privacy:merge", args=[world.student.pk, double.pk])

    def seen():
        with transaction.atomic():
            preview = client.get(address)
            logged = LogEntry.objects.latest("pk").pk
            after = client.post(address, {"same_child": "on"}, follow=True)
            entries = list(
                LogEntry.objects.filter(pk__gt=logged)
                .order_by("pk")
                .values_list("action", "what", "parameters")
            )
            transaction.set_rollback(True)
        return [
            [line for line in page.text.splitlines() if "csrf" not in line and "session" not in line]
            for page in (preview, after)
        ], entries

    without = seen()
    world.flag(), world.flag(double)
    assert seen() == without
    assert ("changed", "merged", {"former": double.pk, "kept": world.student.pk}) in without[1]


def test_the_merged_records_details_do_not_add_the_child_again(world, signed_in):
    details = {
        "given_name": "Zed",
        "family_name": "Cole",
        "birth_date": world.school.today() - timedelta(3000),
    }
    other = world.add_student("Zed", "Cole", birth_date=details["birth_date"])
    merged(world, world.student, other)
    before = Student.objects.count()
    page = signed_in(world.admin).post(reverse("schools:add_student", args=[world.school.pk]), details)
    assert Student.objects.count() == before
    assert "may be on the roster already" in page.text and world.student.name in page.text
    sent = details | {"school": world.school.pk, "birth_date": str(details["birth_date"])}
    assert f"student {world.student.pk}." in Api(world.admin).post("students/", sent, 422)["error"]


def test_a_leaver_merged_with_their_record_at_a_new_school_is_there_now(world):
    students.leave(world.admin, world.student)
    elm_class = SchoolClass.objects.create(school=world.other_school, name="5E")
    one = merged(world, world.student, world.add_student("Zuri", "Abara", elm_class, year_group="5"))
    assert (one.school, one.is_active, one.left_on, one.year_group) == (world.other_school, True, None, "5")
    assert one.enrolments.get(ended_on=None).school_class == elm_class


def test_a_merge_that_would_take_a_third_students_id_changes_nothing(world):
    students.leave(world.admin, world.student)
    elm_class = SchoolClass.objects.create(school=world.other_school, name="5E")
    world.add_student(school_class=elm_class, roster_id=world.student.roster_id)
    other = world.add_student("Zuri", "Abara", elm_class)
    for pair in ([world.student, other], [other, other]):
        with pytest.raises(Refused):
            merged(world, *pair)
    assert Student.objects.count() == 5 and other.enrolments.count() == 1


@pytest.mark.parametrize("then_erased", [False, True])
def test_the_no_meets_a_roster_that_still_has_the_other_id(world, then_erased):
    other = world.add_student("Z", "Abara-Cole", roster_id="old-id")
    record_consent(world.admin, [other.pk], False, False)
    one = merged(world, world.student, other)
    if then_erased:
        erase(world.admin, one)
    again = Student(school=world.school, given_name="Z", family_name="Abara-Cole", roster_id="old-id")
    assert students.add_student(world.admin, again).screening_consent is False


def test_the_log_follows_a_merge_and_still_refuses_every_other_change(world, double):
    world.rate(double), world.rate(world.students[1])
    merged(world, world.student, double)
    assert LogEntry.objects.filter(what="checklist", student=world.student).count() == 1
    for whose, change in [
        (world.students[1], {"student": world.student}),
        (world.student, {"student": world.students[1]}),
        (world.student, {"what": "nothing"}),
        (world.student, {"parameters": {"text": "x"}}),
    ]:
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            LogEntry.objects.filter(student=whose).update(**change)


def test_the_api_merges_two_records(world, double):
    api, address = Api(world.admin), f"students/{double.pk}/merge/"
    api.post(address, {"student": double.pk}, 422)
    assert api.post(address, {"student": world.student.pk})["roster_id"] == "00001"
    api.post(address, {"student": world.student.pk}, 404)
