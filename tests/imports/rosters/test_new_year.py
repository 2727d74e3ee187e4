"""Who teaches a class after a new year's roster, and on which day its changes fall."""

from datetime import timedelta

import pytest

from screening.imports.rosters.importing import RosterImport
from screening.imports.rosters.planning.matching import Replies
from screening.imports.rosters.progress import finish
from screening.imports.rosters.reading.roster import Coverage
from screening.imports.rosters.reading.sources import open_source
from screening.models.accounts import User
from screening.models.schools import Enrolment, SchoolClass, Student, Teaching
from screening.models.windows import Window
from screening.windows.rollover import Fate, start_new_year
from tests.support.imports import apply

HEADER = "ID,Name,School,Class,Teacher,Teacher email\n"


def new_children(teacher=","):
    return HEADER + f"71,Ana Lee,Oak Primary,3A,{teacher}\n72,Bo Ray,Oak Primary,3A,{teacher}\n"


def same_children(world, teacher=","):
    return HEADER + "".join(
        f"{each.roster_id},{each.name},Oak Primary,3A,{teacher}\n" for each in world.students
    )


def teachers_of_3a():
    teachings = Teaching.objects.filter(school_class__name="3A", school_class__is_active=True)
    return sorted(teachings.values_list("teacher__name", flat=True))


@pytest.fixture
def world(world):
    User.objects.filter(pk=world.teacher.pk).update(name="Tess Okafor")
    return world


@pytest.fixture
def rolled_over(world):
    Window.objects.all().delete()
    start_new_year(
        world.admin, world.school, {world.school_class.pk: "4B", world.other_class.pk: Fate.LEAVE}, True, True
    )
    assert teachers_of_3a() == ["Tess Okafor"]


@pytest.mark.parametrize(
    ("named", "teachers", "note"),
    [
        ("Nia Park,nia@example.org", ["Nia Park"], ""),
        ("Nia Park,", [], "Tess Okafor no longer teaches 3A"),
        ("Mrs Okafor,", ["Tess Okafor"], ""),
        ("T Okafor,teacher@example.org", ["Tess Okafor"], ""),
        *(
            (f'"{name}",', ["Tess Okafor"], "")
            for name in ("Okafor, T.", "Tessa Okafor", "N Park, T Okafor", "Mr Park / Miss Tess (Mon)")
        ),
        *(
            (f'"{name}",', [], "Tess Okafor no longer teaches 3A")
            for name in ("Tess Park", "Park, Tess", "Nia Okafor", "Mr N Okafor")
        ),
        ("TOK,", ["Tess Okafor"], "Tess Okafor still teaches 3A"),
        (",", ["Tess Okafor"], "Tess Okafor still teaches 3A"),
    ],
)
def test_the_roster_after_a_new_year_decides_who_teaches(rolled_over, named, teachers, note):
    notes = apply(new_children(named)).teacher_notes
    assert teachers_of_3a() == teachers
    assert [each.partition(" at ")[0] for each in notes] == ([note] if note else [])


def test_a_file_that_may_remove_nobody_says_who_keeps_the_class(rolled_over):
    plan = apply(new_children("Nia Park,nia@example.org"), coverage=Coverage.NOTHING)
    assert teachers_of_3a() == ["Nia Park", "Tess Okafor"]
    assert "Tess Okafor still teaches 3A" in plan.teacher_notes[0]


@pytest.mark.parametrize(
    ("named", "teachers", "note"),
    [
        ("Nia Park,nia@example.org", ["Nia Park"], "no longer teaches"),
        (",", ["Tess Okafor"], "still teaches"),
    ],
)
def test_a_new_year_by_roster_alone_deals_with_a_hand_added_teacher(world, named, teachers, note):
    (said,) = apply(new_children(named)).teacher_notes
    assert teachers_of_3a() == teachers and f"Tess Okafor {note} 3A" in said


def test_a_hand_added_teacher_keeps_the_same_children_and_is_mentioned_once(world):
    roster = same_children(world, "Nia Park,nia@example.org")
    assert "the file names another teacher" in apply(roster).teacher_notes[0]
    assert apply(roster).teacher_notes == []
    assert teachers_of_3a() == ["Nia Park", "Tess Okafor"]


@pytest.fixture
def days(world):
    """Oak's date and Elm's. They are 25 hours apart, so Oak's is always the later."""
    world.school.time_zone, world.other_school.time_zone = "Pacific/Kiritimati", "Pacific/Pago_Pago"
    world.school.save()
    world.other_school.save()
    return world.school.today(), world.other_school.today()


def apply_today(files):
    source = open_source({name: text.encode() for name, text in files.items()})
    return finish(RosterImport.as_of_today(source, Replies()).apply(None, lambda plan: True))


def test_a_student_leaves_by_their_own_schools_day(world, days):
    _, elm = days
    elm_class = SchoolClass.objects.create(school=world.other_school, name="1A")
    staying, leaving = (world.add_student(name, "Lee", elm_class) for name in ("Ana", "Bo"))
    rows = [(world.student, elm), (staying, elm), (leaving, elm - timedelta(30))]
    lines = (f"{each.roster_id},{each.name},{each.school.name},{day}\n" for each, day in rows)
    apply_today({"list.csv": "ID,Name,School,Leaving date\n" + "".join(lines)})
    for student, day in ((world.student, elm), (staying, None), (leaving, elm - timedelta(30))):
        assert (
            Student.objects.get(pk=student.pk).left_on
            == Enrolment.objects.get(student=student).ended_on
            == day
        )


def test_a_bundles_enrolment_ends_by_its_own_schools_day(world, days):
    apply_today(
        {
            "orgs.csv": "sourcedId,name,type\no,Oak Primary,school\ne,Elm Primary,school\n",
            "users.csv": "sourcedId,orgSourcedIds,role,givenName,familyName\n"
            "1,o,student,Ana,Lee\n2,e,student,Bo,Ray\n",
            "classes.csv": "sourcedId,title,schoolSourcedId\nx,Art,o\ny,Art,e\n",
            "enrollments.csv": "sourcedId,classSourcedId,schoolSourcedId,userSourcedId,role,endDate\n"
            f"a,x,o,1,student,{days[0]}\nb,y,e,2,student,{days[0]}\n",
        }
    )
    in_art = Enrolment.objects.filter(school_class__name="Art")
    assert list(in_art.values_list("student__given_name", flat=True)) == ["Bo"]
