"""The preview's grid and questions, and the corrections that a person makes there."""

import io
import re

import openpyxl
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from screening.web.imports import grid
from tests.support.browser import PHONE, assert_accessible
from tests.support.imports import CASES, ImportPage, exported, run_waiting_jobs
from tests.support.world import World

LIST = "ID,Name,Grade,Class,Wing,Password\n71,Ana Lee,3,3A,East,hunter2\n72,Bo Ray,3,3A,West,hunter3\n"


@pytest.fixture
def page(world, signed_in):
    return ImportPage(signed_in(world.admin), reverse("rosters:upload"))


def at_ash():
    return [row for row in exported() if ",Ash," in row]


def names(count):
    return [f"Ana Lee{chr(97 + number // 26)}{chr(97 + number % 26)}" for number in range(count)]


def test_a_clean_file_has_one_import_button_and_no_question(page):
    html = page.upload(LIST, school="Ash")
    assert html.count('name="apply"') == 1 and not page.open_questions
    assert page.grid == {1: "Column names", 2: "Student in 3A", 3: "Student in 3A"}
    assert "2 students, year group 3" in html and "hunter" not in html


def test_a_column_is_corrected_moved_and_undone(page):
    page.upload(LIST, school="Ash")
    for change, taken_for in (
        ({"use:4": "class"}, "Student in East"),
        ({"use:3": "class"}, "Student in 3A"),
        ({"use:3": "not:class"}, "Student"),
        ({}, "Student"),
        ({"undo_columns": "1"}, "Student in 3A"),
    ):
        page.change(change)
        assert page.grid[2] == taken_for


def test_a_change_sent_with_import_is_previewed_first(page):
    page.upload(LIST, school="Ash")
    assert "Nothing has been imported yet" in page.change({"apply": page.value("apply"), "use:4": "class"})
    assert not at_ash()


@pytest.mark.parametrize("junk", ["", "-1", "99999", "9" * 200, "²", "x"], ids=lambda junk: junk[:6])
def test_nonsense_corrections_change_nothing(page, junk):
    page.upload(LIST, school="Ash")
    page.change({f"use:{junk}": "sex", "use:1": junk, f"answer:row:{junk}": "skip", "answer:row:2": junk})
    assert page.grid[2] == "Student in 3A"


def test_a_long_file_shows_its_first_and_unusual_rows_and_finds_the_rest(page):
    rows = [f"{number},{name},3A" for number, name in enumerate(names(300), 1002)]
    rows[250] = "1252,,3A"
    page.upload("\n".join(["ID,Name,Class", *rows, "Total: 300"]), school="Ash")
    assert list(page.grid) == [*range(1, grid.FIRST_ROWS + 1), 252, 302]
    assert (page.grid[252], page.grid[302]) == ("Left out", "Skipped")
    page.change({"find": "1200"})
    assert list(page.grid) == [1, 200, 252, 302]


def test_a_class_pages_link_keeps_its_class(page, world):
    html = page.client.get(world.other_class.get_absolute_url()).text
    form = page.client.get(re.search(r'href="([^"]*)">paste or import', html)[1]).text
    assert 'value="Oak Primary"' in form and 'name="school_class" value="4B"' in form
    assert page.client.get(page.address, {"class": "9" * 30}).status_code == 200


def test_rows_are_corrected_and_the_job_reads_them_the_same_way(page):
    page.upload("Name\nRobins\nAna Lee\nWrens\nBo Ray\nTest Pupil\n", school="Ash")
    page.change(**{"row:2": "heading", "row:4": "heading", "row:6": "skip"})
    page.change()
    assert [page.grid[number] for number in (3, 5, 6)] == ["Student in Robins", "Student in Wrens", "Skipped"]
    page.press_import()
    assert at_ash() == [",Ana,Lee,,,Ash,Robins", ",Bo,Ray,,,Ash,Wrens"]


def test_corrections_that_the_grid_has_no_room_for_are_kept(page, monkeypatch):
    monkeypatch.setattr(grid, "UNUSUAL_ROWS", 1)
    page.upload("\n".join(["Name", *names(60)]), school="Ash")
    page.change(**{f"row:{number}": "skip" for number in (50, 51, 52)})
    assert 52 not in page.grid
    page.press_import()
    assert len(at_ash()) == 57


