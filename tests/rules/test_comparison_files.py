import csv
import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from benchmarks.simulated_schools import two_traits
from rules.comparison import files
from rules.comparison.files import read_study
from rules.items import KEYS
from rules.management.commands.compare_methods import Command
from spreadsheets import TableError

CLEAN = "size,colour,tame,class\n1.5,red,1,a\n2,blue,0,b\n1200.25,green,0,a\n,red,1,b\n"


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return tmp_path / "table.csv"

    return write


def run(*arguments):
    out, err = io.StringIO(), io.StringIO()
    call_command(Command(), *map(str, arguments), stdout=out, stderr=err)
    assert out.getvalue().startswith("method,")
    return {row["method"]: row for row in csv.DictReader(io.StringIO(out.getvalue()))}, err.getvalue()


def checklists(size):
    answers, outcomes = two_traits(np.random.default_rng(0), size)
    cells = np.where(np.column_stack([answers, outcomes]), "Yes", "no")
    rows = (f"Child {number},4B,{','.join(row)}" for number, row in enumerate(cells))
    return "\n".join([f"name,class,{','.join(KEYS)},outcome", *rows])


@pytest.mark.parametrize(
    "text",
    [
        "size;colour;tame;class\n-;;;\n1,5;red;1;a\n2;blue;0;b\n1.200,25;green;0;a\n;red;1;b\n",
        'Pets\n\nsize,colour,tame,Class\nNA,RED,yes,B\n2.0,Blue.,no,\uff42\n"1,200.25",green,N,A\n1.5,red,TRUE,a\n',
        ",pet_id,size,colour,tame,class\n0,7,1.5,red,1,a\n"
        "1,8,2,blue,0,b\n2,9,1 200.25,green,0,a\n3,5,?,red,1,b\n",
    ],
)
def test_other_spellings_give_the_same_records(write, text):
    clean, other = read_study(write(CLEAN)).records, read_study(write(text)).records
    assert np.array_equal(clean.values, [[1.5, 2, 1], [2, 0, 0], [1200.25, 1, 0], [np.nan, 2, 1]], True)
    assert np.array_equal(other.values, clean.values, equal_nan=True)
    assert np.array_equal(other.counts, clean.counts)
    assert other.nominal.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("text", "label", "message"),
    [
        ("a,b\n1,2\n3,4\n5,l0\n", None, r"Row 4, column B \(b\).*not a number"),
        ("a;b\n1,200;2\n3;4\n", None, "Row 2, column A.*thousands or a decimal"),
        ("a;b\n1,5;2\n3.5;4\n", None, "Row 2, column A.*one way"),
        (CLEAN, "kind", 'no column called "kind"'),
        ("a,b\n1,2\n", None, "at least two rows"),
        ("id,class\n1,a\n2,b\n", None, "no column of numbers"),
        ("a,b\n" + "".join(f"1,{n}\n" for n in range(60)), "b", "at most 50"),
        (",".join(f"c{n}" for n in range(301)) + ("\n" + ",".join("1" * 301)) * 2, None, "more than 300"),
        (checklists(5), "talks", "one of the 13 items"),
    ],
    ids=range(9),
)
def test_a_file_that_cannot_be_compared_on_says_why(write, text, label, message):
    with pytest.raises(TableError, match=message):
        read_study(write(text), label)


@pytest.mark.parametrize("text", ["a;b\n1.931;0,5\n7;2\n", 'a,b\n"1,931",0.5\n7,2\n'])
def test_other_columns_settle_whether_a_mark_means_thousands(write, text):
    assert read_study(write(text)).records.values.tolist() == [[7, 2], [1931, 0.5]]


def test_a_long_file_is_sampled_and_says_so(write, monkeypatch):
    monkeypatch.setattr(files, "MOST_DISTINCT_ROWS", 30)
    study = read_study(write("a,b\n" + "".join(f"{n},{n % 7}\n" for n in range(100))))
    assert study.records.total == 30
    assert "sample of 30 of the 100 rows" in " ".join(study.notes)


def test_checklists_are_compared_on_their_items_with_the_rules_beside_the_rest(write):
    rows, notes = run(write(checklists(400) + "\nNew child,4B" + "," * 14))
    assert 'The label is "outcome"' in notes
    assert "blank answer: 1." in notes
    assert rows["k-means (HCAD's cluster count)"]["clusters"] == rows["HCAD"]["clusters"]
    assert float(rows["HCAD's rules"]["held_out_balanced_accuracy"]) > 0.75
    assert float(rows["one cluster"]["held_out_balanced_accuracy"]) == 0.5


def test_without_a_label_only_the_measures_that_need_none_are_given(write):
    rows, notes = run(write("a,b\n0,0\n0,1\n9,9\n9,8\n20,0\n20,1\n"), "--clusters", 3)
    assert "no label" in notes
    assert "C4.5" not in rows
    assert (rows["k-means"]["clusters"], rows["k-means"]["purity"]) == ("3", "")
    assert float(rows["k-means"]["silhouette"]) > 0.8


def test_the_command_reports_bad_input_plainly(write, tmp_path):
    with pytest.raises(CommandError, match="Cannot read"):
        run(tmp_path / "missing.csv")
    with pytest.raises(CommandError, match="--clusters"):
        run(write(CLEAN), "--clusters", 0)
    with pytest.raises(CommandError, match=r"outcome:.*-question-mark"):
        run(write(checklists(5) + "?"))


def test_a_row_of_totals_is_not_taken_for_a_record(write):
    table = "id,size,class\n1,2,1\n2,3,2\n"
    assert read_study(write(table + "Total,5,3\n")).records.total == 2
    assert 'Skipped row 4 ("Total"): a total.' in run(write(table + "Total,5,3\n"))[1]
    assert read_study(write("cover,size\ntotal,2\npartial,3\ntotal,4\n")).records.total == 3
