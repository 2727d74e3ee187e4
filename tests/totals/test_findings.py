from collections import Counter
from random import Random

import pytest

from benchmarks.report_findings import remarks
from screening.totals.counts import SCREENING, added, blurred, from_stored
from screening.totals.figures import figures_of, margin_of
from screening.totals.findings import findings_in


def school(**groups):
    counts = {
        group: Counter(flagged=flagged, screened=screened) for group, (flagged, screened) in groups.items()
    }
    return {"all": Counter(), **counts}


def said(*schools):
    return [each.sentence for each in findings_in(schools)]


@pytest.mark.parametrize(
    ("girls", "boys", "sentences"),
    [
        ((20, 300), (60, 300), ["Girls are flagged about a third as often as boys."]),
        ((60, 300), (0, 300), ["Girls are flagged more often than boys."]),
        ((1, 15), (3, 15), []),
        ((0, 300), (0, 300), []),
        ((5000, 50_000), (5500, 50_000), []),
    ],
)
def test_a_gap_must_be_both_large_and_beyond_chance(girls, boys, sentences):
    assert said(school(girls=girls, boys=boys)) == sentences


def test_a_difference_between_schools_is_no_gap_between_the_sexes():
    assert said(school(girls=(25, 500), boys=(1, 20)), school(girls=(4, 20), boys=(100, 500))) == []


def test_it_seldom_sees_a_gap_that_is_not_there_and_mostly_finds_one_that_is():
    assert remarks(Random(1), 300, 1, {"sex", "age"}, classes=7) < 0.06
    assert remarks(Random(1), 40, 1, {"sex"}, classes=20, girls=1 / 3) > 0.7


def test_the_blur_is_not_taken_for_unfinished_work():
    tally = Counter(students=40, screened=33, flagged=24, looked_at=16)
    assert [each.key for each in findings_in([{"all": tally}])] == ["completion", "waiting"]
    assert findings_in([{"all": tally + Counter(blurs=1)}]) == []


@pytest.mark.parametrize("schools", [1, 12])
def test_the_margin_that_a_report_states_holds_and_is_not_slack(schools):
    random, outside = Random(schools), 0
    for _ in range(500):
        true = Counter(students=600, screened=500, flagged=random.randrange(50, 90))
        total = added(from_stored({"all": blurred(true, SCREENING, random)}) for _ in range(schools))["all"]
        outside += abs(figures_of(total)["flagged"].students - schools * true["flagged"]) > margin_of(total)
    assert 0 < outside <= 30
