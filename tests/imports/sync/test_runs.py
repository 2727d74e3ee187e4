"""What a run applies, what waits for the admin, and when runs start."""

import datetime as dt
import re

import pytest
from django.utils import timezone

from screening.imports.sync import managing
from screening.imports.sync.tasks import sync_if_due
from screening.jobs import running
from screening.models.audit import LogEntry
from screening.models.backups import BackupPlan
from screening.models.schools import Enrolment, PlannedEnrolment, School, Student, Teaching
from screening.models.sync import SyncRun, SyncService
from tests.support.imports import apply, exported, run_waiting_jobs
from tests.support.one_roster_service import Answer
from tests.support.threads import at_once

both_versions = pytest.mark.parametrize("service", ["1.1", "1.2"], indirect=True)
WAITING, FAILED = "The roster sync is waiting for you", "The roster sync failed"


def classes():
    current = Enrolment.objects.current().filter(student__school__name="Hill School", student__is_active=True)
    return dict(current.values_list("student__given_name", "school_class__name"))


@both_versions
def test_the_first_run_changes_nothing_until_it_is_accepted(new_sync):
    new_sync.save()
    new_sync.do("run")
    assert new_sync.night().by == new_sync.admin
    assert classes() == {}
    assert "The nightly sync is not on yet" in new_sync.html("/")

    page = new_sync.open_preview()
    assert "Asha Rao" in page.html and f"OneRoster {new_sync.service.version}" in page.html
    new_sync.accept(page)
    asha = Student.objects.get(roster_id="s0")
    assert (asha.family_name, asha.year_group, asha.sex, asha.birth_date.day) == ("Rao", "3", "F", 10)
    assert len(classes()) == 8
    assert Teaching.objects.get(school_class__name="Robins").teacher.email == "robins@example.org"
    assert "Students added: 8." in new_sync.html()
    assert "nightly sync" not in new_sync.html("/")


@both_versions
def test_a_night_applies_ordinary_changes(sync, service):
    assert sync.night().applied and "There was nothing to change" in sync.html()
    service.add_student("s8", "Ivy Zhang", "c1")
    service.data["users"]["s1"]["status"] = "tobedeleted"
    service.data["enrollments"]["s0-c0"]["endDate"] = str(School().today() - dt.timedelta(3))
    service.enrol("s0", "c1")
    assert sync.night().applied
    assert (classes()["Ivy"], classes()["Asha"], classes().get("Ben")) == ("Wrens", "Wrens", None)
    assert "Students added: 1. Students moved: 1. Students gone: 1." in sync.html()


def test_a_roster_that_is_here_already_can_be_accepted(sync):
    sync.client.post("/rosters/sync/remove/")
    assert not SyncService.objects.exists() and len(classes()) == 8
    sync.save()
    page = sync.open_preview()
    assert "Turn the nightly sync on" in page.html
    sync.accept(page)
    assert sync.night().applied


def drop(service, collection, *keys):
    for key in keys:
        del service.data[collection][key]


@both_versions
@pytest.mark.parametrize(
    ("change", "heading", "words"),
    [
        (lambda it: it.remove_users("s0", "s1", "s4"), WAITING, "remove 3 of 8 students"),
        (lambda it: drop(it, "enrollments", "s0-c0", "s1-c0", "s4-c1"), WAITING, "3 students out of a class"),
        (lambda it: drop(it, "users", "s0"), WAITING, "1 error in its records"),
        (
            lambda it: it.data["users"]["s0"].update(givenName="Omar", familyName="Haddad"),
            WAITING,
            "1 student could",
        ),
        (lambda it: it.remove_users(*(f"s{n}" for n in range(8))), FAILED, "empty list of demographics"),
        (lambda it: it.data["enrollments"].clear(), FAILED, "empty list of enrollments"),
        (lambda it: it.faults.update({("users", 2): Answer(body=b"{")}), FAILED, "cut short"),
        (lambda it: setattr(it, "secret", "replaced"), FAILED, "did not accept"),
    ],
)
def test_a_doubtful_night_changes_nothing_and_tells_the_admin(sync, service, change, heading, words):
    before = exported()
    service.add_student("s8", "Ivy Zhang", "c1") if heading == WAITING else None
    change(service)
    assert not sync.night().applied
    assert exported() == before
    home = sync.html("/")
    assert heading in home and words in home and "Asha" not in home


