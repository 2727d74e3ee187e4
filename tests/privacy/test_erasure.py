import sqlite3
import subprocess
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.urls import reverse
from django.utils import timezone

from screening.casework import cases
from screening.consent.recording import record_consent
from screening.models.audit import LogEntry
from screening.models.schools import Student
from screening.privacy import erasure, retention, tasks
from screening.refusal import Refused
from screening.schools import students
from tests.support.api import Api

LOG = LogEntry._meta.db_table


def every_table():
    with connection.cursor() as cursor:
        rows = {}
        for table in connection.introspection.table_names(cursor):
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            rows[table] = sorted(map(repr, cursor.fetchall()))
        return rows


def test_erasure_leaves_every_table_as_if_the_child_had_never_been_there(world, recorded_child):
    recorded_child("Vesper")
    before, logged = every_table(), list(LogEntry.objects.values_list("pk", flat=True))
    child = recorded_child("Quillon")
    assert sum("Quillon" in str(rows) for rows in every_table().values()) > 5

    erasure.erase(world.admin, child)

    after = every_table()
    assert "Quillon" not in str(after)
    assert {table for table in after if after[table] != before[table]} == {LOG}
    assert set(before[LOG]) < set(after[LOG])
    assert set(LogEntry.objects.exclude(pk__in=logged).values_list("student", flat=True)) == {None}
    assert LogEntry.objects.get(action="erased").by == world.admin


@pytest.mark.django_db(transaction=True)
def test_erasing_by_page_leaves_nothing_in_the_tables_cookies_or_sqlite_files(
    world, recorded_child, signed_in
):
    child = recorded_child("Quillon")
    client, address = signed_in(world.admin), reverse("privacy:erase", args=[child.pk])
    assert "not the name" in client.post(address, {"name": "Zuri Abara"}).text
    assert Student.objects.filter(pk=child.pk).exists()

    assert "Quillon" not in client.post(address, {"name": " quillon  QUILLONSON"}, follow=True).text
    assert "Quillon" not in str(every_table())
    if connection.vendor == "sqlite":
        database = Path(connection.settings_dict["NAME"])
        stored = database.with_name(f"{database.name}-wal").read_bytes() + database.read_bytes()
        assert b"Abara" in stored and b"Quillon" not in stored


def test_a_hold_blocks_erasure_until_it_is_lifted(world, signed_in):
    client, student = signed_in(world.admin), world.student
    client.post(reverse("privacy:hold", args=[student.pk]))
    assert student.name in client.get(reverse("privacy:home")).text
    with pytest.raises(Refused, match="on hold"):
        erasure.erase(world.admin, student)
    client.post(reverse("privacy:lift_hold", args=[student.pk]))
    erasure.erase(world.admin, student)
    assert not Student.objects.filter(pk=student.pk).exists()


def leaver(world, name, days_ago, **fields):
    return world.add_student(
        name, is_active=False, left_on=timezone.localdate() - timedelta(days_ago), **fields
    )


def leavers():
    return set(Student.objects.filter(is_active=False).values_list("given_name", flat=True))


def test_retention_erases_just_what_its_preview_said(world, signed_in):
    leaver(world, "Due", 800), leaver(world, "Soon", 700), leaver(world, "Recent", 10)
    leaver(world, "Held", 900, on_hold=True)
    world.add_student("Returned", left_on=date(2001, 1, 1))
    client, address = signed_in(world.admin), reverse("privacy:retention")

    shown = client.post(address, {"years": 2}).context
    assert (shown["preview"].due, shown["preview"].soon, shown["preview"].held) == (1, 1, 1)
    assert [each.given_name for each, _ in shown["preview"].rows] == ["Held", "Due", "Soon"]
    tasks.erase_expired()
    assert leavers() == {"Due", "Soon", "Recent", "Held"}

    client.post(address, {"years": 2, "confirm": shown["confirm"]})
    tasks.erase_expired()
    assert leavers() == {"Soon", "Recent", "Held"}
    assert Student.objects.filter(is_active=True).count() == 4


def test_a_period_is_not_saved_on_the_strength_of_another_preview(world, signed_in):
    client, address = signed_in(world.admin), reverse("privacy:retention")
    confirm = client.post(address, {"years": 2}).context["confirm"]
    client.post(address, {"years": 1, "confirm": confirm})
    leaver(world, "Due", 800)
    client.post(address, {"years": 2, "confirm": confirm})
    assert retention.years() is None


def test_a_period_can_be_taken_away(world, signed_in):
    retention.set_years(world.admin, 3)
    client, address = signed_in(world.admin), reverse("privacy:retention")
    client.post(address, {"years": "", "confirm": client.post(address, {"years": ""}).context["confirm"]})
    assert retention.years() is None


