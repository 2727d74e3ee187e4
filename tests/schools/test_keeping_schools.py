from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from screening.access import scope
from screening.consent.recording import record_consent
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.schools import School, SchoolClass, Student
from screening.refusal import Refused
from screening.schools import students

SCHOOL = {"name": "Ash Junior", "consent_mode": "opt_in", "year_starts_month": 9}


@pytest.fixture
def post(world, signed_in):
    client = signed_in(world.admin)
    return lambda route, *about, **data: client.post(reverse(route, args=[each.pk for each in about]), data)


def classes_of(student):
    return sorted(student.enrolments.filter(ended_on=None).values_list("school_class__name", flat=True))


def test_a_school_must_choose_its_consent_and_is_added_once(post):
    assert "Choose opt-in or opt-out" in post("schools:add", **SCHOOL | {"consent_mode": ""}).text
    assert post("schools:add", **SCHOOL).status_code == 302
    assert "already a school" in post("schools:add", **SCHOOL | {"name": "ASH junior"}).text
    assert School.objects.get(name__iexact="ash junior").consent_mode == "opt_in"


def test_only_a_school_without_students_can_be_deleted(world, post):
    SchoolClass.objects.create(school=world.other_school, name="1A")
    assert "cannot be deleted" in post("schools:delete", world.school).text
    post("schools:delete", world.other_school)
    assert list(School.objects.all()) == [world.school]


def test_the_setting_hides_results_from_teachers(world, post, signed_in):
    case = world.flag()
    teacher, address = (
        signed_in(world.teacher),
        f"/classes/{world.school_class.pk}/windows/{world.window.pk}/",
    )
    assert case.checklist.rule.sentence in teacher.get(address).text
    post("schools:settings", world.school, **SCHOOL | {"consent_mode": "opt_out"})
    page = teacher.get(address).text
    assert "Zuri" in page and case.checklist.rule.sentence not in page


def test_class_names_are_unique_among_a_schools_current_classes(world, post):
    assert "already has a class" in post("schools:add_class", world.school, name="3a").text
    assert "already has a class" in post("schools:rename_class", world.other_class, name="3A").text
    assert post("schools:rename_class", world.school_class, name="3a").status_code == 302
    post("schools:close_class", world.school_class)
    assert post("schools:add_class", world.school, name="3A").status_code == 302


def test_closing_a_class_keeps_its_students_and_ends_its_teachers_access(world, post):
    world.flag()
    post("schools:close_class", world.school_class)
    assert not scope.students_taught(world.teacher).exists()
    assert classes_of(world.student) == [] and world.student.checklists.count() == 1


def test_teachers_are_added_by_address_and_removed(world, post):
    post("schools:add_teacher", world.school_class, email="Other_Teacher@example.org", kind="subject_teacher")
    assert world.student in scope.students_taught(world.other_teacher)
    post("schools:remove_teacher", world.school_class, world.other_teacher)
    assert world.student not in scope.students_taught(world.other_teacher)

    newcomer = {"email": "new@example.org", "kind": "co_teacher"}
    assert "Nobody has this address" in post("schools:add_teacher", world.school_class, **newcomer).text
    post("schools:add_teacher", world.school_class, name="Nia New", **newcomer)
    added = User.objects.get(email="new@example.org")
    assert (added.roles, added.has_usable_password()) == ({"teacher"}, False)


def test_student_ids_are_text_and_unique_in_a_school(world, post):
    def add(roster_id, **more):
        entered = {"given_name": "Ada", "roster_id": roster_id, "different_child": "on"}
        return post("schools:add_student", world.school, **entered, **more)

    assert add("000123", school_class=world.school_class.pk).status_code == add("123").status_code == 302
    assert "has this ID" in add("123").text
    assert "date of birth" in add("7", birth_date="2199-01-01").context["form"].non_field_errors()[0]
    assert [classes_of(each) for each in Student.objects.filter(given_name="Ada").order_by("pk")] == [
        ["3A"],
        [],
    ]


