"""What every endpoint shares: pages, strict input, safe retries and the rate limit."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from screening.api.tasks import forget_receipts
from screening.models.api import Receipt
from screening.models.checklists import Checklist
from screening.models.schools import Student
from screening.privacy.erasure import erase
from tests.support.api import Api, token_headers
from tests.support.world import World


def at_once(times, headers, call):
    def in_own_connection(_):
        try:
            return call(Client(headers=headers))
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(in_own_connection, range(times)))


@pytest.mark.parametrize("limit", [1, 2, 4, 500])
def test_pages_skip_nothing_when_a_student_is_erased_between_them(world, limit):
    for student in world.students * 3:
        Checklist.objects.create(student=student)
    api = Api(world.counsellor)
    every = api.ids("checklists/")
    page = api.get(f"checklists/?limit={limit}")
    seen = [each["id"] for each in page["results"]]
    remaining = [each for each in every if each not in world.student.checklists.values_list("pk", flat=True)]
    erase(world.admin, world.student)
    while page["next"]:
        page = api.get(page["next"])
        seen += [each["id"] for each in page["results"]]
    assert len(every) == 9
    assert [each for each in seen if each in remaining] == remaining


@pytest.mark.parametrize("address", ["students/", "checklists/", "cases/", "classes/", "windows/"])
def test_a_list_takes_a_fixed_number_of_queries(world, address):
    api = Api(world.staff("both", teaches=world.school_class, counsels=world.school))

    def queries():
        with CaptureQueriesContext(connection) as made:
            api.get(address)
        return len(made)

    world.flag()
    few = queries()
    for number in range(5):
        world.flag(world.add_student())
        world.school.classes.create(name=number)
        world.school.windows.create(opens_on="2020-01-01", closes_on="2020-01-02")
    assert queries() == few


@pytest.mark.parametrize(
    "query",
    [
        "shcool=1",
        "school=1&school=2",
        "school=",
        "level=",
        "school=" + "9" * 30,
        "limit=501",
        "saved_after=0001-01-01T00:00:00Z",
        "cursor=%%%",
        "cursor=12",
        "cursor=1-" + "9" * 30,
    ],
)
def test_a_bad_filter_is_named_and_never_passed_over(world, query):
    error = Api(world.counsellor).get(f"checklists/?{query}", 400)
    assert list(error["fields"]) == [query.partition("=")[0]]


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ({"screening_consent": False}, "screening_consent"),
        ({"birth_date": "03/04/2017"}, "birth_date"),
        ({"given_name": "a\0b"}, "given_name"),
        ({"given_name": "\ud800"}, "given_name"),
        ({"\ud800": 1}, "\ud800"),
        ([], "body"),
        ("null", "body"),
    ],
)
def test_a_bad_body_is_named(world, body, named):
    assert list(Api(world.admin).patch(f"students/{world.student.pk}/", body, 400)["fields"]) == [named]


def test_a_form_body_is_told_what_to_send(world):
    refused = Api(world.admin).client.post("/api/v1/score/", {"careless": "yes"})
    assert (refused.status_code, "application/json" in refused.json()["error"]) == (415, True)


def test_only_declared_operations_reach_a_handler(world):
    client = Api(world.admin).client
    for method in ("HEAD", "OPTIONS", "PUT"):
        assert client.generic(method, "/api/v1/students/").status_code == 405


@pytest.mark.parametrize("query", ["is_active=maybe", "may_screen=", "may_screen=null"])
def test_a_filter_of_yes_or_no_takes_nothing_else(world, query):
    assert list(Api(world.admin).get(f"students/?{query}", 400)["fields"]) == [query.partition("=")[0]]


def test_only_lists_take_filters(world):
    api, query = Api(world.admin), f"?school={world.other_school.pk}"
    api.get(f"students/{world.student.pk}/{query}", 400)
    api.post(f"students/{query}", {"school": world.school.pk, "given_name": "Noor"}, 400)
    api.get("me/?limit=1", 400)


def test_a_missing_slash_is_not_redirected_into_a_read(world):
    assert "slash" in Api(world.admin).post("students", {}, 404)["error"]


def test_a_retry_adds_one_student_and_keeps_nothing_about_them(world):
    api, new = Api(world.admin), {"school": world.school.pk, "given_name": "Noor"}
    api.post("students/", new | {"birth_date": "2190-01-01"}, 422, key="noor-1")
    first = api.post("students/", new, 201, key="noor-1")
    assert api.post("students/", new, 201, key="noor-1") == first
    assert "different request" in api.post("students/", new | {"sex": "F"}, 422, key="noor-1")["error"]
    assert Api(world.admin).post("students/", new, 201, key="noor-1") != first
    receipts = list(Receipt.objects.values())
    assert "noor" not in str(receipts).lower()
    assert receipts[0]["request_hash"] != receipts[1]["request_hash"]

    erase(world.admin, Student.objects.get(pk=first["id"]))
    api.post("students/", new, 404, key="noor-1")
    Receipt.objects.filter(result=first["id"]).update(created_at=timezone.now() - timedelta(hours=25))
    forget_receipts()
    assert Receipt.objects.count() == 1


def test_a_retried_delete_succeeds_no_second_time(world):
    api, address = Api(world.admin), f"schools/{world.other_school.pk}/"
    api.call("delete", address, status=204, key="gone")
    api.call("delete", address, status=404, key="gone")


def test_twins_that_arrive_together_add_one_student(transactional_db):
    world = World()
    new = {"school": world.school.pk, "given_name": "Noor"}
    headers = token_headers(world.admin) | {"Idempotency-Key": "twin"}
    responses = at_once(6, headers, lambda client: client.post("/api/v1/students/", new, "application/json"))
    added = Student.objects.get(given_name="Noor")
    assert {(each.status_code, each.json()["id"]) for each in responses} == {(201, added.pk)}


def test_the_rate_limit_is_exact_across_connections(transactional_db, settings, monkeypatch):
    world, settings.API_REQUESTS_A_MINUTE = World(), 10
    now = timezone.now().replace(second=20)
    monkeypatch.setattr(timezone, "now", lambda: now)
    headers = token_headers(world.teacher)
    responses = at_once(24, headers, lambda client: client.get("/api/v1/me/"))
    refused = [each for each in responses if each.status_code != 200]
    assert [(each.status_code, each["Retry-After"]) for each in refused] == [(429, "40")] * 14
    Api(world.other_teacher).get("me/")
    now += timedelta(seconds=40)
    assert Client(headers=headers).get("/api/v1/me/").status_code == 200


def test_the_framework_stays_out_of_the_start_of_commands():
    script = (
        "import sys, django; django.setup();"
        "print(sorted({'rest_framework', 'django_filters', 'drf_spectacular'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
