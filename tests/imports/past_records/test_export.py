import datetime as dt

import pytest
from django.core.management import call_command
from django.urls import reverse

from rules import store
from rules.items import ALL_ITEMS, pattern_of
from screening.checklists.saving import fill_in
from screening.consent.recording import record_consent
from screening.models.answers import Answers
from screening.models.audit import LogEntry
from screening.models.cases import Outcome
from screening.models.checklists import Checklist
from screening.models.schools import School
from spreadsheets import read_table
from tests.support.full_forms import answer_in_full
from tests.support.world import FLAGGED


def download(page, **fields):
    return page.client.post(reverse("past_records:export"), {"format": "csv", **fields}).getvalue()


def columns(page, *names, **fields):
    table = read_table(download(page, **fields))
    return [tuple(row[table.header.index(name)] for name in names) for row in table.rows]


def add_checklist(student, source, rater=None):
    checklist = Checklist(student=student, source=source, rater=rater)
    fill_in(checklist, Answers(pattern_of(FLAGGED), ALL_ITEMS), store.active_version(), rater)
    checklist.save()
    return checklist


def add_outcome(student, confirmed=True, year=2024):
    Outcome.objects.create(
        student=student, confirmed=confirmed, source="clinician", dated=dt.date(year, 1, 2)
    )


def test_only_a_rule_that_fired_is_given_as_the_rule(page, world):
    for student, ticks in zip(world.students, (FLAGGED, FLAGGED[:4], ()), strict=True):
        world.rate(student, ticks)
    fired, nearly = (each.rule.sentence for each in Checklist.objects.order_by("student")[:2])
    assert columns(page, "level", "rule", "one_yes_short_of") == [
        ("review", fired, ""),
        ("watch", "", nearly),
        ("no_concern", "", ""),
    ]


def test_raters_are_told_apart_and_a_parent_gets_no_level(page, world):
    world.flag()
    add_checklist(world.student, "second_teacher", world.other_teacher)
    add_checklist(world.student, "re_rating", world.teacher)
    for source in ("imported", "parent", "parent"):
        add_checklist(world.student, source)
    assert columns(page, "rater", "rater_name", "level") == [
        ("teacher (class checklist)", "Teacher", "review"),
        ("second teacher", "Other Teacher", "review"),
        ("teacher (re-rating)", "Teacher", "review"),
        ("teacher (imported)", "", "review"),
        ("parent", "", ""),
        ("parent 2", "", ""),
    ]
    assert columns(page, "rule", "rule_set")[-1] == ("", "")


def test_answers_that_were_set_aside_are_left_out(page, world):
    add_outcome(world.student)
    world.student.answers_set_aside.create(
        checklist=add_checklist(world.student, "parent"), by=world.counsellor
    )
    assert columns(page, "rater", "careless", "outcome") == [("", "", "yes")]


def test_a_student_with_only_an_outcome_has_a_logged_row(page, world):
    world.flag()
    add_outcome(world.students[1], False, 2025)
    add_outcome(world.students[1], True, 2024)
    rows = columns(page, "given_name", "careless", "outcome", "outcome_date")
    assert rows == [("Zuri", "yes", "", ""), ("Milo", "", "no", "2025-01-02")]
    assert LogEntry.objects.filter(action="exported", student=world.students[1]).exists()
    assert columns(page, "given_name", window=world.window.pk) == [("Zuri",)]


@pytest.mark.parametrize(("mode", "unasked"), [("opt_out", "not opted out"), ("opt_in", "not recorded")])
def test_consent_is_marked_and_the_export_still_imports(page, world, mode, unasked):
    for student in world.students:
        world.rate(student)
    record_consent(world.admin, [world.students[0].pk], False, False)
    record_consent(world.admin, [world.students[1].pk], True, False)
    School.objects.update(consent_mode=mode)
    assert columns(page, "consent", "consent_to_training") == [
        ("refused or withdrawn", "refused or withdrawn"),
        ("given", "refused or withdrawn"),
        (unasked, unasked),
    ]
    html = page.upload(download(page))
    assert "There is nothing to add" in html and "What is wrong" not in html


@pytest.mark.parametrize("file_format", ["csv", "xlsx"])
def test_an_export_restores_its_checklists_and_outcomes_elsewhere(page, world, file_format):
    for source in ("imported", "parent", "parent"):
        add_checklist(world.student, source)
    add_checklist(world.student, "second_teacher", world.staff("pat_parent"))
    add_outcome(world.student)
    add_outcome(world.students[1], False)

    def stored():
        checklists = Checklist.objects.values_list("student", "rated_on", "yes", "source")
        return (
            sorted((*facts, source == "parent") for *facts, source in checklists),
            sorted(Outcome.objects.values_list("student", "dated", "confirmed", "source")),
        )

    before, file = stored(), download(page, format=file_format)
    Checklist.objects.all().delete()
    Outcome.objects.all().delete()
    page.upload(file)
    page.apply()
    assert stored() == before


def test_full_forms_are_exported_in_a_file_of_their_own(page, world, tmp_path, capsys):
    case = world.flag()
    answer_in_full(world, case, world.other_teacher, symptoms=11, concerns=["reading"])
    answer_in_full(world, case, symptoms=3, strengths="Draws well")
    world.student.answers_set_aside.create(reply=answer_in_full(world, case).reply, by=world.counsellor)
    names = (
        "rater",
        "loses",
        "inattention",
        "hyperactivity",
        "total",
        "impact_on_learning",
        "other_concerns",
    )
    for window in ("", world.window.pk):
        assert columns(page, *names, full_forms="on", window=window) == [
            ("teacher", "2", "9", "2", "29", "quite a lot", "reading"),
            ("parent", "1", "3", "0", "21", "quite a lot", "none"),
        ]
    assert LogEntry.objects.filter(action="exported").exists()
    (file := tmp_path / "forms.csv").write_bytes(download(page, full_forms="on"))
    assert b"Draws well" not in file.read_bytes()
    call_command("score", file, form="full")
    assert len(capsys.readouterr().out.splitlines()) == 3


def test_full_forms_of_another_school_are_not_exported(page, world):
    answer_in_full(world, world.flag())
    world.student.school = School.objects.create(name="Elsewhere")
    world.student.save()
    assert b"There are no results to export." in download(page, full_forms="on")