def test_a_school_that_vanishes_waits(sync, service):
    service.put("orgs", "dale", name="Dale School", type="school")
    service.add_class("c2", "Larks", "dale")
    service.add_student("s9", "Jo Quinn", "c2", school="dale")
    assert sync.night().applied
    service.remove_users("s9")
    drop(service, "classes", "c2")
    assert sync.night().doubts == ["The service no longer lists the students of 1 school."]


def test_a_mass_removal_waits_until_it_is_confirmed(sync, service):
    service.remove_users("s0", "s1", "s4")
    sync.night()
    sync.do("preview")
    page = sync.open_preview()
    assert "Confirm that these students have left" in page.start()
    assert WAITING in sync.html("/") and len(classes()) == 8
    sync.accept(page, confirm="on")
    assert WAITING not in sync.html("/") and len(classes()) == 5


def test_choosing_to_keep_absent_students_holds(sync, service):
    service.remove_users("s0", "s1", "s4")
    sync.do("run")
    page = sync.open_preview()
    page.update(coverage="nothing")
    sync.accept(page, coverage="nothing")
    assert sync.night().applied and len(classes()) == 8
    assert "only add and update" in sync.html()


def test_an_error_that_the_admin_has_seen_holds_up_no_later_night(sync, service):
    service.add_student("s8", "Ivy Zhang", "c1")
    service.data["users"]["s8"].update(givenName="", familyName="")
    assert sync.night().doubts
    sync.do("preview")
    sync.accept(sync.open_preview())
    assert sync.night().applied and "Left out for errors: 1 record" in sync.html()


@pytest.mark.parametrize("is_same", [True, False])
@pytest.mark.parametrize("case", ["ID reused", "namesake"])
def test_an_answer_about_a_match_holds_when_rows_move(sync, service, case, is_same):
    if case == "ID reused":
        service.data["users"]["s5"].update(givenName="Omar", familyName="Haddad")
    else:
        apply("School,Class,First name,Last name\nHill School,Larks,Omar,Haddad\n")
        service.add_student("s8", "Omar Haddad", "c1")
    assert sync.night().doubts
    sync.do("preview")
    page = sync.open_preview()
    name, same = re.search(r'name="(match:[^"]*)" value="(student-\d+)"', page.html).groups()
    answer = {name: same if is_same else "different"}
    page.update(**answer)
    sync.accept(page, **answer)
    students = Student.objects.count()
    service.add_student("s00", "Ivy Zhang", "c0", "2016-01-01")
    assert [sync.night().doubts, sync.night().doubts] == [[], []]
    assert Student.objects.count() == students + 1
    assert "Haddad" not in repr(list(SyncService.objects.values()))


def test_an_unknown_status_is_asked_about_once(sync, service):
    service.data["users"]["s0"]["status"] = "zx"
    assert sync.night().doubts == ["The roster raises 1 question for you to check."]
    sync.do("preview")
    page, answer = sync.open_preview(), {"answer:status:zx": "left"}
    page.update(**answer)
    sync.accept(page, **answer)
    service.data["users"]["s4"]["status"] = "zx"
    assert sync.night().applied and {"Asha", "Eli"}.isdisjoint(classes())


@pytest.mark.parametrize("choice", ["follow", "ignore"])
def test_a_guess_about_the_holidays_waits_and_its_answer_holds(sync, service, choice):
    service.data["academicSessions"]["year"]["endDate"] = str(School().today() - dt.timedelta(3))
    assert "1 question for you to check" in sync.night().doubts[0]
    sync.do("preview")
    page, answer = sync.open_preview(), {"answer:ended:classes": choice}
    page.update(**answer)
    sync.accept(page, confirm="on", **answer)
    assert sync.night().applied and sync.night().applied
    assert len(classes()) == {"follow": 0, "ignore": 8}[choice]
    sync.do("preview")
    assert "already agrees with" in sync.open_preview().html


@both_versions
def test_days_and_student_numbers_come_through(sync, service):
    service.add_student("s8", "Ivy Zhang", "c1")
    service.enrol("s8", "c0", beginDate=f"{School().today() + dt.timedelta(9)}T00:00:00.000Z")
    assert sync.night().applied and classes()["Ivy"] == "Wrens"
    planned = PlannedEnrolment.objects.get()
    assert (planned.student.student_number, planned.starts_on) == ("Ns8", School().today() + dt.timedelta(9))


