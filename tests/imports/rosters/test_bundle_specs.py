"""What the specifications of OneRoster, Clever and School Data Sync say."""

import datetime as dt

import pytest
from django.urls import reverse

from screening.access.search import named_q
from screening.imports.rosters.reading import bundle_files, limits
from screening.models.accounts import User
from screening.models.cases import Outcome
from screening.models.schools import School, SchoolClass, Student
from screening.web.consent.forms import ListedConsentForm
from spreadsheets import TableError
from tests.support.bundles import OAK, export, run, set_clock, who_sees_whom
from tests.support.imports import ImportPage, exported

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def in_january(monkeypatch):
    set_clock(monkeypatch, "2027-01-04")


def counts(plan):
    return [number for _, number in plan.counts]


def sds_1(username, secondary=""):
    return {
        "School.csv": "SIS ID,Name\n1,Oak",
        "Student.csv": "SIS ID,School SIS ID,First Name,Last Name,Student Number\n11,1,Ana,Lee,77",
        "Teacher.csv": "SIS ID,School SIS ID,First Name,Username,Secondary Email\n"
        f"21,1,Jo,{username},{secondary}",
        "Section.csv": "SIS ID,School SIS ID,Section Name\n31,1,3A",
        "StudentEnrollment.csv": "Section SIS ID,SIS ID\n31,11",
        "TeacherRoster.csv": "Section SIS ID,SIS ID\n31,21",
    }


def test_case_43_microsofts_uk_format():
    assert run("43-*").problems == []
    assert exported() == [
        "p2,Felix,Dunmore,2018-01-03,,Larkfield Primary,3 Wren",
        "p3,Callum,Reeve,2016-09-22,,Larkfield Primary,4 Heron",
        "p1,Nora,Whitlock,2018-06-14,,Larkfield Primary,3 Wren",
    ]
    assert who_sees_whom() == {"jalder": "Felix Nora"}


@pytest.mark.parametrize("name", ["Oakfield", "Renamed here"])
def test_case_46_a_school_is_known_by_its_id(name):
    School.objects.create(name="Oakfield")
    run("46-*-a.zip", school="Oakfield")
    School.objects.update(name=name)
    assert counts(run("46-*-b.zip")) == [1, 1, 1, 1, 6]
    assert (School.objects.get().name, Student.objects.count()) == (name, 10)


def test_another_systems_school_with_the_same_id_stays_apart_unless_the_admin_says():
    run(export())
    elm = export(orgs="o,Elm", users="a,Cy,Fox b,Di,Day t,Val,Yu,v@example.org u,Wes,Li,w@example.org")
    assert run(elm, {"school:o": "same"}).new_schools == []
    assert run(elm).new_schools == ["Elm"]
    assert who_sees_whom() == {"t": "Ana Ben", "v": "Cy Di"}
    assert not run(elm).changes_anything and not run(export()).changes_anything


def test_classes_that_swap_names_keep_their_students():
    run(export())
    before = dict(SchoolClass.objects.values_list("roster_id", "pk"))
    assert run(export(classes="A,3B,o,year B,3A,o,year")).students == []
    assert SchoolClass.objects.get(pk=before["A"]).name == "3B" and SchoolClass.objects.count() == 2


def test_the_schools_own_number_finds_a_student(world, signed_in):
    run("46-*-a.zip")
    ada = Student.objects.get(named_q("N0001"))
    found = signed_in(world.admin).post(reverse("schools:find"), {"text": "N0001"}, follow=True)
    assert [student for student, _ in found.context["rows"]] == [ada] and ada.roster_id == "s1"

    def listed():
        form = ListedConsentForm({"students": "N0001"}, school=ada.school)
        form.is_valid()
        return form.cleaned_data.get("students")

    assert listed() == [ada.pk]
    Student.objects.filter(roster_id="s2").update(student_number="N0001")
    assert listed() is None


def test_past_records_match_on_the_schools_own_number(world, signed_in):
    Student.objects.filter(pk=world.student.pk).update(student_number="N1")
    page = ImportPage(signed_in(world.counsellor), reverse("past_records:upload"))
    page.upload("Student ID,Date,Outcome,Outcome source\nN1,2024-03-01,yes,clinician")
    page.apply()
    assert Outcome.objects.get().student == world.student


def test_a_list_by_number_and_a_bundle_by_id_are_about_the_same_children():
    by_number = "ID,Name,Class\nN1,Ana Lee,3A\nN2,Ben Ray,3A\n"
    run(by_number, school="Oak")
    assert counts(run(export())) == [0, 2, 0, 0, 0]
    assert counts(run(by_number, school="Oak")) == [0, 0, 0, 0, 2]
    assert sorted(Student.objects.values_list("roster_id", "student_number")) == [("a", "N1"), ("b", "N2")]


def test_a_number_given_out_again_is_another_child():
    run(export())
    users = OAK["users"].replace("a,Ana,Lee", "z,Zed,Poe")
    run(export(users=users, roles=OAK["roles"].replace("a,s", "z,s"), enrollments="1,A,z,student"))
    assert dict(Student.objects.values_list("given_name", "is_active")) == {"Ana": 0, "Ben": 1, "Zed": 1}


