"""Requests stored as one row each become invitations, links and replies, and nothing is lost."""

from datetime import timedelta

import pytest
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.test import Client
from django.utils import timezone

from screening.accounts.links import digest_of
from screening.audit import log
from screening.casework.second_look import asking
from screening.models.accounts import User
from screening.models.cases import Case
from screening.privacy.record import as_json, whole_record
from tests.casework.test_second_look import FULL

RELEASED = ("screening", "0002_append_only_log")


@pytest.fixture
def empty_database(transactional_db, tmp_path):
    usual = connections["default"]
    empty, on_postgresql = usual.copy(), usual.vendor == "postgresql"
    empty.settings_dict["NAME"] = f"{usual.settings_dict['NAME']}_old" if on_postgresql else tmp_path / "old"
    if on_postgresql:
        empty.settings_dict["OPTIONS"].pop("pool", None)
        usual.cursor().execute(f"CREATE DATABASE {empty.settings_dict['NAME']}")
    connections["default"] = empty
    yield empty
    empty.close()
    connections["default"] = usual
    if on_postgresql:
        usual.cursor().execute(f"DROP DATABASE {empty.settings_dict['NAME']}")


@pytest.mark.slow
def test_released_requests_are_kept_whole_and_their_links_still_work(empty_database):
    old = MigrationExecutor(empty_database).migrate([RELEASED]).apps

    def add(model, **fields):
        return old.get_model("screening", model).objects.create(**fields)

    now = timezone.now()
    school = add("School", name="Oak", consent_mode="opt_out")
    staff = add("User", email="c@example.org", name="Cam")
    student = add("Student", school=school, given_name="Zuri")
    case = add("Case", student=student)
    answers = {
        "answered_at": now,
        "learning": "yes",
        "friendships": "no",
        "daily_life": "unsure",
        "six_months": "yes",
    }

    def link(token, days=3):
        return {
            "kind": "parent",
            "parent_label": token,
            "token_hash": digest_of(token),
            "expires_at": now + timedelta(days),
        }

    for fields in (
        {"kind": "re_rating", "teacher": staff, "opens_on": now.date() + timedelta(9)},
        link("live"),
        link("expired", -1),
        link("revoked") | {"revoked_at": now},
        link("used") | answers | {"comment": "Sleeps badly", "checklist": add("Checklist", student=student)},
        {"kind": "impact", "teacher": staff, "teacher_told": True, "known_six_weeks": "no", **answers},
        {"kind": "second_teacher", "teacher": staff, "answered_at": now, "not_known": True},
    ):
        add("Request", case=case, asked_by=staff, school=school, **fields)
    requests = old.get_model("screening", "Request")
    shown = [field.name for field in requests._meta.fields if field.name != "token_hash"]
    before = [
        row
        | {"asked_by": "Cam", "school": "Oak", "teacher": row["teacher"] and "Cam"}
        | {"asks_full_form": False, "subject": ""}
        | {"language": "", "given_how": "", "typed_by": None}
        for row in requests.objects.order_by("pk").values(*shown)
    ]

    executor = MigrationExecutor(empty_database)
    executor.migrate(executor.loader.graph.leaf_nodes())

    counsellor, case = User.objects.get(), Case.objects.get()
    assert as_json(whole_record(counsellor, case.student, log.Action.VIEWED))["record"]["request"] == before
    statuses = [
        Client().get(f"/parent/{token}/").status_code for token in ("live", "expired", "revoked", "used")
    ]
    assert statuses == [200, 410, 410, 410]
    assert Client().post("/parent/live/", FULL).url == "/parent/thanks/"
    counsellor.counselled_schools.add(school.pk)
    assert asking.make_parent_link(counsellor, case)[0].pk > before[-1]["id"]
