from concurrent.futures import ThreadPoolExecutor
from string import ascii_lowercase

import pytest
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from screening.imports.rosters.planning.matching import DIFFERENT, SAME, Replies
from screening.imports.rosters.planning.plan import Kind
from screening.imports.rosters.reading.choices import ChoiceNeeded
from screening.imports.rosters.reading.roster import Coverage
from screening.models.accounts import Role, User
from screening.models.schools import Enrolment, School, Student, Teaching
from tests.imports.rosters.lists import read
from tests.support.imports import apply, command, everything_stored, exported, finish, job

pytestmark = pytest.mark.django_db
HEADER = "Student ID,Name,DOB,School,Class\n"
ANA, BEN, CY = (
    "1,Ana Lee,2018-04-02,Oak,3A\n",
    "2,Ben Ray,2018-05-06,Oak,3A\n",
    "3,Cy Fox,2017-01-15,Oak,4B\n",
)


def kinds(plan):
    return {kind: len(changes) for kind in Kind if (changes := plan.of_kind(kind))}


def active():
    return sorted(Student.objects.filter(is_active=True).values_list("given_name", flat=True))


def test_a_preview_stores_nothing_and_the_same_file_twice_changes_nothing():
    before = everything_stored()
    assert kinds(finish(job(HEADER + ANA + CY).preview())) == {"added": 2}
    assert everything_stored() == before
    apply(HEADER + ANA + CY)
    before = everything_stored()
    assert apply(HEADER + ANA + CY).unchanged == 2
    assert everything_stored() == before


def test_ids_are_text_and_namesakes_with_ids_stay_apart():
    apply("ID,Name\n000123,Ana Lee\n123,Ana Lee\n", school="Oak")
    assert exported() == ["000123,Ana,Lee,,,Oak,", "123,Ana,Lee,,,Oak,"]


def test_added_changed_moved_and_gone():
    apply(HEADER + ANA + BEN + CY + "4,Di Orr,,Oak,4B\n")
    plan = apply(HEADER + ANA.replace("Lee", "Li") + BEN.replace("3A", "4B") + CY + "5,Ed Poe,,Oak,3A\n")
    assert kinds(plan) == {"added": 1, "changed": 1, "moved": 1, "gone": 1}
    assert [row.split(",", 1)[0] + row[-3:] for row in exported()] == ["3,4B", "1,3A", "5,3A", "2,4B"]
    assert (
        Enrolment.objects.get(student__given_name="Di").ended_on == Student.objects.get(roster_id="4").left_on
    )


def test_a_leaver_keeps_their_history_and_can_return(world):
    world.flag()
    everyone = command("export_roster")
    apply("".join(line for line in everyone.splitlines(True) if "Zuri" not in line))
    assert active() == ["Ines", "Milo"]
    assert kinds(apply(everyone)) == {"moved": 1}
    returned = Student.objects.get(given_name="Zuri", is_active=True, left_on=None)
    assert (returned.checklists.count(), returned.cases.count()) == (1, 1)


@pytest.mark.parametrize(
    ("coverage", "remaining"),
    [(None, "Ana Cy Di"), (Coverage.SCHOOLS, "Ana Di"), (Coverage.NOTHING, "Ana Ben Cy Di")],
)
def test_leavers_are_only_within_what_the_file_covers(coverage, remaining):
    apply(HEADER + ANA + BEN + CY + "4,Di Orr,,Elm,3A\n")
    apply(HEADER + ANA, coverage=coverage)
    assert active() == remaining.split()


def test_a_second_class_is_added_but_a_new_main_class_is_a_move():
    apply(HEADER + ANA + CY)
    apply("ID,Name\n1,Ana Lee\n", school_class="Choir")
    apply(HEADER + CY.replace("4B", "5B"))
    assert [row.rsplit(",", 1)[1] for row in exported()] == ["5B", "3A", "Choir"]


def test_an_id_moves_between_schools_only_with_its_name():
    apply(HEADER + ANA + BEN)
    plan = apply(HEADER + ANA.replace("Oak", "Elm") + "2,Zed Ng,,Elm,3A\n")
    assert kinds(plan) == {"added": 1, "moved": 1}
    assert Enrolment.objects.get(student__given_name="Ana", ended_on=None).school_class.school.name == "Elm"


