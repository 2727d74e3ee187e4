import csv
import io
import os
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from rules.answer_files import item_columns
from rules.document import from_json
from rules.items import ITEMS, KEYS
from rules.management.commands import fit_rules, score
from rules.starter import STARTER
from spreadsheets import read_table

HEADER = ",".join(KEYS)
NO = ",".join(["no"] * 13)


@pytest.fixture
def file_of(tmp_path):
    def write(*lines):
        path = tmp_path / "checklists.csv"
        path.write_text("\n".join(lines), encoding="utf-8")
        return path

    return write


def run(command, *arguments):
    out = io.StringIO()
    call_command(command.Command(), *map(str, arguments), stdout=out, stderr=io.StringIO())
    return out.getvalue()


def scored(*arguments):
    return list(csv.DictReader(io.StringIO(run(score, *arguments))))


@pytest.mark.parametrize(
    ("yes", "no"), [("yes", "no"), ("Y", "n"), ("1", "0"), ("TRUE", "False"), ("1.0", "0.0")]
)
def test_score_keeps_the_rows_and_adds_level_and_rule(file_of, yes, no):
    lines = [",".join([f"00{count}", *[yes] * count, *[no] * (13 - count)]) for count in (5, 0, 4)]
    rows = scored(file_of(f"id,{HEADER}", *lines))
    assert list(rows[0]) == ["id", *KEYS, "level", "rule"]
    sentence = STARTER.rule("starter-1").sentence
    assert [(row["id"], row["forgets"], row["level"], row["rule"]) for row in rows] == [
        ("005", no, "review", sentence),
        ("000", no, "no_concern", ""),
        ("004", no, "watch", f"One more yes would meet this rule: {sentence}"),
    ]


def test_output_is_utf8_on_any_console_and_ends_quietly_when_its_reader_goes(file_of):
    path = file_of(f"name,{HEADER}", *[f"Zoë Şahin,{NO}"] * 20_000)
    with subprocess.Popen(
        [sys.executable, "manage.py", "score", path],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        assert process.stdout.readline().decode().startswith("Zoë Şahin,no,")
        process.stdout.close()
        assert process.stderr.read() == b""


def test_a_row_with_a_blank_gets_no_level(file_of):
    (row,) = scored(file_of(HEADER, ",".join(["yes"] * 12 + [""])))
    assert (row["level"], row["rule"]) == ("", "")


@pytest.mark.parametrize(
    ("value", "key"), [("maybe", "maybe"), ("2", "2"), ("x", "x"), ("-", "hyphen-minus")]
)
def test_any_other_value_is_asked_about_once_and_nothing_is_scored(file_of, value, key):
    path = file_of(HEADER, NO, *[",".join(["no", "no", *[value] * 11])] * 2)
    out, err = io.StringIO(), io.StringIO()
    with pytest.raises(CommandError, match=f"for: answer:{key}.$"):
        call_command(score.Command(), path, stdout=out, stderr=err)
    assert out.getvalue() == ""
    assert err.getvalue().startswith(f'What does the answer "{value}" mean?\n    Row 3, column C (listen)\n')
    for choice, level in (("yes", "review"), ("no", "no_concern"), ("blank", "")):
        assert scored(path, "--answer", f"answer:{key}={choice}")[2]["level"] == level


def test_a_missing_item_is_named(file_of):
    with pytest.raises(CommandError, match="no column for quiet"):
        run(score, file_of(HEADER.replace("quiet", "other"), NO))


def test_output_cannot_run_in_a_spreadsheet_and_loses_no_column(file_of):
    (row,) = scored(file_of(f"name,level,{HEADER}", f"=1+1,Year 3,{NO}"))
    assert (row["name"], row["input_level"], row["level"]) == ("'=1+1", "Year 3", "no_concern")


@pytest.mark.parametrize(
    "heading",
    [
        lambda item: item.key.upper(),
        lambda item: item.label.lower(),
        lambda item: f"{item.wording}.",
        lambda item: f"{item.bit.bit_length()}. {item.label}",
        lambda item: f"{item.label}: {item.wording}. {item.example}",
        lambda item: f"Does this child often... [{item.wording}]",
    ],
)
def test_items_are_found_by_key_label_or_wording(heading):
    table = read_table("\t".join(["Name", *map(heading, reversed(ITEMS))]))
    assert item_columns(table) == {item: 13 - index for index, item in enumerate(ITEMS)}


def test_two_columns_that_disagree_about_one_item_are_refused(file_of):
    with pytest.raises(CommandError, match="each name the item blurts"):
        run(score, file_of(f"{HEADER},Calls out", f"{NO},yes"))


def test_a_bad_rule_file_is_refused(file_of, tmp_path):
    checklists = file_of(HEADER, NO)
    with pytest.raises(CommandError, match="not a rule file"):
        run(score, checklists, "--rules", checklists)
    with pytest.raises(CommandError, match="Cannot read"):
        run(score, checklists, "--rules", tmp_path / "missing.json")


def test_fit_rules_without_outcomes_writes_provisional_rules(file_of, tmp_path):
    out = tmp_path / "rules.json"
    printed = run(fit_rules, file_of(HEADER, *[NO] * 30), "--out", out)
    assert "Not enough outcomes yet" in printed
    assert printed.count("For everyone.") == 3 and "floor-1:" not in printed
    assert "already covered by the rules above: floor-1, floor-2, floor-3." in printed
    levels = [score.level for score in from_json(out.read_bytes()).table]
    assert levels == [score.level for score in STARTER.table]


def test_fit_rules_refuses_bad_input_and_leaves_files_alone(file_of, tmp_path):
    checklists, out = file_of(f"{HEADER},Outcome", f"{NO},yes"), tmp_path / "rules.json"
    with pytest.raises(CommandError, match="would be lost"):
        run(fit_rules, checklists, "--out", checklists)
    assert checklists.read_text().startswith(HEADER)
    for figure in ("90", "nan"):
        with pytest.raises(CommandError, match="from 0 to 1"):
            run(fit_rules, checklists, "--out", out, "--min-specificity", figure)
    with pytest.raises(CommandError, match="outcome:referred"):
        run(fit_rules, file_of(f"{HEADER},outcome", f"{NO},referred"), "--out", out)
    assert not out.exists()


def test_fit_rules_then_score_on_real_children_that_the_rules_have_not_seen(samples, file_of, tmp_path):
    header, *lines = (samples / "data/silk2019.csv").read_text().splitlines()
    out, rows = tmp_path / "rules.json", []
    for fold in range(5):
        run(
            fit_rules,
            file_of(header, *(line for at, line in enumerate(lines) if at % 5 != fold)),
            "--out",
            out,
        )
        rows += scored(file_of(header, *lines[fold::5]), "--rules", out)
    flagged, outcomes = np.array([(row["level"] == "review", row["outcome"] == "1") for row in rows]).T
    assert (flagged == outcomes).mean() >= 0.95
    assert flagged[outcomes].mean() >= 0.95
