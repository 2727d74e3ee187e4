"""What each row and sheet is taken for, and how a person corrects that."""

import io
import random

import openpyxl
import pytest

from spreadsheets import Account, read_table
from spreadsheets.account import HEADER, LEFT_OUT, TITLE, TOTAL

MEANINGS = {"id": "id", "name": "name", "pupil name": "name", "dob": "dob", "born": "dob", "class": "class"}
MEANINGS |= {name: name for name in ("first name", "surname", "admission no", "sex")}


def read(content, **answers):
    account = Account({key.replace("_", ":"): answer for key, answer in answers.items()})
    return read_table(content, lambda heading: MEANINGS.get(heading.lower()), account=account)


def reasons(table):
    return {number: skipped.reason for (_, number), skipped in table.account.skipped_rows.items()}


def workbook(sheets, hidden=()):
    book, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, text in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for line in text.splitlines():
            sheet.append([cell or None for cell in line.split(",")])
    book.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("lines", "header"),
    [
        ("ID,Name,,Class\n,First name,Surname,", "ID,First name,Surname,Class"),
        ("ID,Born,,\n,Day,Month,Year", "ID,Born Day,Born Month,Born Year"),
        ("Student,,Father,\nName,DOB,Name,Phone", "Name,DOB,Father Name,Father Phone"),
        ("Student,,Parent,\nName,DOB,First name,Surname", "Name,DOB,Parent First name,Parent Surname"),
        ("Admission,Pupil,Roll,\nNo,Name,Number,Sex", "Admission No,Name,Number,Sex"),
        ("About,,Marks,\nName,DOB,Maths,Art", "Name,DOB,Maths,Art"),
        ("Teacher,Mrs Kale,,\nName,DOB,Sex,ID", "Name,DOB,Sex,ID"),
        ("Class,3A,,\nName,DOB,Sex,ID", "Name,DOB,Sex,ID"),
        ("Oak School,,,\n,Name,DOB,Sex", ",Name,DOB,Sex"),
    ],
)
def test_the_row_beside_the_header_adds_only_what_belongs_to_it(lines, header):
    table = read(f"{lines}\n1,2,3,4\n")
    assert (",".join(table.header), table.rows) == (header, [("1", "2", "3", "4")])
    assert set(reasons(table)) == {1, 2}


def test_a_record_under_a_gap_in_the_header_is_no_second_header():
    assert read("ID,Name,,Class\n,Ana,Lee,\n2,Ben,Ray,3A").rows[0] == ("", "Ana", "Lee", "")
    assert read("Name,\nDay,Ana\nRay,Ben").rows[0] == ("Day", "Ana")


def test_a_table_away_from_the_corner_keeps_its_place():
    table = read(workbook({"List": "\n\n,,Name,DOB\n,,Ana,2018", "Far": "\n" * 60 + "A note"}))
    assert table.cell_name(0, table.find("DOB")) == "Row 4, column D (DOB)"
    assert (table.rows, list(table.account.skipped_sheets)) == ([("", "", "Ana", "2018")], ["Far"])


@pytest.mark.parametrize(
    "line", ["Total,,2", ",Grand total:,2", "Boys: 1,Girls: 1,", "3A Total,,2", "2 pupils,,", "Average,,1.5"]
)
def test_a_total_is_skipped_wherever_it_is(line):
    table = read(f"Name,Class,Ticks\nAna,3A,1\n{line}\nBen,3B,1\n{line}\n")
    assert table.column(0) == ["Ana", "Ben"]
    assert reasons(table) == {1: HEADER, 3: TOTAL, 5: TOTAL}


@pytest.mark.parametrize(
    "line", ["Sum,Dara,1", "Mean,Sok,1", "Date,Ana,1", "Page,Tom,1", "boys,1,1", "-,Ana,-"]
)
def test_a_record_that_starts_like_a_total_is_kept(line):
    assert len(read(f"Surname,First name,Ticks\nLee,Ana,1\n{line}\n").rows) == 2


@pytest.mark.parametrize(
    ("line", "is_total"),
    [
        ("2,3A,,Total,Mum", True),
        ("2,,GRAND TOTAL:", True),
        ("2,3A,8,Total,", False),
        ("1,3A,,Ben,Total", False),
        ("1,Total,,,", False),
    ],
)
def test_a_total_is_known_by_the_label_that_stands_for_a_name(line, is_total):
    text = f"Ticks,Class,ID,Name,Note\n1,3A,7,Ana,\n{line}\n"
    table = read_table(text, ["id", "name"], naming={"id", "name"})
    assert (len(table.rows), reasons(table).get(3)) == ((1, TOTAL) if is_total else (2, None))


