"""Lists written without regard to the reader: each is read rightly, asked about or refused."""

import datetime as dt

import pytest
from openpyxl import load_workbook

from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.models.schools import Student
from tests.imports.rosters.lists import asked, read, stored
from tests.imports.rosters.office_lists import LISTS

pytestmark = pytest.mark.django_db

WRITTEN_ON = dt.date(2027, 1, 4)
ANSWERS = {
    "us-infinite-campus.csv": {"column:studentenddate": "left_on"},
    "us-skyward.xls": {"column:gen": "sex", "row:7": "skip"},
    "us-aeries.xlsx": {"column:statustag": "status"},
    "us-teachers-sheet.xlsx": {"note:movedaway": "left"},
    "us-from-word.txt": {"row:1": "heading", "row:2": "skip"},
    "england-sheet-for-each-class.xlsx": {"column:b": "family_name"},
    "india-udise.xlsx": {"column:entrystatus": "skip"},
    "india-whatsapp.txt": {"column:b": "birth_date", "row:1": "skip"},
    "india-erp.xls": {"initials": "family"},
}
REFUSED = {"india-hindi.csv": "No column was recognised", "india-side-by-side.xlsx": "side by side"}


def saved(name, folder):
    (folder / name).write_bytes(LISTS[name][0])
    return folder / name


def students():
    rows = Student.objects.values_list("roster_id", "given_name", "family_name", "birth_date", "sex")
    classes = rows.values_list(*rows.query.values_select, "enrolments__school_class__name")
    return sorted("|".join(str(cell or "") for cell in row) for row in classes)


def still_here(name):
    return sorted(child for child in LISTS[name][1] if not child.endswith("|left"))


@pytest.mark.parametrize("name", sorted(LISTS.keys() - REFUSED.keys()))
def test_it_asks_only_what_it_must_and_is_then_right(name, tmp_path):
    file, answers = saved(name, tmp_path), ANSWERS.get(name, {})
    assert asked(read(file, today=WRITTEN_ON)) == sorted(answers)
    plan = read(file, answers, today=WRITTEN_ON)
    assert (asked(plan), plan.problems) == ([], [])
    assert students() == still_here(name)


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_its_cause(name, tmp_path):
    with pytest.raises(ChoiceNeeded, match=REFUSED[name]):
        read(saved(name, tmp_path))


def test_a_list_in_hindi_is_read_once_its_columns_are_chosen(tmp_path):
    columns = {"student_id": 1, "full_name": 2, "birth_date": 4, "sex": 5, "class": 6}
    file = saved("india-hindi.csv", tmp_path)
    read(file, {"row:1": "header"}, columns=columns)
    assert students() == still_here(file.name)


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Nora,Whitlock\nTom,Hale", {"two-names": "given-family"}),
        ("1. Nora, Whitlock\n2. Tom, Hale", {"two-names": "given-family"}),
        ("Whitlock,Nora\nHale,Tom", {"two-names": "family-given"}),
        ("Nora Whitlock, Ada Finch\nTom Hale, Jo Hale", {"two-names": "name-other"}),
        ("1. Whitlock, Nora\n2. Hale, Tom", {}),
        ("1.\tNora Whitlock\n2.\tTom Hale", {}),
        ("Here you go\n1. Nora Whitlock\n2. Tom Hale", {"row:1": "skip"}),
        ("Name,First name\nWhitlock,Nora\nHale,Tom", {}),
        ("Name,First name\nNora Whitlock,Nora\nTom Hale,Tom", {}),
        ("Name,\nWhitlock,Nora\nHale,Tom", {"column:b": "given_name"}),
    ],
)
def test_names_in_two_parts_and_typed_lines(text, answers):
    assert asked(read(text)) == sorted(answers)
    read(text, answers)
    assert stored() == ["|Nora|Whitlock|||", "|Tom|Hale|||"]


def test_a_date_in_a_cell_of_its_own_leaves_the_columns_where_they_are():
    read("Hale,Tom,23/09/2018", columns={"family_name": 0, "given_name": 1, "birth_date": 2})
    assert stored() == ["|Tom|Hale|2018-09-23||"]


def test_one_name_with_initials_asks_nothing():
    assert asked(read("Name\nA.J. Lee\nTom Hale")) == []
    assert stored() == ["|A.J.|Lee|||", "|Tom|Hale|||"]


def test_boys_and_girls_say_nothing_of_the_next_class():
    read("Name\nClass 3A\nBoys\nTom Hale\nGirls\nAda Finch\nClass 3B\nSam Reed")
    assert stored() == ["|Ada|Finch||F|3A", "|Sam|Reed|||3B", "|Tom|Hale||M|3A"]


def test_the_lists_that_were_side_by_side_are_right_one_under_the_other(tmp_path):
    name = "india-side-by-side.xlsx"
    rows = list(load_workbook(saved(name, tmp_path)).active.values)
    stacked = [row[start : start + 4] for start in (0, 5) for row in rows]
    read("\n".join(",".join(str(cell or "") for cell in row) for row in stacked), {"note:left": "left"})
    assert students() == still_here(name)
