import io
import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from playwright.sync_api import expect

from screening.consent.recording import record_consent
from screening.imports.rosters import sealing
from screening.models.audit import LogEntry
from screening.models.schools import Student
from screening.privacy.erasure import erase
from tests.support.browser import PHONE, assert_accessible
from tests.support.imports import (
    ImportPage,
    everything_stored,
    exported,
    held_uploads,
    run_waiting_jobs,
)
from tests.support.world import World

LIST = "ID,Name,School,Class,Medical\n71,Ana Lee,Ash,1A,asthma\n"


@pytest.fixture
def page(world, signed_in):
    return ImportPage(signed_in(world.admin), reverse("rosters:upload"))


def test_the_server_keeps_nothing_of_a_preview(page):
    assert "Ana Lee" in page.upload(LIST)
    assert "Ana" not in everything_stored() and not held_uploads()
    assert "The roster is imported" in page.apply()
    assert "asthma" not in everything_stored()
    assert LogEntry.objects.filter(student__given_name="Ana", action="changed").count() == 1


def test_a_preview_logs_the_students_whom_it_names(page, world, tmp_path):
    milo, ines = world.students[1:]
    # Zuri is unchanged and not listed, Milo has left, and Ines is asked about.
    rows = "ID,Name,School,Class\n,Ines Castillo,Oak Primary,4B\n00001,Zuri Abara,Oak Primary,3A\n"
    (tmp_path / "list.csv").write_text(rows)
    page.upload(rows)
    # The grid shows the uploader's own file, and nothing that is stored.
    listed = "".join(part.text_content() for part in page.form if part.get("id") != "file")
    output = io.StringIO()
    with pytest.raises(CommandError, match="1 doubtful match"):
        call_command("import_roster", tmp_path / "list.csv", stdout=output)
    for by, shown in ((world.admin, listed), (None, output.getvalue())):
        assert [each for each in world.students if each.name in shown] == [milo, ines]
        logged = LogEntry.objects.filter(by=by, action="viewed").values_list("student", flat=True)
        assert set(logged) == {milo.pk, ines.pk, None}


def test_an_erased_child_comes_back_with_their_parents_no(page, world):
    record_consent(world.admin, [world.student.pk], False, False)
    erase(world.admin, world.student)
    page.upload("ID,Name,School,Class\n00001,Zuri Abara,Oak Primary,4B\n9,Ana Lee,Oak Primary,4B\n")
    assert "1 new student had a record here that was erased" in page.apply()
    consents = Student.objects.filter(roster_id__in=["00001", "9"]).values_list(
        "given_name", "screening_consent"
    )
    assert dict(consents) == {"Zuri": False, "Ana": None}


def test_a_pasted_list_without_column_names_is_mapped_by_hand(page):
    assert "Use the menus" in page.post(pasted="71\tLee\tAna\n72\tRay\tBen", school="Ash")
    page.change({"use:0": "student_id", "use:1": "family_name", "use:2": "given_name"})
    page.press_import()
    assert exported()[:2] == ["71,Ana,Lee,,,Ash,", "72,Ben,Ray,,,Ash,"]


def test_what_was_not_previewed_is_not_applied(page, world):
    page.upload("ID,Name,School,Class\n71,Ana Lee,Oak Primary,4B\n")
    world.add_student("Late", "Joiner", world.other_class)
    assert "have changed since the last preview" in page.apply()
    assert not Student.objects.filter(given_name="Ana").exists()
    assert "Late Joiner" in page.html


def test_a_mass_removal_needs_its_box_ticked(page):
    page.upload("Name,School,Class\nAna Lee,Oak Primary,3A\n")
    assert "Confirm that these students have left" in page.apply()
    assert len(exported()) == 3
    page.apply(confirm="on")
    assert exported() == [",Ana,Lee,,,Oak Primary,3A"]


def test_a_held_upload_is_its_owners_and_expires(page, world, signed_in, monkeypatch):
    page.upload(LIST)
    held = page.value("held")
    assert "Ana Lee" in page.post(held=SimpleUploadedFile("held", held.encode()))
    other = ImportPage(signed_in(world.staff("second_admin", is_admin=True)), page.address)
    assert "has expired" in other.post(held=held)
    monkeypatch.setattr(sealing, "HOURS_HELD", 0)
    time.sleep(1.1)
    assert "has expired" in page.post(held=held)


def test_text_stays_text_and_bad_files_are_explained(page):
    assert "<script>x" not in page.upload("Name,School,<script>x\n<script>x y,<script>x,<script>x\n")
    assert "The file is a PDF" in page.upload(b"%PDF-1.7")
    assert "Choose a file or paste a list" in page.post()


@pytest.mark.parametrize("query", ["", "?format=xlsx"])
def test_the_template_is_recognised_and_adds_nobody(page, query):
    template = page.client.get(reverse("rosters:template") + query).getvalue()
    assert "column names but no students" in page.upload(template)


@pytest.mark.parametrize("options", [{}, {"viewport": PHONE}])
def test_an_admin_answers_questions_and_imports_in_a_browser(browse, options):
    world = World()
    page = browse(world.admin, **options)
    page.goto(reverse("rosters:upload"))
    assert_accessible(page)
    rows = "Name\tDOB\tClass\nZuri Abara\t\t4B\nAna Lee\t02/04/2018\t4B\n\t03/04/2018\t4B"
    page.get_by_label("Or paste").fill(rows)
    page.get_by_role("combobox", name="School").fill("Oak Primary")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Day first").check()
    assert_accessible(page)
    page.get_by_role("button", name="Use these answers").click()
    page.get_by_label("The same as Zuri Abara").check()
    assert_accessible(page)
    page.get_by_role("button", name="Use these answers").click()
    page.get_by_role("button", name="Import the rows without errors").click()
    page.get_by_text("Waiting to start").wait_for()
    assert_accessible(page)
    run_waiting_jobs()
    page.get_by_role("heading", name="The roster is imported").wait_for()
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("The roster is imported")
    expect(page.get_by_text("Row 4.")).to_be_visible()
    assert_accessible(page)
    assert [row.split(",")[1] for row in exported() if row.endswith("4B")] == ["Zuri", "Ana"]
    assert ",Ana,Lee,2018-04-02,,Oak Primary,4B" in exported()
