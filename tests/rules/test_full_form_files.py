"""`score --form full`."""

import csv
import io
from random import Random

import pytest
from django.core.management import CommandError, call_command

from rules.full_form import FULL_ITEMS, FULL_KEYS, SCALE, count


@pytest.fixture
def score(tmp_path):
    def run(rows, *flags, header=FULL_KEYS):
        with (tmp_path / "forms.csv").open("w", newline="") as file:
            csv.writer(file).writerows(
                [["student", *header], *([f"S{n}", *row] for n, row in enumerate(rows))]
            )
        out, run.errors = io.StringIO(), io.StringIO()
        call_command("score", file.name, "--form", "full", *flags, stdout=out, stderr=run.errors)
        return [row[-3:] for row in csv.reader(io.StringIO(out.getvalue()))][1:]

    return run


@pytest.mark.parametrize(
    ("heading", "written"),
    [
        (lambda n, item: item.key, str),
        (lambda n, item: item.key.upper().replace("_", " "), "{}.0".format),
        (lambda n, item: f"Q{n}. {item.label}", SCALE.__getitem__),
        (
            lambda n, item: f"How often? [{item.wording}]",
            lambda rating: f"{rating + 1} - {SCALE[rating].upper()}",
        ),
        (lambda n, item: f"{item.label} (0-3)", ["never", "Occasionally", "2", "very_often"].__getitem__),
    ],
)
def test_a_file_is_counted_as_the_form_is(score, heading, written):
    random = Random(18)
    items = random.sample(FULL_ITEMS, 18)
    forms = [{item.key: random.randrange(4) for item in items} for _ in range(60)]
    forms += [dict.fromkeys(FULL_KEYS, rating) for rating in (0, 3)]
    header = [heading(n, item) for n, item in enumerate(items, 1)]
    found = score([[written(form[item.key]) for item in items] for form in forms], header=header)
    assert found == [list(map(str, count(form))) for form in forms]
    assert found[-2:] == [["0", "0", "0"], ["9", "9", "54"]]


def test_a_blank_is_never_0(score):
    rows = [["", *[3] * 8, *[2] * 8, 0], [*[1] * 17, "n/a"], [""] * 18]
    assert score(rows) == [["", "8", ""], ["0", "", ""], ["", "", ""]]
    assert "domain: 3." in score.errors.getvalue()


@pytest.mark.parametrize("rows", [[[1, 2, 3] * 5 + [4] * 3], [[1, 2, 3] * 6] * 20])
def test_a_scale_from_1_is_refused_with_the_cause_until_it_is_owned_to(score, rows):
    with pytest.raises(CommandError, match="Nothing was done"):
        score(rows)
    assert "a scale of 1 to 4" in score.errors.getvalue()
    lowered = dict(zip(FULL_KEYS, (each - 1 for each in rows[0]), strict=True))
    assert score(rows, "--answer", "lowest-rating=1")[0] == list(map(str, count(lowered)))


@pytest.mark.parametrize("cell", ["4", "-1", "1.5", "99", "yes"])
def test_a_cell_off_the_scale_is_named(score, cell):
    with pytest.raises(CommandError, match=r"Row 2, column C \(sustain\)"):
        score([[0, cell, *[2] * 16]])


def test_what_cannot_be_counted_is_refused(score):
    with pytest.raises(CommandError, match="no column for interrupts"):
        score([[0] * 17], header=FULL_KEYS[:-1])
    with pytest.raises(CommandError, match="zero-or-one"):
        score([[0, 1] * 9] * 20)
    with pytest.raises(CommandError, match="rating:always"):
        score([["always", *[0] * 17]])
    with pytest.raises(CommandError, match="13-item checklist"):
        score([[0] * 18], "--rules", "rules.json")
    assert score([["always", *[0] * 17]], "--answer", "rating:always=3") == [["1", "0", "3"]]