@pytest.mark.parametrize(
    ("row", "where"),
    [
        ("2,,2018-05-06,Oak,3A", "Row 3, column B (Name)"),
        (",,2018-05-06,Oak,3A", "Row 3, column B (Name)"),
        ("1.23457E+11,Ben Ray,,Oak,3A", "Row 3, column A (Student ID)"),
        ("2,Ray, Ben,2018-05-06,Oak,3A", "Row 3"),
        ("1,Ben Ray,2018-05-06,Oak,3A", "Row 3"),
    ],
)
def test_an_invalid_row_is_named_and_is_not_a_leaver(row, where):
    apply(HEADER + ANA + BEN)
    before = exported()
    assert [problem.where for problem in apply(HEADER + ANA + row).problems] == [where]
    assert exported() == before


@pytest.mark.parametrize("born", ["31/02/2018", "2099-05-06", "tbc", "#REF!"])
def test_a_bad_optional_cell_costs_that_cell_and_is_reported(born):
    plan = apply(HEADER + ANA + f"2,Ben Ray,{born},Oak,3A\n")
    assert (exported()[1], plan.problems) == ("2,Ben,Ray,,,Oak,3A", [])
    assert any(note.startswith("Row 3, column C (DOB)") and born in note for note in plan.notes)


def test_blanks_and_null_do_not_erase():
    apply(HEADER + ANA)
    assert not apply(HEADER + "1,Ana Lee,NULL,Oak,NULL\n").changes_anything


def test_an_unused_column_neither_fails_a_row_nor_is_stored():
    plan = apply(f"Name,Medical,Joined\nAna Lee,asthma{'!' * 5000},31/31/31\n", school="Oak")
    assert (plan.problems, active()) == ([], ["Ana"])
    assert "asthma" not in everything_stored()


def test_a_failure_part_way_leaves_nothing():
    work = job(HEADER + ANA).apply(None, lambda plan: True)
    while next(work).doing != "Saving students":
        pass
    assert School.objects.exists()
    work.close()
    assert not School.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_imports_at_once_add_each_student_once():
    names = [f"Ana X{one}{two}" for one in ascii_lowercase[:15] for two in ascii_lowercase[:20]]

    def import_in_thread(_):
        try:
            return apply(HEADER + "".join(f",{name},,Oak,3A\n" for name in names)).unchanged
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(import_in_thread, range(2))) == [0, 300]
    assert (School.objects.count(), Student.objects.count()) == (1, 300)


def test_status_columns_mark_leavers():
    apply(HEADER + ANA + BEN)
    apply("ID,Name,Enroll_Status\n1,Ana Lee,0\n2,Ben Ray,2\n3,Cy Fox,3\n")
    assert (active(), Student.objects.count()) == (["Ana"], 2)
    apply("ID,Name,Active\n1,Ana Lee,0\n2,Ben Ray,1\n")
    assert active() == ["Ben"]


@pytest.mark.parametrize(
    "text", ["Ana Lee\nBen Ray", "Lee, Ana\nRay, Ben", "Pupils\n-----\nAna Lee\nBen Ray\nTotal: 2"]
)
def test_a_bare_list_of_names(text):
    apply(text, school="Oak", school_class="3A")
    assert exported() == [",Ana,Lee,,,Oak,3A", ",Ben,Ray,,,Oak,3A"]


def test_two_columns_of_one_name_are_asked_about():
    text = "Forename,Surname,Forename\nAna,Lee,Pat\n"
    with pytest.raises(ChoiceNeeded, match="columns A and C"):
        apply(text, school="Oak")
    apply(text, school="Oak", columns={"given_name": 0})
    assert active() == ["Ana"]


