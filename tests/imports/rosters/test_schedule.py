"""Classes, enrolments and teaching start and end on their days, and nothing stale is left to happen."""

import datetime as dt
import random

import pytest
from django.urls import reverse

from screening.access import scope
from screening.audit.log import Action
from screening.imports.rosters.planning.remarks import class_remarks, student_remarks
from screening.imports.rosters.tasks import make_due_changes
from screening.models.accounts import User
from screening.models.audit import LogEntry
from screening.models.schools import Enrolment, School, SchoolClass, Student, Teaching
from screening.privacy.erasure import erase
from screening.privacy.merging import merge_students
from screening.privacy.record import as_json, whole_record
from screening.schools import students
from screening.schools.classes import close_classes
from screening.staff import people, teaching
from screening.windows.rollover import start_new_year
from tests.support.bundles import OAK, export, run, set_clock, who_sees_whom
from tests.support.imports import exported

pytestmark = pytest.mark.django_db
# On 1 February Ana moves from 3A to 3B, and Uma takes 3A over from Tess.
CHANGING = (
    "1,A,a,student,,2027-02-01 5,B,a,student,2027-02-01 2,A,b,student "
    "3,A,t,teacher,,2027-02-01 6,A,u,teacher,2027-02-01"
)


@pytest.fixture(autouse=True)
def on(monkeypatch):
    def go_to(moment, worker=True):
        set_clock(monkeypatch, moment)
        if worker:
            make_due_changes()
        return who_sees_whom()

    go_to("2027-01-04")
    return go_to


@pytest.fixture
def admin():
    return User.objects.create_user("admin@example.org", "Admin", is_admin=True)


def running():
    return sorted(SchoolClass.objects.filter(is_active=True).values_list("name", flat=True))


def places():
    return " ".join(sorted(f"{row.split(',')[1]}:{row.split(',')[-1]}" for row in exported()))


def named(name):
    return SchoolClass.objects.unclosed().get(name=name)


def test_case_49_terms_and_start_dates(on):
    plan = run("49-*")
    assert (running(), who_sees_whom(), places()) == (["3A"], {"now": "Ana Cy"}, "Ana:3A Ben: Cy:3A")
    assert "Scheduled for 1 Apr 2027: 3A: now@x.example stops teaching it; 3A: sub@x" in "".join(plan.notes)
    assert student_remarks(plan.students[0]) == ["joins Music Spring on 1 Mar 2027"]
    assert class_remarks(plan.classes[1])[:2] == ["starts on 1 Mar 2027", "closes on 20 Jun 2027"]
    assert not run("49-*").changes_anything
    assert on("2027-02-28") == {"now": "Ana Cy"}
    assert on("2027-03-01") == {"now": "Ana Cy", "future": "Ana"}
    assert on("2027-04-01") == {"sub": "Ana Cy", "future": "Ana"}
    assert Teaching.objects.get(school_class=named("3A")).kind == "class_teacher"
    assert not run("49-*").changes_anything
    assert (on("2027-06-25"), running()) == ({}, [])
    assert set(Enrolment.objects.values_list("ended_on", flat=True)) == {dt.date(2027, 6, 20)}
    assert LogEntry.objects.filter(what=teaching.taken_away("", "")[0]).count() == 1


def test_case_50_a_clever_term_ends_after_its_last_day(on):
    assert run("50-*").applied and (running(), who_sees_whom()) == ([], {})
    assert on("2026-12-18") == {} and run("50-*").applied
    assert [on("2026-12-18"), on("2026-12-19")] == [{"past": "Ana"}, {}]


def test_an_export_that_ended_over_a_year_ago_is_taken_as_current_unless_the_admin_says(on):
    on("2028-06-01")
    assert run("50-*").roster.account.assumed["ended:sections"] == "ignore" and running() == ["Art"]
    assert run("50-*", {"ended:sections": "follow"}).applied and running() == []