@pytest.mark.parametrize("left_on", [date(2023, 6, 30), date(2023, 2, 28), date(2024, 2, 29)])
def test_a_record_is_kept_to_the_end_of_the_day_that_the_preview_gives(world, monkeypatch, left_on):
    world.add_student("Leaver", is_active=False, left_on=left_on)
    retention.set_years(world.admin, 1)
    ((_, kept_until),) = retention.preview(world.admin, 1).rows
    monkeypatch.setattr(timezone, "localdate", lambda **_: kept_until)
    tasks.erase_expired()
    assert leavers() == {"Leaver"}
    monkeypatch.setattr(timezone, "localdate", lambda **_: kept_until + timedelta(2))
    tasks.erase_expired()
    assert leavers() == set()


def test_a_leaver_with_an_open_case_is_kept_until_it_closes_and_no_admin_can_tell(world, signed_in):
    spared, plain, _ = world.students
    case = world.flag(spared)
    record_consent(world.admin, [spared.pk, plain.pk], True, True)
    long_ago = timezone.localdate() - timedelta(800)
    Student.objects.filter(pk__in=[spared.pk, plain.pk]).update(is_active=False, left_on=long_ago)
    retention.set_years(world.admin, 2)
    assert retention.preview(world.admin, 2).due == 2

    tasks.erase_expired(), tasks.erase_expired()

    assert leavers() == {"Zuri"}
    assert signed_in(world.counsellor).get(reverse("casework:case", args=[case.pk])).status_code == 200
    assert LogEntry.objects.get(action="erased").summary.startswith("2 students' records")
    client, api = signed_in(world.admin), Api(world.admin)
    assert retention.preview(world.admin, 2).due == 0
    assert client.get(reverse("schools:student", args=[spared.pk])).status_code == 404
    assert not client.get(reverse("schools:students", args=[world.school.pk]), {"show": "left"}).context[
        "rows"
    ]
    assert not client.post(reverse("schools:find"), {"text": "Zuri"}, follow=True).context["rows"]
    assert api.ids("students/?is_active=false") == api.ids("consent/") == []
    assert Api(world.counsellor).ids("students/?is_active=false") == [spared.pk]

    cases.decide(world.counsellor, case, "closed")
    tasks.erase_expired()
    assert leavers() == set()


def test_the_log_the_consent_list_and_an_id_do_not_give_a_spared_leaver_away(world, signed_in):
    spared, erased, _ = world.students
    case = world.flag(spared)
    record_consent(world.admin, [spared.pk, erased.pk], True, True)
    long_ago = timezone.localdate() - timedelta(800)
    Student.objects.filter(pk__in=[spared.pk, erased.pk]).update(is_active=False, left_on=long_ago)
    admin, counsellor = signed_in(world.admin), signed_in(world.counsellor)
    page = reverse("casework:case", args=[case.pk])
    assert "retention period" not in counsellor.get(page).text
    retention.set_years(world.admin, 2)
    tasks.erase_expired()

    def logged(client, **asked):
        lines = client.post(reverse("audit:log"), asked, follow=True).context["lines"]
        return [each.students for each in lines if each.what == "consent"]

    assert logged(admin) == [["Since erased"]] and logged(counsellor) == [[spared.name]]
    assert "Only this case keeps their record" in counsellor.get(page).text
    for leaver in (spared, erased):
        assert logged(admin, student=leaver.given_name) == logged(admin, student=leaver.roster_id) == []
        listed = {"students": leaver.roster_id, "answer": "no", "dated": long_ago}
        refusal = admin.post(reverse("consent:listed", args=[world.school.pk]), listed)
        assert "No student at this school has the ID" in refusal.text
        again = {"given_name": leaver.given_name, "roster_id": leaver.roster_id}
        assert admin.post(reverse("schools:add_student", args=[world.school.pk]), again).status_code == 302
    assert counsellor.get(page).status_code == 200


def test_a_spared_leaver_who_comes_back_starts_a_new_period(world):
    case = world.flag()
    Student.objects.filter(pk=world.student.pk).update(is_active=False, left_on=date(2020, 1, 1))
    retention.set_years(world.admin, 2)
    tasks.erase_expired()
    students.come_back(world.admin, world.student)
    students.leave(world.admin, world.student)
    cases.decide(world.counsellor, case, "closed")
    tasks.erase_expired()
    assert Api(world.admin).ids("students/?is_active=false") == [world.student.pk]


@pytest.mark.django_db(transaction=True)
def test_an_erasure_during_a_backup_is_finished_by_the_periodic_task(world, recorded_child):
    child = recorded_child("Quillon")
    if connection.vendor != "sqlite":
        erasure.erase(world.admin, child), tasks.erase_expired()
        assert "Quillon" not in str(every_table())
        return
    database = Path(connection.settings_dict["NAME"])

    def stored():
        # In another process, because closing the file here would drop this one's locks on it.
        return subprocess.run(["cat", database, f"{database}-wal"], capture_output=True, check=True).stdout

    with closing(sqlite3.connect(database)) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT count(*) FROM screening_student").fetchall()
        erasure.erase(world.admin, child)
        tasks.erase_expired()
    assert b"Quillon" in stored()
    tasks.erase_expired()
    assert b"Abara" in stored() and b"Quillon" not in stored()
