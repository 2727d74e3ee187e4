"""The queue, the search for students, and the digest."""

from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from screening.casework import cases
from screening.casework.queue import cases_in_queue
from screening.casework.second_look import asking
from screening.casework.second_look.answering import Impact, answer
from screening.casework.tasks import send_casework_mail
from screening.models.cases import Case
from screening.models.mail import QueuedMail
from screening.models.schools import School, SchoolClass
from tests.support.plans import save_plan


def listed(response):
    return [row.case for row in response.context["rows"]]


def test_among_equal_needs_the_due_date_decides(world):
    made = {}
    for name, priority, days in (("later", 2, 5), ("today", 2, 0), ("high", 1, 9), ("overdue", 2, -1)):
        made[name] = world.flag(world.add_student())
        cases.update_case(
            world.counsellor, made[name], None, priority, timezone.localdate() + timedelta(days)
        )
    assert list(cases_in_queue(world.counsellor)) == [made[n] for n in ("high", "overdue", "today", "later")]
    assert list(cases_in_queue(world.counsellor, overdue=True)) == [made["overdue"]]
    assert list(cases_in_queue(world.other_counsellor)) == []


def test_filters_go_in_the_address_and_names_do_not(world, signed_in):
    first, second = world.flag(world.students[0]), world.flag(world.students[1])
    cases.decide(world.counsellor, first, "closed")
    client = signed_in(world.counsellor)
    response = client.post("/cases/", {"state": "closed", "search": ""}, follow=True)
    assert response.redirect_chain == [("/cases/?state=closed", 302)]
    assert listed(response) == [first]
    response = client.post("/cases/", {"search": "brennan"}, follow=True)
    assert listed(response) == [second]
    assert "search=" not in response.text and "brennan" not in response.redirect_chain[0][0]


@pytest.mark.parametrize(
    "query",
    [
        "state=x",
        "owner=-1",
        "priority=9",
        "page=x",
        "page=-4",
        "school=%00",
        "school_class=x",
        "school_class=" + "9" * 30,
        "done=%00",
    ],
)
def test_a_mangled_address_still_shows_the_queue(world, signed_in, query):
    case = world.flag()
    assert listed(signed_in(world.counsellor).get(f"/cases/?{query}")) == [case]


def test_a_leavers_cases_count_as_having_no_owner(world):
    case, leaver = world.flag(), world.staff("leaver", counsels=world.school)
    cases.assign(world.counsellor, [case.pk], leaver)
    assert list(cases_in_queue(world.counsellor, owner="nobody")) == []
    leaver.counselled_schools.clear()
    assert list(cases_in_queue(world.counsellor, owner="nobody")) == [case]


def test_bulk_assignment(world, signed_in):
    ids = [world.flag(student).pk for student in world.students]
    client = signed_in(world.counsellor)
    for sent, message in (
        ({"owner": world.counsellor.pk}, "Tick the cases first"),
        ({"cases": ["x"], "owner": world.counsellor.pk}, "whole number"),
        ({"cases": ids, "owner": world.other_counsellor.pk}, "can only go to a counsellor"),
        ({"cases": ids[:2], "owner": world.counsellor.pk}, "2 cases assigned"),
    ):
        assert message in client.post("/cases/assign/", sent, follow=True).text
    assert list(Case.objects.order_by("pk").values_list("owner", flat=True)) == [world.counsellor.pk] * 2 + [
        None
    ]


@pytest.mark.parametrize("search", ["Émile", "ÉMILE o'dea", "O'Dea, Émile", "  mil ", "A-77"])
def test_students_are_found_as_people_type_them(world, signed_in, search):
    student = world.add_student("Émile", "O'Dea", roster_id="A-77")
    elsewhere = SchoolClass.objects.create(school=world.other_school, name="1A")
    namesake = world.add_student("Émile", "O'Dea", elsewhere, roster_id="A-77")
    found = signed_in(world.counsellor).post("/students/", {"search": search}, follow=True).context["page"]
    assert student in found and namesake not in found and world.student not in found


@pytest.mark.parametrize("search", ["%", "_", ","])
def test_punctuation_matches_nobody(world, signed_in, search):
    assert not signed_in(world.counsellor).post("/students/", {"search": search}, follow=True).context["page"]


def test_the_number_of_queries_does_not_grow(world, signed_in):
    case, client = world.flag(), signed_in(world.counsellor)

    def grow():
        cases.assign(world.counsellor, [world.flag(world.add_student()).pk], world.counsellor)
        teacher = world.staff(f"teacher{Case.objects.count()}", teaches=world.other_class)
        answer(asking.ask_teacher(world.counsellor, case, "second_teacher", teacher), Impact(comment="Hm"), 5)
        answer(asking.make_parent_link(world.counsellor, case)[0], Impact(), 7)
        asking.ask_teacher(world.counsellor, case, "impact", teacher)

    def queries():
        client.get("/cases/")
        with CaptureQueriesContext(connection) as captured:
            for address in ("/cases/", f"/cases/{case.pk}/", f"/students/{case.student_id}/"):
                assert client.get(address).status_code == 200
        return len(captured)

    grow()
    few = queries()
    for _ in range(4):
        grow()
    assert queries() == few


@pytest.fixture
def mail_at(settings, monkeypatch):
    settings.MAIL_CONFIGURED = True

    def run(day, hour):
        # 1 January 2035 is a Monday.
        with monkeypatch.context() as patch:
            patch.setattr(timezone, "now", lambda: datetime(2035, 1, day, hour, tzinfo=UTC))
            send_casework_mail()
        return QueuedMail.objects.count()

    return run


def test_the_digest_goes_once_each_weekday_and_names_no_child(world, mail_at):
    world.flag()
    assert [mail_at(1, 5), mail_at(1, 8), mail_at(1, 9), mail_at(2, 8), mail_at(6, 8)] == [0, 1, 1, 2, 2]
    mail = QueuedMail.objects.first()
    assert mail.to == world.counsellor.email
    assert "New: 1" in mail.body and "Overdue: 1" in mail.body
    assert not any(name in mail.subject + mail.body for name in world.student.name.split())


@pytest.mark.parametrize(
    ("zone", "times", "counts"),
    [
        # Monday 07:00 in Sydney is Sunday 20:00 in UTC, and Friday afternoon in California is Saturday.
        ("Australia/Sydney", [(7, 19), (7, 20), (8, 8), (12, 21)], [0, 1, 1, 1]),
        ("America/Los_Angeles", [(1, 14), (1, 15), (2, 2), (6, 2)], [0, 1, 1, 2]),
    ],
)
def test_the_digest_keeps_the_schools_hours(world, mail_at, zone, times, counts):
    world.flag()
    School.objects.update(time_zone=zone)
    assert [mail_at(*each) for each in times] == counts


def test_the_digest_asks_for_a_handover_even_with_no_case_open(world, mail_at):
    cases.decide(world.counsellor, save_plan(world.counsellor, world.flag()).case, "closed")
    world.student.enrolments.update(school_class=world.other_class)
    assert mail_at(1, 8) == 1
    assert "to hand over to new teachers: 1" in QueuedMail.objects.get().body


def test_the_digest_can_be_turned_off_and_on(world, signed_in, mail_at):
    world.flag()
    client = signed_in(world.counsellor)
    client.post("/cases/digest/")
    assert mail_at(1, 8) == 0
    client.post("/cases/digest/", {"wanted": ""})
    assert mail_at(1, 8) == 1
