"""What one transaction may do while another is half way through. SQLite has one writer at a time."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from django.db import connection, transaction
from django.urls import reverse

from screening.consent.recording import record_consent
from screening.models.schools import School, Student
from screening.privacy.erasure import erase
from screening.refusal import Refused
from screening.schools import students
from screening.schools.classes import save_school
from tests.support.imports import apply, finish, job
from tests.support.threads import at_once

pytestmark = pytest.mark.django_db(transaction=True)
ROSTER = "ID,Name,Year\n00001,Zuri Abara,4\n00002,Milo Brennan,4\n00003,Ines Castillo,4\n"


def elsewhere(pool, act):
    def run():
        try:
            return act()
        finally:
            connection.close()

    return pool.submit(run)


@contextmanager
def half_way_through(act):
    """Another connection has done `act`, and commits when the block ends or after three seconds."""
    done, release = threading.Event(), threading.Event()

    def hold():
        with transaction.atomic():
            act()
            done.set()
            return release.wait(3)

    with ThreadPoolExecutor(1) as pool:
        holding = elsewhere(pool, hold)
        assert done.wait(10)
        yield holding
        release.set()


@pytest.mark.parametrize(
    "change",
    [
        lambda world: apply(ROSTER, school="Oak Primary"),
        lambda world: record_consent(world.admin, [each.pk for each in world.students], True, True),
        lambda world: world.rate(world.student),
    ],
    ids=["import", "consent", "save"],
)
def test_a_class_can_be_read_while_its_students_are_being_changed(world, signed_in, change):
    """Reading writes the log, whose link to each student must not queue, or deadlock, behind a change."""
    client = signed_in(world.teacher)
    with half_way_through(lambda: change(world)) as holding:
        response = client.get(reverse("checklists:class", args=[world.school_class.pk, world.window.pk]))
    assert response.status_code == 200
    assert holding.result() or connection.vendor == "sqlite"


def test_an_import_does_not_undo_a_change_made_while_it_runs(world):
    work = job(ROSTER, school="Oak Primary").apply(None, lambda plan: True)
    with ThreadPoolExecutor(1) as pool:
        while next(work).doing != "Saving students":
            pass
        leaving = elsewhere(pool, lambda: students.leave(world.admin, world.student))
        threading.Event().wait(0.5)
        finish(work)
        leaving.result()
    assert Student.objects.filter(pk=world.student.pk, is_active=False, year_group="4").exists()


def test_a_double_click_adds_one_school(world):
    def add():
        try:
            return save_school(world.admin, School(name="Ash Primary"))
        except Refused:
            return None

    with half_way_through(add):
        at_once(add)
    assert School.objects.filter(name="Ash Primary").count() == 1


def test_changing_a_student_who_has_just_been_erased_is_refused(world):
    Student.objects.filter(pk=world.student.pk).delete()
    for change in (students.leave, students.come_back, students.save_details):
        with pytest.raises(Refused):
            change(world.admin, world.student)


def test_a_teacher_saves_while_an_import_is_planned_and_on_postgresql_while_it_is_written(world):
    work = job(ROSTER, school="Oak Primary").apply(None, lambda plan: True)
    reached = "Comparing the file with them" if connection.vendor == "sqlite" else "Saving their classes"
    with ThreadPoolExecutor(1) as pool, closing(work):
        while next(work).doing != reached:
            pass
        assert elsewhere(pool, lambda: world.rate(world.student)).result(timeout=10).level
        assert finish(work).applied


def test_an_erasure_waits_for_an_import_and_is_not_undone(world):
    work = job(ROSTER, school="Oak Primary").apply(None, lambda plan: True)
    with ThreadPoolExecutor(1) as pool:
        while next(work).doing != "Saving students":
            pass
        erasing = elsewhere(pool, lambda: erase(world.admin, world.student))
        threading.Event().wait(0.5)
        assert finish(work).applied
        erasing.result()
    assert list(Student.objects.values_list("year_group", flat=True)) == ["4", "4"]
