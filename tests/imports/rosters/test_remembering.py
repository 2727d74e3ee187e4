"""Next term's file from the same source needs no answers."""

import pytest
from django.core.management import CommandError
from django.urls import reverse

from screening.models.rosters import ImportSource
from screening.models.schools import School
from tests.support.imports import ImportPage, command, everything_stored, exported, held_uploads

HEADER = "ID,Name,DOB,Bodhi,Status\n"
AUTUMN = HEADER + "71,Ana Lee,02/04/2018,3A,Active\n72,Bo Ray,03/04/2018,3A,Dormant\n"
SPRING = AUTUMN + "73,Cy Fox,05/04/2018,3B,Active\n74,Di Poe,06/04/2018,3B,Dormant\n"
FLAGS = ["--date-order", "dmy", "--column", "class=D", "--answer", "status:dormant=left"]
CHOICES = {"date_order": "dmy", "use:3": "class", "answer:status:dormant": "left"}
IN_SPRING = ["71,Ana,Lee,2018-04-02,,Ash,3A", "73,Cy,Fox,2018-04-05,,Ash,3B"]


@pytest.fixture
def page(world, signed_in):
    return ImportPage(signed_in(world.admin), reverse("rosters:upload"))


@pytest.fixture
def run(db, tmp_path):
    def import_file(content, *options, school="Ash"):
        (tmp_path / "list.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return command("import_roster", tmp_path / "list.csv", *options, "--school", school)

    return import_file


def at_ash():
    return sorted(row for row in exported() if ",Ash," in row)


def test_the_command_uses_what_the_page_was_told(page, run):
    page.upload(AUTUMN, school="Ash")
    page.change(CHOICES)
    page.press_import()
    assert "Remembered from the last file like this one: status:dormant=left" in run(SPRING, "--apply")
    assert at_ash() == IN_SPRING
    assert not any(word in everything_stored().lower() for word in ("dormant", "bodhi"))


def test_the_page_shows_what_the_command_was_told_and_it_can_be_changed(page, run):
    run(AUTUMN, *FLAGS, "--apply")
    assert "Remembered from the last file" in page.upload(SPRING, school="ash")
    assert not page.open_questions and (page.grid[4], page.grid[5]) == ("Student in 3B", "Has left")
    (other,) = set(page.form.inputs["answer:status:dormant"].value_options[:2]) - {"left"}
    page.change({"undo_columns": "1", "answer:status:dormant": other})
    page.change(**dict.fromkeys(page.open_questions, "skip"))
    page.press_import()
    page.upload(SPRING, school="Ash")
    assert (page.grid[4], page.grid[5]) == ("Student", "Student")


def test_nothing_is_remembered_until_an_import_is_applied(page, run):
    run(AUTUMN, *FLAGS)
    page.upload(AUTUMN, school="Ash")
    page.change(CHOICES)
    page.change({"apply": page.value("apply")})
    assert held_uploads()
    School.objects.create(name="Ash")
    assert "Nothing was imported" in page.after_the_worker()
    assert not ImportSource.objects.exists()


@pytest.mark.parametrize(("file", "school"), [(SPRING, "Fir"), (SPRING.replace("Bodhi", "Wing"), "Ash")])
def test_another_school_or_layout_is_asked_afresh(run, file, school):
    run(AUTUMN, *FLAGS, "--apply")
    with pytest.raises(CommandError, match="status:dormant"):
        run(file, "--date-order", "dmy", school=school)


def test_a_row_is_corrected_for_one_file_only(run):
    run(AUTUMN, *FLAGS, "--answer", "row:2=skip", "--apply")
    run(SPRING, "--apply")
    assert at_ash() == IN_SPRING


def test_an_encoding_is_remembered_and_never_forced_on_unicode(run):
    rows = "ID,Name,Třída\n71,Jiří Dvořák,x\n"
    run(rows.encode("cp1250"), "--encoding", "cp1250", "--apply")
    rows += "72,Łucja Wróbel,x\n"
    assert "Łucja Wróbel [72]" in run(rows.encode("cp1250"))
    assert "Łucja Wróbel [72]" in run(rows)


def test_it_outlasts_a_change_of_secret_key(run, settings):
    run(AUTUMN, *FLAGS, "--apply")
    settings.SECRET_KEY_FALLBACKS, settings.SECRET_KEY = [settings.SECRET_KEY], "another" * 10
    run(SPRING, "--apply")
    assert at_ash() == IN_SPRING