def test_an_open_question_holds_the_import_back(page):
    page.upload("Name,Status\nAna Lee,Active\nBo Ray,Dormant\n", school="Ash")
    (key,) = page.open_questions
    assert 'name="apply"' not in page.html
    page.change(**{key: "left"})
    assert "question to answer first" in page.change({"apply": page.value("apply")}, **{key: ""})
    assert not at_ash()


def test_a_guessed_encoding_is_shown_above_the_import_button_and_corrected(page):
    html = page.upload("Name\nŁucja Wróbel\n".encode("cp1250"), school="Ash")
    assert html.index("Check the spelling") < html.index("Łucja") < html.index('name="apply"')
    page.change(encoding="cp1250")
    page.press_import()
    assert at_ash() == [",Łucja,Wróbel,,,Ash,"]


def test_family_names_come_first_when_a_person_says_so(page):
    page.upload("Name\nLee Ana\n", school="Ash")
    page.change()
    assert "What was taken for granted (1)" in page.html and "Your answers" not in page.html
    page.change(**{"name-order": "family-first"})
    page.press_import()
    assert at_ash() == [",Ana,Lee,,,Ash,"]


def test_answers_that_leave_nothing_to_read_do_not_lose_the_file(page):
    page.upload(two_sheets(), school="Ash")
    assert "Every sheet is left out" in page.change(**{"sheet:3a": "skip", "sheet:3-b": "skip"})
    assert "Ana Lee" in page.change() and "Every sheet" not in page.html


def two_sheets():
    book = openpyxl.Workbook()
    book.active.title = "Notes"
    book.active.append(["Printed on Monday"])
    for title, name in (("3A", "Ana Lee"), ("3 B", "Bo Ray")):
        sheet = book.create_sheet(title)
        for row in (["Name", "Sex"], [name, "F"], ["Test Pupil " + title[-1], "F"]):
            sheet.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_each_sheet_is_accounted_for(page):
    html = page.upload(two_sheets(), school="Ash")
    assert "“Notes” is not read" in html and "Sheet “3 B”" in html
    page.change(dict.fromkeys(page.form.xpath(".//tr[contains(., 'Test Pupil')]//select/@name"), "skip"))
    page.press_import()
    assert at_ash() == [",Ana,Lee,,F,Ash,3A", ",Bo,Ray,,F,Ash,3 B"]


@pytest.mark.parametrize("options", [{"java_script_enabled": False}, {"viewport": PHONE}])
def test_the_grid_is_corrected_by_keyboard(browse, options):
    page = browse(World().admin, **options)
    page.goto(reverse("rosters:upload"))
    page.get_by_label("Or paste").fill(LIST + "73,Test Pupil,3,3A,West,\n")
    page.get_by_role("combobox", name="School").fill("Ash")
    page.get_by_role("button", name="Preview").click()
    for label, typed in (("Column E (Wing) holds", "Section"), ("Row 4 is", "Skip")):
        page.get_by_label(label).focus()
        page.keyboard.type(typed)
    page.get_by_role("button", name="Update the preview").last.press("Enter")
    expect(page.get_by_role("heading", name="2 classes after the import")).to_be_visible()
    if "viewport" in options:
        assert_accessible(page)
    page.get_by_text("Options", exact=True).press("Enter")
    with page.expect_navigation():
        page.get_by_role("combobox", name="School", exact=True).press("Enter")  # Which must not import.
    page.get_by_role("button", name="Import", exact=True).press("Enter")
    page.get_by_text("Waiting to start").wait_for()
    run_waiting_jobs()
    assert at_ash() == ["71,Ana,Lee,,,Ash,3A East", "72,Bo,Ray,,,Ash,3A West"]


def test_a_bundle_shows_each_file_and_has_no_menus(page):
    html = page.upload((CASES / "49-oneroster-terms-and-start-dates.zip").read_bytes())
    shown = page.form.xpath(".//*[contains(@class, 'import-grid')]/@aria-label")
    assert {"users.csv, as a grid", "enrollments.csv, as a grid"} <= set(shown)
    assert 'name="use:' not in html and 'name="answer:row' not in html
