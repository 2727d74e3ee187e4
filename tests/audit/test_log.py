import re
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest
from django.db import IntegrityError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from screening.audit import log
from screening.casework import cases
from screening.consent.recording import record_consent
from screening.models.audit import LogEntry
from screening.privacy import erasure
from screening.web.audit import presenters, views
from screening.web.audit.presenters import EITHER, VEILED

ADDRESS = "/privacy/log/"


def lines(client, **asked):
    found = client.post(ADDRESS, asked, follow=True).context["lines"]
    return [
        (each.who, each.action, each.what, ", ".join(each.students)) for each in found if each.what != "log"
    ]


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE screening_logentry SET what = 'other'",
        "UPDATE screening_logentry SET student_id = NULL, parameters = '{}'",
        "UPDATE screening_logentry SET by_id = NULL",
        "UPDATE screening_logentry SET student_id = student_id + 1",
        "UPDATE screening_logentry SET student_id = NULL, about_student = false",
        "DELETE FROM screening_logentry",
    ],
)
def test_the_database_refuses_to_rewrite_the_log(world, statement):
    log.record(world.counsellor, log.Action.VIEWED, "case", [world.student.pk])
    with (
        pytest.raises(IntegrityError, match="append-only"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement)


@pytest.mark.django_db(transaction=True)
def test_the_database_refuses_its_own_short_cut_too(world):
    log.record(world.admin, log.Action.VIEWED, "log")
    statement = {
        "sqlite": "INSERT OR REPLACE INTO screening_logentry SELECT * FROM screening_logentry",
        "postgresql": "TRUNCATE screening_logentry",
    }[connection.vendor]
    with pytest.raises(IntegrityError, match="append-only"), connection.cursor() as cursor:
        cursor.execute(statement)


def test_no_column_can_change_along_with_the_student(world):
    log.record(world.counsellor, log.Action.VIEWED, "case", [world.student.pk])
    changes = {"id": 999, "at": timezone.now(), "by": world.admin, "action": "erased", "what": "x"}
    changes |= {"about_student": False, "parameters": {"text": "x"}}
    assert {*changes, "student"} == {field.name for field in LogEntry._meta.fields}
    for name, value in changes.items():
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            LogEntry.objects.update(student=None, **{name: value})


def work_a_case(world, signed_in, student):
    case = world.flag(student)
    cases.add_note(world.counsellor, case, "Spoke to her mother")
    client = signed_in(world.counsellor)
    client.get(reverse("casework:queue"))
    client.get(reverse("casework:case", args=[case.pk]))
    client.get(reverse("casework:student", args=[student.pk]))
    client.get(reverse("privacy:record_json", args=[student.pk]))
    log.record(world.counsellor, log.Action.VIEWED, log.Kind.ROSTER_ENTRY, [student.pk])


def test_an_admin_cannot_learn_from_the_log_who_has_a_case(world, signed_in):
    work_a_case(world, signed_in, world.student)
    admin = signed_in(world.admin)
    seen = lines(admin)
    assert ("Counsellor", "Exported", VEILED, "Not shown") in seen
    assert {(what, student) for _, _, what, student in seen} == {(VEILED, "Not shown")}
    assert lines(admin, student="Abara") == lines(admin, student=world.student.roster_id) == []

    erasure.erase(world.admin, world.student)
    assert lines(admin)[1:] == seen


def test_no_page_of_an_admins_changes_when_a_child_is_flagged(world, signed_in):
    world.rate(world.student)
    admin = signed_in(world.admin)
    pages = {
        (): ["setup:home", "schools:list", "privacy:home"],
        (world.student.pk,): ["schools:student", "privacy:erase", "schools:leave", "consent:student"],
        (world.school.pk,): ["schools:school", "schools:students", "consent:school", "windows:school"],
        (world.school_class.pk,): ["schools:class", "consent:class"],
        (world.window.pk,): ["windows:window"],
    }

    def read():
        texts = [admin.get(reverse(name, args=args)).text for args, names in pages.items() for name in names]
        return [re.sub(r"\w{64}", "token", text) for text in texts]

    before = read()
    work_a_case(world, signed_in, world.student)
    assert read() == before


def test_a_counsellor_reads_all_about_their_own_students_and_nothing_else(world, signed_in):
    work_a_case(world, signed_in, world.student)
    log.record(world.admin, log.Action.CHANGED, log.Kind.SCHOOL, school="Elm Primary")
    seen = lines(signed_in(world.counsellor))
    assert ("Counsellor", "Viewed", "case", "Zuri Abara") in seen
    assert {student for *_, student in seen} == {"Zuri Abara"}
    assert "mother" not in str(list(LogEntry.objects.values_list()))
    assert lines(signed_in(world.other_counsellor)) == []


def test_an_admin_who_counsels_one_school_learns_nothing_of_another(world, signed_in):
    world.flag()
    world.admin.counselled_schools.add(world.other_school)
    assert lines(signed_in(world.admin)) == [("Teacher", EITHER, VEILED, "Not shown")]
    world.admin.counselled_schools.add(world.school)
    assert lines(signed_in(world.admin)) == [("Teacher", "Changed", "checklist", "Zuri Abara")]


def test_searching_by_person_student_action_and_date(world, signed_in):
    record_consent(world.admin, [world.student.pk], screening=False, training=False)
    world.rate(world.students[1])
    admin, today = signed_in(world.admin), timezone.localdate()
    consent = [("Admin", "Changed", "consent", "Zuri Abara")]
    assert lines(admin, student="zuri") == lines(admin, staff="admin@example.org") == consent
    assert lines(admin, action="exported") == lines(admin, until=today - timedelta(1)) == []
    assert len(lines(admin, since=today, until=today, action="changed")) == 2
    assert "Check the year" in admin.post(ADDRESS, {"until": "9999-12-31"}, follow=True).text


def test_an_admin_cannot_count_a_childs_ticks_in_the_log(world, signed_in, monkeypatch):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    for pattern in (0b1, 0b11, 0b111):
        world.rate(world.student, pattern)
    assert lines(signed_in(world.admin)) == [("Teacher", EITHER, VEILED, "Not shown")]


@pytest.mark.parametrize("action", ["", "viewed", "changed"])
def test_an_admin_cannot_tell_a_look_at_a_class_from_a_rating(world, signed_in, monkeypatch, action):
    admin, now = signed_in(world.admin), timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)
    log.record(world.teacher, log.Action.VIEWED, log.Kind.CLASS_CHECKLIST, [world.student.pk])
    looked = lines(admin, staff="Teacher", action=action)
    world.rate(world.student)
    assert (
        lines(admin, staff="Teacher", action=action) == looked == [("Teacher", EITHER, VEILED, "Not shown")]
    )
    assert {line[1] for line in lines(signed_in(world.counsellor), action="changed")} == {"Changed"}