@pytest.mark.parametrize(
    ("stored", "row"),
    [
        (",Ana Lee,,Oak,3A", ",Ana Lee,,Oak,4B"),
        (",Ana Lee,2018-04-02,Oak,3A", ",Ana Lee,2018-02-04,Oak,3A"),
        (",Jennifer Lee,2018-04-02,Oak,3A", ",Jenny Lee,2018-04-02,Oak,3A"),
        (",Ana Lee,,Oak,3A", ",Anna Lee,,Oak,3A"),
        (",Ana Lee,2018-04-02,Oak,3A", "7,Ana Lee,2018-04-02,Oak,3A"),
    ],
)
@pytest.mark.parametrize(("answer", "students"), [(SAME, 1), (DIFFERENT, 2)])
def test_a_doubtful_match_is_asked_about_once(stored, row, answer, students):
    apply(HEADER + stored)
    unanswered = apply(HEADER + row)
    assert (len(unanswered.unanswered), unanswered.applied, unanswered.students) == (1, False, [])
    assert apply(HEADER + row, Replies(others=answer)).applied
    assert Student.objects.count() == students
    again = apply(HEADER + row)
    assert not again.questions and not again.changes_anything


def test_row_numbers_in_an_id_column_do_not_overwrite_another_child():
    apply("ID,Name\n1,Ana Lee\n", school="Oak", school_class="3A")
    assert apply("ID,Name\n1,Cy Fox\n", school_class="4B").unanswered[0].id_is_taken
    assert active() == ["Ana"]


def test_without_ids_a_row_per_contact_is_one_child_and_a_bare_repeat_is_asked_about():
    assert len(apply("Name,Class\nAna Lee,3A\nAna Lee,3A\n", school="Oak").unanswered) == 1
    plan = apply("Name,Class,Parent\nAna Lee,3A,Pat\nAna Lee,3A,Sam\n,,Jo\n", school="Oak")
    assert (active(), plan.problems) == (["Ana"], [])


def test_teachers_get_classes_but_no_password_role_or_way_back(world):
    User.objects.filter(pk=world.other_teacher.pk).update(is_active=False)
    rows = "Name,Class,Teacher,Teacher email,is_admin\nAna Lee,5A,{},{},yes\n"
    apply(rows.format('"Ng, Kim"', "KIM@example.org; other_teacher@example.org"), school="Ash")
    kim = User.objects.get(email="kim@example.org")
    assert (kim.roles, kim.has_usable_password()) == ({Role.TEACHER}, False)
    assert not User.objects.get(pk=world.other_teacher.pk).is_active

    school_class = kim.teachings.get().school_class
    Teaching.objects.create(teacher=world.teacher, school_class=school_class)
    apply(rows.format('"Poe, Jo"', "jo@example.org"), school="Ash")
    assert {each.teacher.name for each in school_class.teachings.all()} == {"Jo Poe", "Teacher"}


SETTLED = {"no-class": "none"}
ROWS = st.lists(
    st.tuples(
        st.sampled_from(["", "", "1", "01", "2"]),
        st.sampled_from(["Ana Lee", "Anna Lee", "=Ben Ray", "Cy"]),
        st.sampled_from(["", "2018-04-02", "2017-01-15"]),
        st.sampled_from(["Oak", "Elm"]),
        st.sampled_from(["", "3A", "4B"]),
    ).map(",".join),
    min_size=1,
    max_size=5,
).map(lambda rows: HEADER + "\n".join(rows))


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(ROWS, ROWS, st.sampled_from([SAME, DIFFERENT]))
def test_after_any_imports_a_repeat_and_the_export_change_nothing(first, second, answer):
    Student.objects.all().delete()
    read(first, SETTLED, Replies(others=DIFFERENT))
    if not read(second, SETTLED, Replies(others=answer)).questions:
        assert not read(second, SETTLED).students
    if exported():
        round_trip = finish(job(command("export_roster")).preview())
        assert (round_trip.students, round_trip.problems, round_trip.questions) == ([], [], [])


def test_a_leaver_gives_up_an_id_that_passes_to_another_child(db):
    apply("ID,First name,Last name,Class,Status\n7,Tom,Hale,3A,Active\n8,Ada,Finch,3A,Active\n", school="Oak")
    apply("ID,First name,Last name,Class,Status\n7,Tom,Hale,3A,Left\n8,Ada,Finch,3A,Active\n", school="Oak")
    reused = "ID,First name,Last name,Class\n7,Amy,Reeve,3A\n8,Ada,Finch,3A\n"
    assert not apply(reused, school="Oak").applied
    assert apply(reused, Replies(others="different"), school="Oak").applied
    assert dict(Student.objects.values_list("given_name", "roster_id")) == {"Tom": "", "Ada": "8", "Amy": "7"}
    assert not Student.objects.get(given_name="Tom").is_active
