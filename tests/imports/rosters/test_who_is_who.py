"""Two rows, or a row and a student, are one child only on real evidence."""

import datetime as dt
import random

import pytest

from screening.imports.rosters.planning.known import KnownClass, KnownStudent
from screening.imports.rosters.planning.likeness import is_someone_else
from screening.imports.rosters.planning.matching import DIFFERENT, SAME, Matcher, Replies
from screening.imports.rosters.reading.class_list import read_class_list
from screening.imports.rosters.reading.roster import Entry, Links, Options
from screening.imports.rosters.reading.sources import open_source
from screening.models.schools import Student
from tests.imports.rosters.lists import read, stored
from tests.support.imports import TODAY

HEADER = "ID,Name,DOB,Sex,Class\n"


@pytest.mark.parametrize(
    ("before", "after", "is_doubtful"),
    [
        ("1,Tom Smith,,,3A", "1,Amy Smith,,,3A", True),
        ("1,Tom Smith,,,3A", "1,Tom Jones,,,3A", True),
        ("1,Aarav Shah,2018-04-02,M,3A", "1,Arnav Shah,2018-04-02,M,3A", True),
        ("1,Kiran Shah,,M,3A", "1,Kiran Shah,,F,3A", True),
        (",Kiran Shah,,M,3A", ",Kiran Shah,,F,3A", True),
        ("1,Aman Kumar,2018-04-02,,3A", "1,Aman Kumar,2016-01-05,,5B", True),
        ("1,Ana Lee,2018-04-02,,3A", "9,Ana Lee,2018-04-02,,4A", True),
        ("1,Ana Lee,2018-04-02,,3A", "1,Ana Lee,2018-02-04,,3A", False),
        ("1,Ana Lee,,,3A", "1,Ana Maria Lee,,,4A", False),
        ("1,Ben Ray,,,3A", "1,Ben Roy,,,4A", False),
        ("1,Cy Park,2018-04-02,M,3A", "1,Cyrus Park-Lee,2018-04-02,M,3A", False),
    ],
)
@pytest.mark.parametrize("answer", [SAME, DIFFERENT])
def test_a_changed_student_is_asked_about_and_the_answer_holds(db, before, after, is_doubtful, answer):
    read(HEADER + before)
    assert bool(read(HEADER + after).unanswered) == is_doubtful
    read(HEADER + after, replies=Replies(others=answer))
    assert Student.objects.count() == 1 + (is_doubtful and answer == DIFFERENT)
    again = read(HEADER + after)
    assert not again.questions and not again.changes_anything


def test_renumbered_children_keep_their_own_records(db):
    read(HEADER + "1,Ana Shah,2018-04-02,F,3A\n2,Anaya Shah,2018-04-02,F,3A\n3,Cy Fox,,,3A")
    before = dict(Student.objects.values_list("given_name", "pk"))
    text = HEADER + "2,Ana Shah,2018-04-02,F,3A\n1,Anaya Shah,2018-04-02,F,3A\n4,Cy Fox,,,3A\n3,Bo Day,,,3A"
    assert len(read(text).unanswered) == 4
    read(text, replies=Replies(others=SAME))
    assert dict(Student.objects.exclude(given_name="Bo").values_list("given_name", "pk")) == before
    assert [row.split("|")[1] for row in stored()] == ["Anaya", "Ana", "Bo", "Cy"]


@pytest.mark.parametrize(
    ("columns", "one", "other", "children"),
    [
        ("Parent,Relationship", "Pat,Mother", "Sam,Father", 1),
        ("DOB", "2018-01-01", "2018-01-01", 1),
        ("DOB,Father's name", "2018-01-01,Raj", "2018-01-01,Dev", 2),
        ("Sex", "F", "M", 2),
        ("Parent,Relationship", "Raj,Father", "Dev,Father", None),
        ("Roll no,DOB", "1,2018-01-01", "2,2018-01-01", None),
        ("Parent", "Raj", "Dev", None),
    ],
)
def test_namesakes_in_one_class(db, columns, one, other, children):
    text = f"Name,Class,{columns}\nKiran Shah,3A,{one}\nKiran Shah,3A,{other}\nAna Lee,3A\nBen Ray,3A"
    assert len(read(text).unanswered) == (children is None)
    read(text, replies=Replies(others=DIFFERENT))
    assert Student.objects.filter(given_name="Kiran").count() == (children or 2)


