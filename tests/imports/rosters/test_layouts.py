"""Class lists as school systems and offices lay them out."""

import io

import openpyxl
import pytest

from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.reading.roster import Coverage, Options
from screening.imports.rosters.reading.sources import open_source
from screening.models.accounts import User
from screening.models.schools import School, Student
from screening.windows.rollover import start_new_year
from screening.windows.year_plan import Fate
from spreadsheets import TableError, limits
from tests.imports.rosters.lists import asked, read
from tests.support.imports import TODAY, apply, exported, finish

pytestmark = pytest.mark.django_db


def placed():
    return sorted(Student.objects.values_list("given_name", "enrolments__school_class__name"))


def apply_workbook(sheets):
    workbook, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, lines in sheets.items():
        sheet = workbook.create_sheet(title)
        for line in lines:
            sheet.append(line.split(","))
    workbook.save(stream)
    job = RosterImport(open_source({"list.xlsx": stream.getvalue()}), Options(TODAY, "Oak"))
    return finish(job.apply(None, lambda plan: True))


def test_a_workbook_with_a_sheet_for_each_class():
    plan = apply_workbook(
        {
            "Staff": ["Name", "Tess Tutor"],
            "3A": ["Name,DOB", "Ana Lee,2018-04-02"],
            "Empty": [],
            "3B": ["Our title", "DOB,Notes,Name", "2018-05-06,shy,Ben Ray", "soon,,Cy Fox"],
        }
    )
    assert exported() == [",Cy,Fox,,,Oak,3B", ",Ana,Lee,2018-04-02,,Oak,3A", ",Ben,Ray,2018-05-06,,Oak,3B"]
    assert any(note.startswith('Sheet "3B", row 4') for note in plan.notes)
    assert "Staff" in plan.roster.account.skipped_sheets


def test_a_class_column_or_an_unnamed_tab_is_not_overruled():
    apply_workbook({"Lower": ["Name,Class", "Ana Lee,3A"], "Upper": ["Name,Class", "Ben Ray,6B"]})
    apply_workbook({"Sheet1": ["Name", "Ana Lee", "Ben Ray"], "Sheet2": ["Name", "Cy Fox"]})
    assert placed() == [("Ana", "3A"), ("Ben", "6B"), ("Cy", None)]


def test_too_many_sheets_are_refused_and_not_passed_over():
    with pytest.raises(TableError, match="more than 100 sheets"):
        apply_workbook({f"Class {number}": ["Name"] for number in range(limits.MAX_SHEETS + 1)})


@pytest.mark.parametrize(
    "text",
    [
        "Name,Sex\nClass 3A,\nAna Lee,F\nBen Ray,M\nClass: 3B,\nCy Fox,M\nDi Day,F\n",
        "Class,Name\n3A,Ana Lee\n,Ben Ray\n3B,Cy Fox\n,Di Day\n",
    ],
)
def test_a_class_named_once_holds_the_students_below_it(text):
    apply(text, school="Oak")
    assert placed() == [("Ana", "3A"), ("Ben", "3A"), ("Cy", "3B"), ("Di", "3B")]


@pytest.mark.parametrize(("answer", "bens"), [("none", None), ("above", "3A")])
def test_an_ordinary_blank_class_is_asked_about(answer, bens):
    text = "Class,Name\n3A,Ana Lee\n,Ben Ray\n3B,Cy Fox\n3B,Di Day\n"
    assert asked(read(text)) == ["no-class"]
    read(text, {"no-class": answer})
    assert ("Ben", bens) in placed()


@pytest.mark.parametrize(
    "text",
    [
        "Last Name,First Name,Quiz\nDate,,Oct 12\nPoints,,100\nClass average,,80%\nDate,Ana,90\n",
        "Student,Quiz\n    Points Possible,10\nAna Date,9\n",
        "Name,Sex\nAna Date,F\nMales: 0 Females: 1 Total: 1,\nClass Teacher,Principal\n",
        "First Name [Required],Last Name [Required],Status [READ ONLY]\nAna,Date,Active\n",
    ],
)
def test_labels_are_not_students_and_students_are_not_labels(text):
    assert apply(text, school="Oak").problems == []
    assert exported()[0].startswith(",Ana,Date,") and Student.objects.count() == 1


@pytest.mark.parametrize(
    "text",
    [
        "Student,Sex,Year Group(s) this academic year,Reg. Form(s) this academic year\nAna Lee,F,4,4 A\n",
        "S.No.,Name of the Student,Father's Name,Boy/Girl,Std,Div\n1,Ana Lee,Raj Lee,2-Female,4,A\n",
    ],
)
def test_other_names_for_columns(text):
    apply(text, school="Oak")
    assert exported() == [",Ana,Lee,,F,Oak,4 A"] and Student.objects.get().year_group == "4"


@pytest.fixture
def next_year():
    """Its roster, at a school that has left everyone with no class."""
    apply("ID,Name,Class\n1,Ana Lee,3A\n2,Ben Ray,6A\n", school="Oak")
    admin, school = User.objects.create_user("ola@example.org", "Ola"), School.objects.get()
    start_new_year(admin, school, {each.pk: Fate.UNPLACED for each in school.classes.all()}, True, True)
    return "ID,Name,Class\n1,Ana Lee,4A\n"


def test_a_new_years_roster_waits_to_be_told_whether_those_it_omits_have_left(next_year):
    plan = apply(next_year)
    [question] = plan.roster.account.unanswered
    assert not plan.applied and "In no class and not in the file: 1 student" in question.text
    assert read(next_year, {question.key: "left"}).removed == 1
    assert Student.objects.get(is_active=False).given_name == "Ben"


def test_once_others_have_classes_a_student_with_none_is_taken_to_stay(next_year):
    assert read(next_year, {"in-no-class": "staying"}).applied
    plan = apply(next_year + "3,Cy Poe,4A\n")
    assert plan.applied and plan.roster.account.assumed["in-no-class"] == "staying"
    assert not Student.objects.filter(is_active=False).exists()


def test_a_file_that_covers_the_school_asks_nothing_about_last_years_leavers(next_year):
    assert apply(next_year, coverage=Coverage.SCHOOLS).notes == []
    assert Student.objects.get(is_active=False).given_name == "Ben"


@pytest.mark.parametrize(
    "heading", ["Surname Forename", "Surname Forename (legal)", "Legal Surname Forename", "Name (Last First)"]
)
def test_a_heading_says_that_the_family_name_comes_first(db, heading):
    apply(f"{heading}\nLee Ana\n", school="Oak")
    assert list(Student.objects.values_list("given_name", "family_name")) == [("Ana", "Lee")]


def test_an_id_is_measured_as_it_would_be_stored(db):
    plan = apply(f"ID,Name\n{'½' * 150},Ana Lee\n2,Bo Khan\n", school="Oak")
    assert [each.message for each in plan.problems] == ["This is longer than 200 characters."]
