"""What is asked about a class list, and where each answer leads."""

import datetime as dt

import pytest

from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.models.schools import SchoolClass
from screening.schools.names import place_key
from tests.imports.rosters.lists import asked, read, stored

pytestmark = pytest.mark.django_db
ANA, BEN = "|Ana|Lee|||", "|Ben|Ray|||"
ROSE = "Name,Year,Class\nAna Lee,3,Rose\nBen Ray,4,Rose"
ROBINS = "Name,Sex,DOB\nRobins,,\nAna Lee,,2018-04-02"


@pytest.mark.parametrize(
    ("text", "key", "answer", "right"),
    [
        (ROSE, "mixed-years", "split", [ANA + "3 Rose", BEN + "4 Rose"]),
        (ROSE, "mixed-years", "together", [ANA + "Rose", BEN + "Rose"]),
        (ROBINS, "row:2", "heading", ["|Ana|Lee|2018-04-02||Robins"]),
        (ROBINS, "row:2", "skip", ["|Ana|Lee|2018-04-02||"]),
        (ROBINS, "row:2", "student", ["|Ana|Lee|2018-04-02||", "|Robins||||"]),
        ("Name,DOB\nAna Lee,\nKim Ng,1980-04-02", "row:3", "skip", [ANA]),
        ("Name,Status\nAna Lee,Active\nBen Ray,Guest", "status:guest", "left", [ANA]),
        ("Name,Status\nAna Lee,Active\nBen Ray,Guest", "status:guest", "current", [ANA, BEN]),
        ("Name,Date left\nAna Lee,\nBen Ray,Easter", "left-on:easter", "left", [ANA]),
        ("Name,Status,Date left\nAna Lee,Active,2020-01-01", "left-but-active", "current", [ANA]),
        ("Name,Remarks\nAna Lee,left-handed\nBen Ray,TC given", "note:tc", "left", [ANA]),
        ("Name,Sex\nAna Lee,U\nBen Ray (left),M", "note:left", "left", [ANA]),
        ("Name,Now\nAna Lee,\nBen Ray,Withdrawn", "column:now", "status", [ANA]),
        ("Name,Base\nAna Lee,3A", "column:base", "class", [ANA + "3A"]),
        ("Name,Base\nAna Lee,3A", "column:base", "skip", [ANA]),
        ("Name,Class,New class\nAna Lee,2A,3A", "column:newclass", "class", [ANA + "3A"]),
        ("Name,Class,Wing\nAna Lee,III,B", "column:wing", "section", [ANA + "III B"]),
        ("Name,Our ref\nAna Lee,77", "column:ourref", "student_id", ["77" + ANA]),
        ("Name,Born on\nAna Lee,2018-04-02", "column:bornon", "birth_date", ["|Ana|Lee|2018-04-02||"]),
        ("Name,Initial\nKaviya,S", "column:initial", "family_name", ["|Kaviya|S|||"]),
        ("Name,Section\nAna Lee,A", "year", "3", [ANA + "3 A"]),
        ("Name,Class\nAna Lee,03:00:00", "class-dates", "month-day", [ANA + "3 A"]),
        ("Name,Class\nAna Lee,1-Mar", "class-dates", "day-month", [ANA + "1-3"]),
        ("Name,Class\nAna Lee,3A\n<b>Ben</b>,3A", "odd-names", "errors", [ANA + "3A"]),
        ("Name,Class\nAna Lee2,3A", "odd-names", "keep", ["|Ana|Lee2|||3A"]),
        ("Name,Class\nAna Lee,3A\nMrs Kale,3A", "odd-names", "errors", [ANA + "3A"]),
        ("Name\nPatil Anvi\nSmith Tom", "name-order", "family-first", ["|Anvi|Patil|||", "|Tom|Smith|||"]),
        ("Name\nHale Tom\nFinch Ada", "name-order", "family-first", ["|Ada|Finch|||", "|Tom|Hale|||"]),
        ("Name,Class\nAna Lee,3A\nBen Ray,3B -> 3A", "several-classes", "last", [ANA + "3A", BEN + "3A"]),
        ("Name\nElm (Year 4)\nAna Lee", "row:2", "heading", [ANA + "Elm Year 4"]),
        ('Name,Class\nAna Lee,3A\n"Ben Ray\nRaj Ray",3A', "odd-names", "errors", [ANA + "3A"]),
        ("Name,Role\nAna Lee,student\nBen Ray,monitor", "role:monitor", "student", [ANA, BEN]),
        ("Name,School\nAna Lee,Acorns\nBen Ray,Bees", "schools", "chosen", [ANA, BEN]),
    ],
)
def test_nothing_is_stored_until_the_answer_gives_the_right_import(text, key, answer, right):
    assert (asked(read(text)), stored()) == ([key], [])
    assert (asked(read(text, {key: answer})), stored()) == ([], right)


def test_a_list_that_does_not_show_the_order_of_its_names_is_asked_about():
    text = "Name\nTóth Réka\nKiss Bence\nNagy Lili\nVarga Máté\nFarkas Zsófi\nSzabó Áron"
    assert (asked(read(text)), stored()) == (["name-order"], [])
    read(text, {"name-order": "family-first"})
    assert "|Réka|Tóth|||" in stored()