def test_two_rows_do_not_share_one_stored_student(db):
    read(HEADER + ",Ana Lee,,,3A")
    text = HEADER + ",Ana Lee,2018-04-02,,3A\n,Ana Lee,2017-11-05,,3A"
    assert read(text).unanswered
    read(text, replies=Replies(others=SAME))
    assert stored() == ["|Ana|Lee|2017-11-05||3A", "|Ana|Lee|2018-04-02||3A"]


def test_namesakes_whose_parents_answered_differently_are_not_paired_by_their_order(db):
    read("Name,Class\nAna Lee,3A\nAna Lee,3A", replies=Replies(others=DIFFERENT))
    assert len(read("Name,Class,Consent\nAna Lee,3A,yes\nAna Lee,3A,no").unanswered) == 2


@pytest.mark.parametrize(
    ("typed", "is_other"),
    [("Anvi P", False), ("A Patil", False), ("Patil Anvi", False), ("Aarav Patil", True)],
)
def test_a_past_record_with_a_brothers_id(typed, is_other):
    assert (
        is_someone_else(Entry("", "", "1", "Anvi", "Patil"), Entry("", "", "1", *typed.split())) == is_other
    )


def invented_child(chance):
    choices = (
        ["", "", *"123456"],
        ["Ana", "Anaya", "Tom"],
        ["Lee", "Shah"],
        ["", "2018-04-02", "2017-01-15"],
        ["", "F", "M"],
        ["3A", "4B"],
    )
    return list(map(chance.choice, choices))


def who_is_who(header, rows, students):
    """The stored student whom each row is taken for, or None if a person has to say."""
    text = "\n".join(map(",".join, [header, *rows]))
    roster = read_class_list(open_source({"a.csv": text.encode()}), Options(TODAY, "Oak"), Links())
    matcher = Matcher(roster, students, Replies())
    if matcher.questions:
        return None
    return sorted(
        (
            getattr(each.person, "pk", 0),
            sorted(repr((row.name, row.birth_date, row.sex, row.classes)).lower() for row in each.entries),
        )
        for each in matcher.subjects
    )


@pytest.mark.parametrize("seed", range(6))
def test_row_order_column_order_and_letter_case_never_change_who_is_who(seed):
    chance, header, settled = random.Random(seed), ["ID", "First name", "Last name", "DOB", "Sex", "Class"], 0
    for _ in range(60):
        children = [invented_child(chance) for _ in range(3)]
        students = [
            KnownStudent(
                *(
                    pk,
                    "Oak",
                    number and str(pk),
                    given,
                    family,
                    dt.date.fromisoformat(born) if born else None,
                    sex,
                ),
                *("", True),
                classes=[KnownClass(0, "Oak", school_class)],
            )
            for pk, (number, given, family, born, sex, school_class) in enumerate(children, 1)
        ]
        rows = [[each.roster_id, *child[1:]] for each, child in zip(students, children, strict=True)][1:]
        rows += [invented_child(chance) for _ in range(2)]
        expected = who_is_who(header, rows, students)
        settled += expected is not None
        order, case = chance.sample(range(6), 6), chance.choice([str.upper, str.lower])
        first, *others = (
            [case(row[at]) for at in order] for row in [header, *chance.sample(rows, len(rows))]
        )
        assert who_is_who(first, others, students) == expected, (children, rows)
    assert settled > 10