def test_a_reply_with_no_students_waits_and_its_preview_says_why(sync, service):
    for number in range(8):
        service.add_user(f"s{number}", "Ann Aide", "aide")
    drop(service, "enrollments", *(key for key in list(service.data["enrollments"]) if key[0] == "s"))
    assert "cannot be read as a roster" in sync.night().doubts[0]
    sync.do("preview")
    assert "role of student" in sync.open_preview().html and len(classes()) == 8


def test_a_fault_that_has_passed_clears_by_itself(sync, service):
    service.faults["users", None] = Answer(500)
    assert sync.night().error
    service.faults.clear()
    assert sync.night().applied and FAILED not in sync.html("/")


@pytest.mark.parametrize("zone", ["Asia/Kolkata", "America/New_York"])
def test_it_runs_once_a_night_by_the_schools_clock(sync, monkeypatch, zone):
    """The days asked about include the one on which New York has no 2 am."""
    School.objects.filter(name="Hill School").update(time_zone=zone)
    school_zone = School.objects.get(name="Hill School").zone
    noon = dt.datetime(2031, 3, 7, 12, tzinfo=school_zone).astimezone(dt.UTC)
    SyncService.objects.update(last_night=noon.date())
    starts = []
    for half_hours in range(3 * 48):
        now = noon + dt.timedelta(minutes=30 * half_hours)
        monkeypatch.setattr(timezone, "now", lambda now=now: now)
        managing.start_if_due()
        if SyncRun.objects.filter(state="waiting").update(state="failed"):
            starts.append(f"{now.astimezone(school_zone):%d %H:%M}")
    assert starts == ["08 02:00", "09 03:00" if "York" in zone else "09 02:00", "10 02:00"]


def test_a_restored_copy_does_not_sync_until_it_takes_over(sync):
    SyncService.objects.update(last_night=None)
    BackupPlan.objects.create(pk=1, restored_as_of=timezone.now())
    sync_if_due()
    assert not managing.job_under_way()
    BackupPlan.take_over()
    sync_if_due()
    assert managing.job_under_way()


def test_schedulers_that_ask_together_start_one_run(transactional_db, sync):
    SyncService.objects.update(last_night=None)
    at_once(*[managing.start_if_due] * 4)
    assert SyncRun.objects.filter(by=None).count() == 1


def test_pausing_stops_the_nights_and_is_logged_with_all_else(sync, service):
    assert "Paused." in sync.do("pause")
    assert sync.night().by == sync.admin and service.asked == []
    sync.do("resume")
    managing.start_if_due()
    assert not managing.job_under_way()
    assert sync.night().applied
    sync.save(secret="")
    sync.client.post("/rosters/sync/remove/")
    entries = LogEntry.objects.filter(what__startswith="sync").order_by("pk")
    assert " ".join(each.what.removeprefix("sync_") for each in entries) == (
        "set_up started waiting agreed paused resumed started applied changed started waiting removed"
    )
    assert entries[0].summary == "nightly sync, set up: 127.0.0.1"


def test_a_run_can_be_stopped_while_it_waits_for_the_service(transactional_db, sync, service):
    service.add_student("s8", "Ivy Zhang", "c1")
    service.faults["users", 1] = lambda _: (
        at_once(lambda: managing.stop(sync.admin)) and Answer(429, headers={"Retry-After": 290})
    )
    assert "Stopped" in sync.do("run")
    assert "Ivy" not in classes() and FAILED not in sync.html("/")


def test_one_run_at_a_time_and_only_the_latest_are_kept(sync, monkeypatch):
    monkeypatch.setattr(managing, "RUNS_KEPT", 2)
    for _ in range(3):
        run = managing.start(sync.admin)
        assert "already under way" in sync.client.post("/rosters/sync/", {"do": "run"}, follow=True).text
        running.stop(run)
    assert SyncRun.objects.count() == 2


def test_an_old_preview_cannot_undo_a_newer_run(sync, service):
    service.add_student("s8", "Ivy Zhang", "c1")
    sync.do("preview")
    page = sync.open_preview()
    service.remove_users("s8")
    sync.night()
    assert "a newer run has replaced it" in page.start()
    run_waiting_jobs()
    assert "Ivy" not in classes()
