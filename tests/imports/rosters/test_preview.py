"""The preview's grid and questions, and the corrections that a person makes there."""

import re

import pytest
from django.urls import reverse

from tests.support.imports import ImportPage, exported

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


def test_a_class_pages_link_keeps_its_class(page, world):
    html = page.client.get(world.other_class.get_absolute_url()).text
    form = page.client.get(re.search(r'href="([^"]*)">paste or import', html)[1]).text
    assert 'value="Oak Primary"' in form and 'name="school_class" value="4B"' in form
    assert page.client.get(page.address, {"class": "9" * 30}).status_code == 200