def test_a_reports_pages_repeat_its_title_and_header():
    page = "Oak School,,\nID,Name,\n,First name,Surname\n{},Ana,Lee\n-----,,\nPage 1 of 2,,\n"
    assert read(page.format(1) + page.format(2)).rows == [("1", "Ana", "Lee"), ("2", "Ana", "Lee")]


def test_a_second_list_below_the_first_keeps_its_own_columns():
    table = read("Name,DOB\nAna,2018\n\nBorn,Sex,Pupil name\n2017,M,Ben\n")
    assert (table.header, table.rows) == (("Name", "DOB", "Sex"), [("Ana", "2018", ""), ("Ben", "2017", "M")])


def test_a_person_can_correct_any_row():
    text = "Ana,3A\nName,Class\nBen,3A\nTotal,3\nCy,3B\n"
    assert read(text).column(0) == ["Ben", "Cy"]
    table = read(text, row_1="student", row_3="skip", row_4="student", row_99="skip")
    assert (table.column(0), reasons(table)) == (["Ana", "Total", "Cy"], {2: HEADER, 3: LEFT_OUT})
    assert read("Name,Class\nBen,3A", row_1="student").column(0) == ["Name", "Ben"]
    table = read("Class,Rose\n\nWho,Where\nBen,here", row_3="header")
    assert (table.header, reasons(table)) == (("Who", "Where"), {1: TITLE, 3: HEADER})


def test_sheets_like_the_best_are_read_and_the_rest_are_accounted_for():
    sheets = {
        "Staff": "Name,DOB,Sex,ID\nTess,1980,F,9",
        "3 A": "Oak School\nName,DOB,Sex\nAna,2018,F",
        "3B": "Born,Pupil name,House\n2017,Ben,Red",
        "Clubs": "Name,Club\nAna,Chess",
        "Dates": "Term starts",
        "3C": "Name,DOB,Sex\nCy,2016,M",
    }
    table = read(data := workbook(sheets, hidden=["3C"]))
    assert table.rows == [("Ana", "2018", "F", ""), ("Ben", "2017", "", "Red")]
    assert set(table.account.skipped_sheets) == {"Staff", "Clubs", "Dates", "3C"}
    assert [question.key for question in table.account.unanswered] == ["sheet:clubs"]
    assert table.account.skipped_rows["3 A", 1].cells[0] == "Oak School"
    answers = {"sheet_clubs": "skip", "sheet_3c": "read", "sheet_3b": "skip", "row_3-a_3": "skip"}
    table = read(data, **answers)
    assert (table.column(0), table.sheets, table.account.unanswered) == (["Cy"], ["3C"], [])


def test_a_sheet_with_no_header_is_asked_about_and_loses_no_row():
    data = workbook({"Page 1": "Name,DOB\nAna,2018", "Page 2": "Ben,2017\nCy,2016"})
    assert [question.key for question in read(data).account.unanswered] == ["sheet:page-2"]
    assert read(data, **{"sheet_page-2": "read"}).column(0) == ["Ana", "Ben", "Cy"]


@pytest.mark.parametrize("seed", range(200))
def test_every_row_with_anything_in_it_is_used_or_skipped_and_never_both(seed):
    chance = random.Random(seed)
    cells = ["", "", "Name", "DOB", "Class", "Day", "Year", "Father", "Ana", "Ben", "7", "Total", "---"]
    rows = [[chance.choice(cells) for _ in range(3)] for _ in range(8)]
    said = {
        f"row_{chance.randint(1, 8)}": chance.choice(["student", "header", "skip", "heading"]) for _ in "ab"
    }
    table = read("\n".join(map("\t".join, rows)), **said if seed % 2 else {})
    filled = [number for number, row in enumerate(rows, 1) if any(row)]
    assert sorted([*table.row_numbers, *reasons(table)]) == filled
    for number, row in zip(table.row_numbers, table.rows, strict=True):
        assert sorted(filter(None, row)) == sorted(filter(None, rows[number - 1]))