@pytest.mark.parametrize(
    ("tables", "after"),
    [
        ({"enrollments": "1,A,a,student,,2027-02-01 2,A,b,student 3,A,t,teacher"}, {"t": "Ben"}),
        ({"enrollments": "1,A,a,student 2,A,b,student 3,A,t,teacher,,2027-02-01"}, {}),
        ({"academicSessions": "year,2026-08-20,2027-02-01"}, {}),
        ({"roles": OAK["roles"].replace("a,student,o", "a,student,o,,,2027-02-01")}, {"t": "Ben"}),
        ({"roles": OAK["roles"].replace("t,teacher,o", "t,teacher,o,,,2027-02-01")}, {}),
    ],
)
@pytest.mark.parametrize("worker", [True, False])
def test_access_ends_at_the_schools_own_midnight_even_with_no_worker(on, tables, after, worker):
    School.objects.create(name="Oak", time_zone="Asia/Kolkata")
    run(export(**tables))
    assert on("2027-01-31T18:29", worker) == {"t": "Ana Ben"}
    assert on("2027-01-31T18:30", worker) == after
    taught = scope.classes_taught(User.objects.get(name="Tess Ng"))
    assert [each.given_name for place in taught for each in scope.students_in(place)] == list(after.values())


def test_one_term_that_follows_another_is_one_enrolment(on):
    run(export(enrollments="1,A,a,student,,2027-02-01 2,A,a,student,2027-02-01,2027-05-01 3,A,t,teacher"))
    assert on("2027-02-01") == {"t": "Ana"} and Enrolment.objects.count() == 1
    assert on("2027-05-01") == {}


@pytest.mark.parametrize(
    ("later", "expected", "seen"),
    [
        (export(), "Ana:3A Ben:3A", {"t": "Ana Ben"}),
        (export("delta", enrollments="5,B,a,student,,,tobedeleted"), "Ana: Ben:3A", {"u": "Ben"}),
        (
            export("delta", enrollments="5,B,a,student,2027-05-01 3,A,t,teacher"),
            "Ana: Ben:3A",
            {"t": "Ben", "u": "Ben"},
        ),
        (export("delta", enrollments="6,B,u,teacher,2027-02-01"), "Ana:3B Ben:3A", {"u": "Ana"}),
        (export("delta", roles="a,student,o,,,,tobedeleted u,teacher,o,,,,tobedeleted"), "Ben:3A", {}),
        (export("delta", academicSessions="year,2026-08-20,2027-01-20"), "Ana: Ben:", {}),
        ("ID,Name,Class\na,Ana Lee,3C\nb,Ben Ray,3A\n", "Ana:3C Ben:3A", {"u": "Ben"}),
        ("ID,Name,Class\na,Ana Lee,3A\nb,Ben Ray,3A\n", "Ana:3B Ben:3A", {"u": "Ben"}),
    ],
)
def test_a_later_import_replaces_what_it_speaks_of(on, later, expected, seen):
    run(export(enrollments=CHANGING))
    assert run(later).applied and not run(later).changes_anything
    assert (on("2027-02-01"), places()) == (seen, expected)


def test_a_delta_puts_a_class_in_a_term_that_it_knows_by_id(on):
    run(export())
    run(export("delta", classes="M,Music,o,spring", enrollments="7,M,a,student 8,M,u,teacher"))
    assert (who_sees_whom(), places()) == ({"t": "Ana Ben"}, "Ana:3A Ben:3A")
    assert Enrolment.objects.current().count() == 2
    assert on("2027-03-01") == {"t": "Ana Ben", "u": "Ana"}


def test_next_years_class_of_the_same_name_is_another_class(on):
    run(export())
    last_years = named("3A")
    terms = "next,2027-08-20,2028-06-20"
    run(export(academicSessions=terms, classes="N,3A,o,next", enrollments="1,N,a,student 2,N,u,teacher"))
    assert on("2027-08-20") == {"u": "Ana"} and named("3A") != last_years


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda by, ana: students.join_class(by, ana, named("3A")), "Ana:3A Ben:3A"),
        (lambda by, ana: students.join_class(by, ana, named("3A"), True), "Ana:3A Ana:3B Ben:3A"),
        (lambda by, ana: students.leave_class(by, ana, named("3B")), "Ana: Ben:3A"),
        (lambda by, ana: (students.leave(by, ana), students.come_back(by, ana)), "Ana: Ben:3A"),
        (lambda by, ana: students.transfer(by, ana, School.objects.create(name="Elm")), "Ana: Ben:3A"),
        (lambda by, ana: close_classes(by, SchoolClass.objects.filter(name="3B")), "Ana: Ben:3A"),
        (erase, "Ben:3A"),
        (lambda by, ana: merge_students(by, Student.objects.get(roster_id="b").pk, ana.pk), "Ben:3A Ben:3B"),
    ],
)
def test_an_admins_change_to_a_student_overrules_the_schedule(on, admin, change, expected):
    run(export(enrollments=CHANGING))
    change(admin, Student.objects.get(roster_id="a"))
    on("2027-02-01")
    assert places() == expected
    assert Enrolment.objects.unended().count() == expected.count(":3")