def test_editing_details_cannot_undo_a_withdrawal_made_meanwhile(world):
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    world.student.birth_date = date(2018, 5, 6)
    students.save_details(world.admin, world.student)
    world.student.refresh_from_db()
    assert (world.student.birth_date, world.student.screening_consent) == (date(2018, 5, 6), False)


def test_a_student_moves_leaves_and_returns_with_their_history(world, post):
    student = world.student
    world.flag()
    post("schools:move", student, school_class=world.other_class.pk, keep_others="on")
    assert classes_of(student) == ["3A", "4B"]
    post("schools:move", student, school_class=world.other_class.pk)
    assert classes_of(student) == ["4B"]
    assert not scope.class_checklists(world.other_teacher, world.other_class, world.window).exists()
    post("schools:leave", student)
    assert classes_of(student) == []
    assert "has left" in post("schools:move", student, school_class=world.other_class.pk).text
    post("schools:return", student, school_class=world.school_class.pk)
    student.refresh_from_db()
    assert (student.is_active, student.left_on, classes_of(student)) == (True, None, ["3A"])
    assert student.checklists.get().level == "review"
    assert LogEntry.objects.filter(student=student, by=world.admin, action="changed").count() == 4


def test_a_transfer_hands_the_record_to_the_new_schools_counsellors(world, post):
    case = world.flag()
    post("schools:transfer", world.student, school=world.other_school.pk)
    assert list(scope.cases_counselled(world.other_counsellor)) == [case]
    assert not scope.cases_counselled(world.counsellor).exists()
    with pytest.raises(Refused, match="own school"):
        students.join_class(world.admin, world.student, world.school_class)


def test_search_finds_by_name_or_id_and_keeps_leavers_apart(world, signed_in):
    def found(route, *about, **asked):
        page = signed_in(world.admin).post(
            reverse(route, args=[each.pk for each in about]), asked, follow=True
        )
        return [student.given_name for student, _ in page.context["rows"]]

    world.add_student("Émile", "Roy", roster_id="A17")
    students.leave(world.admin, world.student)
    students.leave_class(world.admin, world.students[1], world.school_class)
    assert (
        found("schools:students", world.school, text="roy, émile")
        == found("schools:find", text="A17")
        == ["Émile"]
    )
    assert found("schools:students", world.school, text="zuri") == []
    assert (
        found("schools:students", world.school, show="left") == found("schools:find", text="zuri") == ["Zuri"]
    )
    assert found("schools:students", world.school, show="unplaced") == ["Milo"]


def test_pages_take_the_same_number_of_queries_however_much_they_list(world, signed_in):
    client = signed_in(world.admin)
    pages = {
        (): ["setup:home", "schools:list", "audit:log"],
        (world.school.pk,): ["schools:school", "schools:students", "consent:school", "windows:new_year"],
        (world.school_class.pk,): ["schools:class", "consent:class"],
        (world.window.pk,): ["windows:window"],
    }

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for args, names in pages.items():
                for name in names:
                    client.get(reverse(name, args=args))
        return len(captured)

    queries()
    few = queries()
    for number in range(8):
        school_class = SchoolClass.objects.create(school=world.school, name=f"Class {number}")
        world.staff(f"teacher{number}", teaches=school_class)
        world.add_student(school_class=school_class)
        world.rate(world.add_student())
    assert queries() == few


def test_back_from_a_student_returns_to_the_search(world, browse):
    page = browse(world.admin)
    for address in (reverse("schools:students", args=[world.school.pk]), reverse("schools:find")):
        page.goto(address)
        page.get_by_label("Name or student ID").fill("zuri")
        page.get_by_role("button", name="Search").click()
        page.wait_for_url("**/?q=*")
        page.get_by_role("link", name="Zuri Abara").click()
        page.get_by_role("heading", name="Details").wait_for()
        page.go_back()
        assert page.locator("tbody th").all_inner_texts() == ["Zuri Abara"]
        assert "zuri" not in page.url
