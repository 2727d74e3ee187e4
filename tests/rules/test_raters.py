import csv
import io
from collections import Counter
from math import log
from random import Random

import pytest
from django.core.management import CommandError, call_command

from rules.items import KEYS
from rules.ordering import need
from rules.rater_files import rater_key
from rules.raters import Places

SPARING, FREE = [0] * 8 + [1, 4], [3, 4, 4, 5, 5, 6, 6, 7, 8, 9]
TWO_CLASSES = [*(("Ms Oak", ticks) for ticks in SPARING), *(("Mr Elm", ticks) for ticks in FREE)]


@pytest.fixture
def score(tmp_path):
    def run(ratings, column="teacher", heading="Teacher"):
        """A rating with no ticks has a blank answer."""
        path, out, run.notes = tmp_path / "ticks.csv", io.StringIO(), io.StringIO()
        with path.open("w", encoding="utf-8", newline="") as file:
            rows = (
                [who, *(["no"] * 12 + [""] if n is None else ["yes"] * n + ["no"] * (13 - n))]
                for who, n in ratings
            )
            csv.writer(file).writerows([[heading, *KEYS], *rows])
        call_command("score", path, "--rater", column, stdout=out, stderr=run.notes)
        run.rows = list(csv.DictReader(io.StringIO(out.getvalue())))
        return [float(cell) if (cell := row["adjusted_percentile"]) else None for row in run.rows]

    return run


def test_the_same_ticks_count_for_more_under_a_sparing_rater(score):
    places = score(TWO_CLASSES)
    assert places[9] == 97.5 and places[11] == 50
    assert score.rows[9]["level"] == score.rows[11]["level"] == "watch"


def test_a_worked_example():
    # 0 and 13 ticks have log odds of -L and L. Mean squares are 2L² between raters and L² within.
    places = Places({("a", 0): 3, ("a", 13): 1, ("b", 0): 1, ("b", 13): 3})
    assert places.rater_share == pytest.approx(0.2)
    # The rater's three other children are all at -L, and are trusted by 0.6 / 1.4.
    assert places.allowance("a", 13) == pytest.approx(log(27) * 3 / 7)


@pytest.mark.parametrize("raters", ["aaaa", "abcd", ["", "", "n/a", "-"]])
def test_raters_who_cannot_be_compared_leave_the_count_and_ties_share_a_place(score, raters):
    assert score(zip(raters, [0, 3, 3, 9], strict=True)) == [12.5, 50, 50, 87.5]
    assert "No allowance was made" in score.notes.getvalue()


def test_an_unfinished_row_has_no_place_and_moves_nobody(score):
    assert score([*TWO_CLASSES, ("Ms Oak", None)]) == [*score(TWO_CLASSES), None]
    assert score([("a", None)]) == [None]


def test_blank_raters_are_not_one_rater(score):
    places = score([*TWO_CLASSES, *[("", 9)] * 10, ("Somebody else", 9)])
    assert places[-1] == places[-2]
    assert 'Is "Somebody else" misspelt?' in score.notes.getvalue()
    assert "no rater, and so placed by their answers alone: 10." in score.notes.getvalue()


def test_spellings_of_a_name_are_joined_and_reported(score):
    assert score([("MS. ÓAK ", 0), *TWO_CLASSES[1:]]) == score(TWO_CLASSES)
    score([("ms oak", 0), *TWO_CLASSES[1:]])
    assert '"ms oak" and "Ms Oak" were read as one rater.' in score.notes.getvalue()
    assert rater_key("7.0") == rater_key("7")


@pytest.mark.parametrize("names", [("1-12", "11-2"), ("मीना", "मोना"), ("王", "李"), ("Smith", "Smyth")])
def test_different_names_stay_apart(names):
    assert len({None, *map(rater_key, names)}) == 3


@pytest.mark.parametrize("column", ["rater", "", "fidgets"])
def test_a_wrong_column_is_refused_with_the_choices(score, column):
    with pytest.raises(CommandError, match=r"no column of raters .* It could be: Teacher\."):
        score(TWO_CLASSES, column)


def test_an_earlier_result_is_kept_under_another_name(score):
    score(TWO_CLASSES, "adjusted_percentile", "adjusted_percentile")
    assert score.rows[0]["input_adjusted_percentile"] == "Ms Oak"


@pytest.mark.parametrize("seed", range(20))
def test_places_keep_each_raters_order_whatever_the_order_of_the_records(seed):
    random = Random(seed)
    ratings = [
        (who, min(13, random.randrange(8) + who)) for who in random.choices(range(7), k=random.randint(2, 90))
    ]
    places, shuffled = Places(Counter(ratings)), Places(Counter(random.sample(ratings, len(ratings))))
    assert all(places.percentile(*each) == shuffled.percentile(*each) for each in ratings)
    assert sum(places.percentile(*each) for each in ratings) == pytest.approx(50 * len(ratings))
    for rater in range(7):
        own = [places.percentile(*each) for each in sorted(set(ratings)) if each[0] == rater]
        assert own == sorted(set(own))


def test_impact_that_was_not_given_is_not_none_at_all():
    assert need(3, 90, 6) > need(2, 90, 6) > need(None, 90, 6) > need(1, 90, 6) > need(0, 90, 6)
    assert need(2, 97, 5) > need(2, None, 7) > need(2, None, 6) > need(2, 70, 9)


def test_a_file_held_in_columns_gets_the_same_output(score, monkeypatch):
    ratings = [*TWO_CLASSES, ("Ms; Oak", None), ("", 2), ("=Elm", 3)] * 20
    score(ratings)
    as_rows = score.rows
    monkeypatch.setattr("spreadsheets.reading.LONG_FILE", 0)
    score(ratings)
    assert score.rows == as_rows