def test_family_names_in_capitals_show_the_order():
    text = "Name\nTÓTH Réka\nKISS Bence\nNAGY Lili\nVARGA Máté\nFARKAS Zsófi\nSZABÓ Áron"
    assert asked(read(text)) == [] and "|Bence|KISS|||" in stored()


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("Name,Year,Class\nAna Lee,3,Y3/4\nBen Ray,4,Y3/4", [ANA + "Y3/4", BEN + "Y3/4"]),
        ("Name,Year,Class\nAna Lee,Y3,Oak\nBen Ray,III,oak", [ANA + "Oak", BEN + "Oak"]),
        ("Name,Year,Std,Div\nAna Lee,2026-27,3,A", [ANA + "3 A"]),
        ("Name,Class,Section name\nAna Lee,3,Rose", [ANA + "3 Rose"]),
        ("Name,Std\nAna Lee,III", [ANA + "III"]),
        ("Student #,Last,First\n77,Lee,Ana", ["77" + ANA]),
        ("ID,Name,Class\n1,Ana Lee,3A\n1,Ben Ray,3B", [ANA + "3A", BEN + "3B"]),
        ("Name,Father's name\nLee Ana,Raj Lee", [ANA]),
        ("Name,Photo consent,SEN status,Previous class,Joined\nAna Lee,no,Exited,2A,2022-09-01", [ANA]),
        ("LIST OF CLASS III - A (SESSION 2026-27)\nS.No,Name\n1,MASTER Ana Lee", [ANA + "III - A"]),
        ("Class :,III,Section :,B\nRoll No,Name,Sex,DOB\n1,Ana Lee,,", [ANA + "III B"]),
        ("Oak Class - Mrs Day,\nName,Sex\nAna Lee,U", [ANA + "Oak Class"]),
        ("Name,Class\n**Ana Lee**,3A.\nBen Ray,3\uff21", [ANA + "3A", BEN + "3A"]),
        ("Class list,\nAcademic Year 2026-27,\nName,Sex\nAna Lee,U", [ANA]),
        (
            "Name,Sex\nGrade 3 (Mrs Day),\nAna Lee,U\nMr Fox - Grade 3,\nBen Ray,U",
            [ANA + "Grade 3 Mrs Day", BEN + "Grade 3 Mr Fox"],
        ),
        (
            "Name,Sex\nYear 3,\nSection A,\nAna Lee,U\nSection B,\nBen Ray,U",
            [ANA + "Year 3 A", BEN + "Year 3 B"],
        ),
    ],
)
def test_what_the_file_shows_is_not_asked(text, right):
    assert (asked(read(text)), stored()) == ([], right)


def test_every_column_and_every_other_row_is_in_the_account():
    text = "Roll,Name,Class,Phone,Spare,Role\n,Class 3A,,,,\n1,Ana Lee,,5,,student\n2,Kim Ng,,6,,teacher"
    account = read(text).roster.account
    assert sorted([*account.used_columns, *account.skipped_columns]) == list(range(6))
    assert all(account.skipped_columns.values())
    assert [account.skipped_rows["", number].reason for number in (2, 4)] == [
        "a heading: 3A",
        "an adult's row",
    ]
    assert stored() == [ANA + "3A"]


def test_an_odd_name_that_was_accepted_is_not_asked_about_again():
    read("ID,Name\n1,Sam Ray 3rd", {"odd-names": "keep"})
    assert asked(read("ID,Name\n1,Sam Ray 3rd")) == []


def test_a_row_is_what_a_person_says_even_unasked():
    read("Name\nClass 3A\nGreat Tits\nAna Lee\nBen Ray", {"row:3": "heading", "row:5": "skip"})
    assert stored() == [ANA + "Great Tits"]


@pytest.mark.parametrize(
    ("heading", "cells", "answers", "consents"),
    [
        ("Consent", "Y,refused,,pending", {}, [True, False, None, None]),
        ("Consent", "x,yes?", {"consent:x": "no", "consent:yes-maybe": "blank"}, [False, None]),
        ("Opt out", "yes,no", {"column:optout": "opted_out"}, [False, None]),
    ],
)
def test_consent_is_never_defaulted(heading, cells, answers, consents):
    rows = (
        f"{name} Lee,3A,{cell}"
        for name, cell in zip(["Al", "Bo", "Cy", "Di"], cells.split(","), strict=False)
    )
    text = "\n".join([f"Name,Class,{heading}", *rows])
    assert asked(read(text)) == sorted(answers)
    assert [each.consent for each in read(text, answers).roster.entries] == consents


def test_a_leaving_date_to_come_is_kept_unless_it_is_everyones():
    def dates(*days):
        rows = (f"{name} Lee,3A,{day}" for name, day in zip(["Al", "Bo", "Cy"], days, strict=True))
        return [each.left_on for each in read("\n".join(["Name,Class,Exit date", *rows])).roster.entries]

    assert dates("2027-06-05", "", "") == [dt.date(2027, 6, 5), None, None]
    assert dates(*["2027-06-05"] * 3) == [None] * 3


def test_a_column_of_free_text_is_not_asked_about_value_by_value():
    with pytest.raises(ChoiceNeeded, match="more than 25 values"):
        read("Name,Status\n" + "".join(f"Ana Lee,see note {number}\n" for number in range(30)))


def test_a_class_for_each_child_is_asked_about():
    text = "Name,Reg\n" + "".join(f"Ana Le{letter},R{number}\n" for number, letter in enumerate("abcdefghij"))
    assert asked(read(text)) == ["tiny-classes"]
    assert read(text, {"tiny-classes": "ignore"}).applied and not SchoolClass.objects.exists()


def test_spacing_does_not_make_another_class():
    read("Name,Class\nAna Lee,3A")
    assert not read("Name,Class\nAna Lee,3 A").changes_anything
    for one, other in [("III A", "III-A"), ("III - A", "IIIA"), ("Year 3", "Year3"), ("1 - 2", "1-2")]:
        assert place_key(one) == place_key(other)
    assert len(set(map(place_key, ["1-2", "12", "1 2", "X I", "XI", "K-1", "K1"]))) == 7
