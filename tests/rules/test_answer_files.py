"""Checklists as survey tools export them and as teachers tick them."""

import csv
import io
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from rules.answer_files import checklist_heading, read_outcomes, read_patterns
from rules.comparison.files import read_study
from rules.items import ALL_ITEMS, KEYS, pattern_of
from rules.management.commands import fit_rules, score
from spreadsheets import Account, TableError, read_table, reading

CASES = Path(__file__).parents[1] / "imports/cases"
HEADER = ",".join(KEYS)


def run(command, *arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(command.Command(), *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def read(*lines, answers=None):
    table = read_table("\n".join(lines), checklist_heading, account=Account(answers or {}))
    return read_patterns(table), [question.key for question in table.account.unanswered]


def row(first, rest):
    return ",".join([first, *[rest] * 12])


@pytest.mark.parametrize("long_file", [0, reading.LONG_FILE])
@pytest.mark.parametrize("number", range(33, 43))
def test_every_command_reads_each_export(number, long_file, tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "LONG_FILE", long_file)
    (path,) = CASES.glob(f"{number}-*")
    out, err = run(score, path)
    levels = [each["level"] for each in csv.DictReader(io.StringIO(out))]
    assert levels == ["review", "" if number == 41 else "no_concern", "no_concern"]
    assert len(err.splitlines()) == (number in (33, 34, 40, 41))
    assert "Not enough outcomes" in run(fit_rules, path, "--out", tmp_path / "rules.json")[0]
    study = read_study(path)
    assert study.is_checklists and study.records.total == (2 if number == 41 else 3)


@pytest.mark.parametrize(
    ("column", "incomplete", "done"), [("x_complete", "0", "1"), ("Complete?", "Incomplete", "Complete")]
)
def test_the_zeros_of_an_incomplete_redcap_form_are_not_no(column, incomplete, done):
    header = f"consent_complete,{','.join(f'signs___{key}' for key in KEYS)},{column}"
    lines = [header, *(f"0,{row('1', '0')},{status}" for status in (done, incomplete, ""))]
    assert read(*lines) == ([1, None, None], [])
    assert read(*lines, answers={"incomplete": "no"}) == ([1, 1, 1], [])


def test_a_trial_of_a_qualtrics_survey_is_no_child():
    text = (CASES / "33-qualtrics.csv").read_text().replace("IP Address", "Survey Preview", 1)
    assert len(read(text)[0]) == 2


def test_beside_a_2_a_1_is_not_taken_for_yes():
    lines = HEADER, row("2", "1")
    assert read(*lines) == ([None], ["answer:2", "answer:1"])
    assert read(*lines, answers={"answer:2": "yes", "answer:1": "no"}) == ([1], [])


def test_a_cross_is_no_only_beside_a_tick():
    assert read(HEADER, row("✔\ufe0f", "x")) == ([1], [])
    assert read(HEADER, row("x", "")) == ([None], ["answer:x"])


def test_an_empty_cell_of_a_tick_sheet_is_no_only_if_a_person_says_so():
    lines = f"Name,{HEADER}", f"Ana,{row('✓', '')}", f"Ben,{row('', '')}"
    assert read(*lines) == ([None, None], ["empty-cells"])
    assert read(*lines, answers={"empty-cells": "no"}) == ([1, None], [])
    assert read(*lines, answers={"empty-cells": "all-no"}) == ([1, 0], [])


def test_items_ticked_in_one_cell():
    lines = ["Name,Which apply?", "A,Fidgets;Calls out;", "B,None of these", "C,", "D,Disorganized"]
    assert read(*lines) == ([pattern_of(["fidgets", "blurts"]), 0, None, pattern_of(["organise"])], [])
    lines.append("E,Fidgets;never quiet")
    assert read(*lines)[1] == ["other-ticks"]
    assert read(*lines, answers={"other-ticks": "ignore"})[0][-1] == pattern_of(["fidgets"])
    in_parts = read("ID,Name,Attention,Activity", "1,A,Loses things,Fidgets", "2,B,Loses focus,")
    assert in_parts == ([pattern_of(["loses", "fidgets"]), None], [])


def test_a_box_that_is_exported_as_its_own_label_is_a_yes():
    lines = f"Name,{HEADER}", f"Ana,{HEADER}", f"Ben,careless,sustain,listen{',' * 10}"
    assert read(*lines, answers={"empty-cells": "no"}) == ([ALL_ITEMS, 7], [])


def test_a_plain_heading_wins_over_a_remark_about_the_item():
    assert read(f"Notes - Fidgets,{HEADER}", f"often,{row('y', 'y')}") == ([ALL_ITEMS], [])


def test_columns_of_free_text_are_refused_and_not_asked_about_word_by_word():
    with pytest.raises(TableError, match=r'Row 2, column A \(careless\): "word0" is not an answer'):
        read(HEADER, *(row(f"word{number}", "no") for number in range(20)))


def test_outcomes_in_words():
    table = read_table("Outcome\nADHD confirmed\nNot diagnosed.\nn/a\nReferred\nreferred")
    assert read_outcomes(table, 0) == [True, False, None, None, None]
    assert [question.key for question in table.account.unanswered] == ["outcome:referred"]


def test_score_shows_names_that_were_not_unicode_and_takes_an_encoding(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(f"Name,{HEADER}\nMichał,{row('no', 'no')}\n".encode("cp1250"))
    out, err = run(score, path)
    assert "Micha³" in out and "--encoding cp1250  Michał" in err
    out, err = run(score, path, "--encoding", "windows-1250")
    assert "Michał" in out and err == ""
    path.write_text(f"{HEADER}\n{row('often', 'no')}")
    with pytest.raises(CommandError, match="does not answer answer:often"):
        run(score, path, "--answer", "answer:often=maybe")