def test_a_merge_into_another_school_cancels_classes_to_come(on, admin):
    run(export(enrollments=CHANGING))
    twin = Student.objects.create(school=School.objects.create(name="Elm"), given_name="Ana")
    merge_students(admin, twin.pk, Student.objects.get(roster_id="a").pk)
    on("2027-02-01")
    assert places() == "Ana: Ben:3A"


@pytest.mark.parametrize(
    ("change", "teachers"),
    [
        (lambda by, tess, uma: teaching.assign(by, tess, [named("3A")], "class_teacher"), ["t", "u"]),
        (lambda by, tess, uma: teaching.unassign(by, uma, named("3A")), []),
        (lambda by, tess, uma: (people.mark_as_left(by, uma), User.objects.update(is_active=True)), []),
    ],
)
def test_an_admins_change_to_a_teacher_overrules_the_schedule(on, admin, change, teachers):
    run(export(enrollments=CHANGING))
    change(admin, User.objects.get(name="Tess Ng"), User.objects.get(name="Uma Orr"))
    assert sorted(on("2027-02-01")) == teachers


def test_a_new_year_leaves_nothing_scheduled(on, admin):
    run(export(enrollments=CHANGING + " 7,M,b,student", classes=OAK["classes"] + " M,Music,o,spring"))
    start_new_year(admin, School.objects.get(), {named("3A").pk: "3B", named("3B").pk: "4B"}, True, False)
    before = places(), running(), who_sees_whom()
    seen = on("2027-12-01")
    assert (places(), running(), seen) == before and "Music" not in running()


def test_what_is_scheduled_is_on_the_pages_and_in_the_whole_record(admin, signed_in):
    run(export(enrollments=CHANGING, classes=OAK["classes"] + " M,Music,o,spring"))
    ana, client = Student.objects.get(roster_id="a"), signed_in(admin)
    page = client.get(reverse("schools:student", args=[ana.pk])).text
    assert "Leaves on 1 Feb" in page and "Joins on 1 Feb" in page
    page = client.get(named("3A").get_absolute_url()).text
    assert "stops on 1 Feb" in page and "Starts on 1 Feb" in page and "closes on 20 Jun" in page
    assert "Starting on 1 Mar" in client.get(ana.school.get_absolute_url()).text
    record = as_json(whole_record(admin, ana, Action.VIEWED))["record"]
    assert (
        record["enrolment"][0]["ends_on"] == record["plannedenrolment"][0]["starts_on"] == dt.date(2027, 2, 1)
    )


@pytest.mark.parametrize("seed", range(6))
def test_waiting_gives_what_importing_on_the_day_would(on, seed):
    chance, days = random.Random(seed), [f"2027-{month:02}-01" for month in range(1, 8)]

    def some_export():
        roles = {"a": "student", "b": "student", "t": "teacher", "u": "teacher"}
        rows = [
            f"{number},{chance.choice('ABM')},{who},{roles[who]},{chance.choice(['', *days])},"
            f"{chance.choice(['', '', '', *days])}"
            for number, who in enumerate("abtu" * 5)
        ]
        return export(enrollments=" ".join(rows), classes=OAK["classes"] + " M,Music,o,spring")

    run(some_export())
    run(latest := some_export())
    for day in sorted(chance.sample(days[1:], 3)):
        waited = on(day), places(), running()
        assert run(latest).applied
        assert (who_sees_whom(), places(), running()) == waited
