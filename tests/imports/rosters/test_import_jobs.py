"""An import from a page is a job: all of it or none, with its file gone when it ends."""

import base64
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from screening.imports.rosters import applying
from screening.jobs import held, running
from screening.jobs.tasks import recover_jobs
from screening.models.accounts import User
from screening.models.cases import Outcome
from screening.models.rosters import RosterJob
from screening.models.schools import School, Student
from screening.privacy.erasure import erase
from tests.support.imports import ImportPage, everything_stored, held_uploads, run_waiting_jobs
from tests.support.world import World

LIST = "ID,Name,School,Class,DOB\n71,Ana Lee,Ash,1A,\n72,Bodhi: Ray,Ash,1A,\n"


def started(world, signed_in):
    page = ImportPage(signed_in(world.admin), reverse("rosters:upload"))
    page.upload(LIST)
    assert "Waiting to start" in page.start()
    return page


@pytest.fixture
def page(world, signed_in):
    return started(world, signed_in)


def assert_nothing_imported(page, why):
    html = page.after_the_worker()
    assert "Nothing was imported" in html and why in html
    assert not School.objects.filter(name="Ash").exists() and not held_uploads()


def go_quiet():
    RosterJob.objects.update(heard_at=timezone.now() - timedelta(minutes=10))


def test_the_result_can_be_reloaded_and_found_again_and_names_no_child(page):
    assert "not finished yet" in page.client.get(page.address).text
    for _ in range(2):
        html = page.after_the_worker()
        assert "The roster is imported" in html and "Students added</dt><dd>1<" in html
    assert "1 row was left out" in html and "Row 3." in html
    assert "Bodhi" not in everything_stored() and not held_uploads()
    assert page.shown_at in page.client.get(page.address).text


def test_a_waiting_file_is_encrypted_and_in_no_table_that_a_backup_reads(page):
    (kept,) = held_uploads()
    assert b"Ana" not in base64.b64decode(kept)
    sealed = held.fetch(RosterJob.objects.get())[0]
    assert sealed[:60] not in everything_stored()


def test_only_its_uploader_reaches_a_job(page, world, signed_in):
    other = signed_in(world.staff("second_admin", is_admin=True))
    assert [send(page.shown_at).status_code for send in (other.get, other.post)] == [404, 404]
    assert page.shown_at not in other.get(page.address).text


def test_stopping_stops_it(page):
    page.client.post(page.shown_at)
    assert_nothing_imported(page, "You stopped it")


def test_stopping_while_the_file_is_being_read_stops_it(page):
    running.run_here(
        RosterJob.objects.get(), lambda share, step: share > 0.5 and page.client.post(page.shown_at)
    )
    assert_nothing_imported(page, "You stopped it")


def test_stopping_too_late_says_so(page):
    run_waiting_jobs()
    html = page.client.post(page.shown_at, follow=True).text
    assert "had finished before it could be stopped" in html and "The roster is imported" in html


def test_a_change_while_it_waits_stops_it(page, world):
    Student.objects.filter(pk=world.student.pk).update(roster_id="71", given_name="Ana", family_name="Lee")
    assert_nothing_imported(page, "changed after your preview")


def test_an_uploader_who_is_no_longer_an_admin_imports_nothing(page, world):
    User.objects.filter(pk=world.admin.pk).update(is_admin=False)
    run_waiting_jobs()
    User.objects.filter(pk=world.admin.pk).update(is_admin=True)
    assert_nothing_imported(page, "no longer allowed")


def test_an_erasure_discards_a_waiting_file(page, world):
    erase(world.admin, world.student)
    assert not held_uploads()
    assert_nothing_imported(page, "was deleted before its turn")


def test_a_file_that_waited_too_long_is_deleted(world, signed_in, monkeypatch):
    monkeypatch.setattr(held, "HOURS_HELD", -1)
    assert_nothing_imported(started(world, signed_in), "waited too long")


@pytest.mark.parametrize(
    ("error", "why"), [(ValueError, "Something went wrong"), (OperationalError, "interrupted")]
)
def test_a_failure_half_way_leaves_nothing(page, monkeypatch, error, why):
    def fail(*_):
        raise error("Ana Lee")

    monkeypatch.setattr(applying, "_save_enrolments", fail)
    for _ in range(running.MAX_TRIES):
        run_waiting_jobs()
        go_quiet()
        recover_jobs()
    assert_nothing_imported(page, why)
    assert "Ana" not in everything_stored()


def test_a_long_save_is_unseen_until_it_ends_and_is_not_taken_for_stale(
    transactional_db, signed_in, monkeypatch
):
    page, save, seen = started(World(), signed_in), applying._save_enrolments, []

    def elsewhere(act):
        try:
            return act()
        finally:
            connection.close()

    def save_slowly(*arguments):
        save(*arguments)
        seen.append(pool.submit(elsewhere, lambda: page.client.get(page.shown_at).text).result())
        seen.append(pool.submit(elsewhere, Student.objects.filter(given_name="Ana").exists).result())
        seen.append(pool.submit(elsewhere, recover_jobs))
        time.sleep(0.3)

    monkeypatch.setattr(applying, "_save_enrolments", save_slowly)
    job = RosterJob.objects.get()
    with ThreadPoolExecutor(1) as pool:
        running.run_here(job, lambda share, step: go_quiet())
    assert 'value="60"' in seen[0] and seen[1:2] == [False] and seen[2].result() is None
    job.refresh_from_db()
    assert (job.state, job.tries) == ("done", 1)


def test_past_records_are_not_imported_if_consent_goes_while_they_wait(world, signed_in):
    page = ImportPage(signed_in(world.counsellor), reverse("past_records:upload"))
    page.upload("Student ID,Date,Outcome,Outcome source\n00001,2024-03-01,yes,clinician")
    page.start()
    Student.objects.update(screening_consent=False)
    assert_nothing_imported(page, "changed after your preview")
    assert not Outcome.objects.exists()
