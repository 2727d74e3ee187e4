from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from screening.consent.recording import record_consent
from screening.models.accounts import User
from screening.models.schools import School, Teaching
from screening.models.windows import Window
from screening.staff import invitations
from screening.web.setup.steps import setup_steps
from screening.windows import scheduling
from screening.windows.rollover import Fate, start_new_year
from tests.support.backups import make_key


@pytest.fixture
def world(world):
    make_key(world.admin)
    return world


def to_do():
    return [step.links[0].label for step in setup_steps() if not step.done and step.links]


def test_an_empty_installation_has_one_thing_to_do(db):
    assert to_do() == ["Add your school"]
    assert [step.title for step in setup_steps() if step.done] == ["Open the site on another device"]


def test_each_step_reopens_when_it_stops_being_true(world):
    assert to_do() == ["Import a roster"]
    world.other_school.delete()
    assert all(step.done for step in setup_steps())

    School.objects.update(consent_mode="")
    assert to_do() == ["Choose", "Send letters and see replies"]
    School.objects.update(consent_mode="opt_in")
    record_consent(world.admin, [world.student.pk], True, True)
    assert to_do() == []

    User.objects.filter(pk__in=[world.teacher.pk, world.counsellor.pk]).update(is_active=False)
    assert to_do() == ["Add a teacher to 3A", "Add a counsellor"]
    newcomer = User.objects.create_user("new@example.org", "Nia New")
    Teaching.objects.create(teacher=newcomer, school_class=world.school_class)
    world.admin.counselled_schools.add(world.school)
    assert to_do() == ["Invite staff"]
    invitations.new_link(world.admin, newcomer)
    assert to_do() == []

    Window.objects.update(opens_on=timezone.localdate() + timedelta(1))
    assert to_do() == ["See the window"]


def test_between_windows_a_school_is_set_up_until_a_new_year_starts(world, signed_in):
    world.other_school.delete()
    admin = signed_in(world.admin)
    assert "Teachers can start" in admin.get("/", follow=True).text
    scheduling.close_now(world.admin, world.window)
    assert "No window is open" in admin.get("/").text
    plan = {world.school_class.pk: "4B", world.other_class.pk: Fate.LEAVE}
    start_new_year(world.admin, world.school, plan, keep_classes=True, advance_year_groups=True)
    assert to_do() == ["Open a window"]


@pytest.mark.parametrize(("days_ago", "left"), [(200, []), (330, ["Open a window"])])
def test_a_year_that_came_by_roster_alone_asks_for_a_window_too(world, days_ago, left):
    world.other_school.delete()
    then = world.school.today() - timedelta(days_ago)
    world.school.windows.update(opens_on=then, closes_on=then)
    assert to_do() == left


def test_adding_a_teacher_from_the_list_comes_back_to_the_next_class(world, signed_in):
    world.add_student(school_class=world.other_class)
    Teaching.objects.all().delete()
    teacher = {"email": "Teacher@example.org", "kind": "class_teacher"}
    page = signed_in(world.admin).post(setup_steps()[2].links[0].address, teacher, follow=True)
    assert "Teacher now teaches 3A" in page.text and "Add a teacher to 4B" in page.text


def test_a_school_that_a_roster_left_empty_can_be_deleted_from_the_list(world, signed_in):
    signed_in(world.admin).post(setup_steps()[1].links[-1].address)
    assert to_do() == []


def test_teachers_cannot_start_while_a_class_waits_for_its_first_consent(world, signed_in):
    world.other_school.delete()
    School.objects.update(consent_mode="opt_in")
    older, admin = world.add_student(school_class=world.other_class), signed_in(world.admin)
    record_consent(world.admin, [world.student.pk], True, True)
    page = admin.get("/").text
    assert "Teachers can start" not in page and "In 1 of 2 classes at Oak Primary" in page
    record_consent(world.admin, [older.pk], False, False)
    assert "Teachers can start" in admin.get("/").text
    record_consent(world.admin, [each.pk for each in world.students], False, False)
    assert "In 2 of 2 classes" in admin.get("/").text


def test_home_asks_once_for_a_time_zone(world, signed_in):
    admin = signed_in(world.admin)
    School.objects.update(time_zone="")
    assert "Which time zone" in admin.get("/").text
    admin.post(reverse("schools:time_zone"), {"time_zone": "America/Los_Angeles"})
    assert "Which time zone" not in admin.get("/").text