def test_one_look_at_a_class_is_one_line_that_names_everyone(world, signed_in):
    world.add_student("Ana", "Lee")
    admin = signed_in(world.admin)
    admin.get(world.school_class.get_absolute_url())
    ((*_, students),) = lines(admin)
    assert students == "Ana Lee, Ines Castillo, Milo Brennan, Zuri Abara"
    assert students in admin.get(ADDRESS).text


def pages(client, side="older", **asked):
    """Each page's (lines, links), following the links on one side to the end."""
    while True:
        context = client.get(ADDRESS, asked).context
        yield context["lines"], context["page"]
        if not (bookmark := getattr(context["page"], side)):
            return
        asked = {name: asked[name] for name in asked.keys() - {"older", "newer"}} | {side: bookmark}


@pytest.mark.parametrize("most_to_sort", [0, 100])
def test_paging_reaches_every_entry_once_in_both_directions(world, signed_in, monkeypatch, most_to_sort):
    now, kinds = timezone.now(), ["case", "checklist", "concern", "outcome", "student"]
    monkeypatch.setattr(views, "PAGE_SIZE", 2)
    monkeypatch.setattr(presenters, "_MOST_TO_SORT", most_to_sort)
    for number, what in enumerate(kinds):
        at = now - timedelta(seconds=number < 3)
        LogEntry.objects.create(at=at, by=world.teacher, action="viewed", what=what, student=world.student)
    client, found = signed_in(world.counsellor), []
    for shown, page in pages(client):
        found.append([line.what for line in shown])
        last = page
    assert found == [["student", "outcome"], ["concern", "checklist"], ["case"]]
    back = [[line.what for line in shown] for shown, _ in pages(client, "newer", newer=last.newer)]
    assert back == found[1::-1]
    assert [line.what for line in next(pages(client, older="made up é"))[0]] == found[0]
    assert next(pages(signed_in(world.other_counsellor), older=last.newer))[0] == []


def test_one_look_at_a_long_list_does_not_fill_an_admins_page(world, signed_in):
    now = timezone.now()
    looks = [(world.admin, now - timedelta(hours=hours)) for hours in [1] * 120 + list(range(2, 22))]
    LogEntry.objects.bulk_create(
        LogEntry(at=at, by=by, action="viewed", what="consent", student=world.student) for by, at in looks
    )
    lines, _ = next(pages(signed_in(world.admin), action="viewed"))
    assert {line.at for line in lines} >= {at for _, at in looks}


def test_an_admins_pages_are_the_same_however_many_entries_a_veiled_line_covers(
    world, signed_in, monkeypatch
):
    monkeypatch.setattr(views, "ADMINS_PAGE_SIZE", 2)
    admin, random = signed_in(world.admin), Random(1)
    hour = timezone.now().replace(minute=0, second=0, microsecond=0) - timedelta(3)
    people = [world.teacher, world.counsellor, None]
    firsts = [(by, action, late) for late in (0, 60) for by in people for action in ("viewed", "exported")]

    def add(by, action, minutes, what="checklist"):
        at = hour + timedelta(minutes=minutes)
        LogEntry.objects.create(at=at, by=by, action=action, what=what, student=world.student)

    def seen():
        found = pages(admin, until=timezone.localdate() - timedelta(1))
        return [(shown, len(page.older or ""), len(page.newer or "")) for shown, page in found]

    for number, (by, action, late) in enumerate(firsts):
        add(by, action, late + number)
    add(world.teacher, "changed", 30, "consent")
    before = seen()
    assert sum(len(shown) for shown, *_ in before) == len(firsts) + 1
    for number, (by, action, late) in random.choices(list(enumerate(firsts)), k=200):
        alike = random.choice(["viewed", "changed"]) if action == "viewed" else action
        add(by, alike, late + random.choice([number, random.uniform(number, 59.9)]))
    assert seen() == before


def test_a_veiled_line_that_spans_midnight_is_found_on_both_days(world):
    midnight = datetime(2026, 3, 2, tzinfo=ZoneInfo("Asia/Kolkata"))
    for minutes in (-5, 5, 6):
        at = midnight + timedelta(minutes=minutes)
        LogEntry.objects.create(at=at, by=world.teacher, action="viewed", what="case", student=world.student)
    found = presenters.entries_for(world.admin, since=midnight).filter(what="case")
    assert [entry.at for entry in found] == [midnight + timedelta(minutes=5)]