def test_case_51_the_primary_school():
    run("51-*")
    assert exported() == ["s1,Ana,Lee,,,Main,3A"]


@pytest.mark.parametrize(
    ("user", "roles"),
    [
        ("a,Ana,Lee", "a,student,e,secondary a,student,o,primary"),
        ("a,Ana,Lee,,,o", "a,student,e,primary a,student,o,primary"),
        ("a,Ana,Lee", "a,student,e,primary,2027-02-01 a,student,o,primary,,2027-02-01"),
    ],
)
def test_the_primary_school_in_one_roster_1_2(user, roles):
    enrolments = "1,S,a,student 2,A,a,student"
    run(
        export(orgs="e,Elm o,Oak", users=user, roles=roles, classes="S,Swim,e A,3A,o", enrollments=enrolments)
    )
    assert exported() == ["a,Ana,Lee,,,Oak,3A"]
    for status in ("active", "tobedeleted"):
        assert not run(export("delta", roles=f"a,student,e,secondary,,,{status}")).changes_anything


def test_case_52_a_teachers_school_address():
    run("52-*")
    assert User.objects.get().email == "jo@school.example"


@pytest.mark.parametrize(
    ("answer", "emails"),
    [("@Oak.example", ["jng@oak.example"]), ("secondary", ["jo@home.example"]), ("none", [])],
)
def test_a_user_name_without_a_domain_is_asked_about(answer, emails):
    files = sds_1("JNg", "jo@home.example")
    assert [each.key for each in run(files).roster.account.unanswered] == ["domain"]
    with pytest.raises(TableError, match="not a domain"):
        run(files, {"domain": "oak school"})
    assert run(files, {"domain": answer}).applied
    assert [each.email for each in User.objects.all()] == emails
    assert Student.objects.get().student_number == "77"


@pytest.mark.parametrize(
    ("row", "seen"),
    [
        ("1,B,a,student", {"t": "Ben", "u": "Ana"}),
        ("1,B,b,student", {"t": "Ben", "u": "Ben"}),
        ("1,,,student,,,tobedeleted", {"t": "Ben"}),
        ("3,B,t,teacher", {}),
        ("3,A,u,teacher", {"u": "Ana Ben"}),
        ("1,A,a,student,2027-02-01", {"t": "Ben"}),
        ("9,B,a,student", {"t": "Ana Ben", "u": "Ana"}),
    ],
)
def test_a_delta_knows_an_enrolment_by_its_id(row, seen):
    run(export())
    assert run(export("delta", enrollments=row)).problems == []
    assert who_sees_whom() == seen
    assert not run(export("delta", enrollments=row)).changes_anything


def test_new_enrolment_ids_are_kept_without_showing_as_changes():
    run(export())
    renumbered = " ".join(f"x{row}" for row in OAK["enrollments"].split())
    assert not run(export(enrollments=renumbered)).changes_anything
    run(export("delta", enrollments="x1,B,a,student x4,B,t,teacher"))
    assert who_sees_whom() == {"t": "Ana Ben"}


def test_a_role_that_ended_is_the_leaving_date():
    run(export())
    run(export("delta", roles="a,student,o,primary,,2026-12-18"))
    assert Student.objects.get(is_active=False).left_on == dt.date(2026, 12, 18)


def test_a_bad_optional_cell_costs_that_cell():
    plan = run(export(demographics="a,soon b,2018-04-02", enrollments="1,A,a,student,#REF! 2,A,b,student"))
    assert (plan.problems, exported()) == ([], ["a,Ana,Lee,,,Oak,3A", "b,Ben,Ray,2018-04-02,,Oak,3A"])
    assert sum("The cell is left out" in note for note in plan.notes) == 2


def test_an_unknown_status_is_asked_about():
    files = export(roles=OAK["roles"].replace("a,student,o", "a,student,o,,,,paused"))
    assert [each.key for each in run(files).roster.account.unanswered] == ["status:paused"]
    run(files, {"status:paused": "left"})
    assert exported() == ["b,Ben,Ray,,,Oak,3A"]


def test_every_file_row_and_column_is_accounted_for():
    files = export(orgs="d,District o,Oak", users=OAK["users"] + " p,Pat,Lee")
    files["users.csv"] = files["users.csv"].replace("SourcedId\n", "SourcedId,password\n") + ",,,,hunter2"
    plan = run(files | {"courses.csv": "sourcedId\nk"})
    assert "users.csv: 4 rows used, 1 skipped. Columns not needed: password." in plan.notes
    assert "Not read, as not needed or marked absent: courses.csv." in plan.notes
    skipped = plan.roster.account.skipped_rows
    assert {("orgs.csv", 2), ("users.csv", 6)} <= skipped.keys() and "hunter2" not in repr(skipped)


def test_a_roster_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MOST_STUDENTS", 1)
    with pytest.raises(TableError, match="more than 1 students"):
        run(export())
    monkeypatch.setattr(bundle_files, "MOST_BUNDLE_ROWS", 9)
    with pytest.raises(TableError, match="9 rows in all"):
        run(export())
