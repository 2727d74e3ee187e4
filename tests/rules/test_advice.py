import numpy as np
import pytest

from benchmarks.advice import advise
from benchmarks.advice_schools import Truth, learn
from benchmarks.simulated_schools import items_alike, simulate, tally_of, teacher_items
from rules.items import ALL_ITEMS, PATTERN_COUNT
from rules.learning.advice import Choice
from rules.learning.lead import Lead
from rules.learning.patterns import PATTERNS, flags, yes_count
from rules.learning.waiting import until_clear, until_comparable
from rules.learning.workload import at_equal_workload
from rules.starter import STARTER
from rules.training import Tally, train

TICKS, STARTER_FLAGS = yes_count(ALL_ITEMS), flags(STARTER)


def school(kind, seed, size, flagged=0.85, unflagged=0.06):
    """A tally with outcomes mostly for flagged children, and the truth about the children it came from."""
    patterns, outcomes = simulate(kind, seed, 30_000)
    truth = Truth(*(np.bincount(patterns, each, PATTERN_COUNT) for each in (None, outcomes)))
    chance = np.where(STARTER_FLAGS[patterns[:size]], flagged, unflagged)
    return tally_of(
        patterns[:size], outcomes[:size], np.random.default_rng(seed).random(size) < chance
    ), truth


UNLIKE, UNLIKE_TRUTH = school(teacher_items, 0, 1500)
ALIKE, _ = school(items_alike, 0, 2000)


@pytest.mark.parametrize("seed", range(5))
def test_equal_workload_is_equal_and_takes_no_side(seed):
    random = np.random.default_rng(seed)
    one, other = (yes_count(int(items)) >= 3 for items in random.integers(4096, PATTERN_COUNT, 2))
    swapped = at_equal_workload(one, other, UNLIKE.children)
    assert UNLIKE.children @ swapped == pytest.approx(0, abs=1e-6)
    assert UNLIKE.children @ np.abs(swapped) > 10
    assert swapped == pytest.approx(-at_equal_workload(other, one, UNLIKE.children))


def test_flagging_more_or_fewer_by_the_same_count_is_no_lead():
    assert not at_equal_workload(TICKS >= 4, TICKS >= 8, ALIKE.children).any()


def test_better_rules_are_advised_with_about_the_true_gain_and_are_not_undone():
    new = learn(UNLIKE)
    advice = advise(UNLIKE, new, STARTER)
    found = UNLIKE_TRUTH.with_adhd @ (1.0 * flags(new) - STARTER_FLAGS) * 1500 / 30_000
    assert advice == train(UNLIKE).report["advice"]
    assert (advice["action"], advice["students"]) == ("activate", 1500)
    assert advice["lead"]["low"] < UNLIKE_TRUTH.lead(flags(new), STARTER_FLAGS) < advice["lead"]["high"]
    assert advice["found_change"] == pytest.approx(found, abs=7)
    assert Choice(UNLIKE, STARTER_FLAGS, flags(new), 0.5).advice()["action"] == "keep"


def test_rules_that_learnt_the_outcomes_by_heart_gain_nothing_on_either_side():
    by_heart = (TICKS >= 8) | (ALIKE.yes > ALIKE.no) | (TICKS >= 6) & (ALIKE.no == 0)
    assert (ALIKE.yes @ by_heart > ALIKE.yes @ (TICKS >= 6)) and (
        ALIKE.no @ by_heart < ALIKE.no @ (TICKS >= 6)
    )
    assert Choice(ALIKE, by_heart, TICKS >= 6, 0.9).advice()["action"] != "activate"


def test_giving_up_children_to_meet_the_default_limit_is_told_and_not_advised():
    advice = Choice(ALIKE, TICKS >= 6, TICKS >= 4, 0.9, active_min_specificity=0.9).advice()
    assert advice["action"] == "keep" and advice["found_change"] < 0 > advice["cases_change"]
    assert f"about {-advice['found_change']} fewer children with ADHD" in advice["effect"]
    assert f"about {-advice['cases_change']} fewer cases to work" in advice["effect"]
    assert "to meet your limit on false flags (at most 10 in 100)" in advice["reason"]


def test_the_same_trade_is_advised_once_the_school_has_asked_for_it():
    assert (
        Choice(ALIKE, TICKS >= 6, TICKS >= 4, 0.9, active_min_specificity=0.7).advice()["action"]
        == "activate"
    )
    poor = (PATTERNS & 3 == 3) | (TICKS >= 8)
    assert Choice(ALIKE, poor, TICKS >= 4, 0.9, active_min_specificity=0.7).advice()["action"] == "keep"


def test_rules_far_over_the_limit_are_never_advised():
    loose = flags(learn(UNLIKE)) | (TICKS >= 3)
    assert (
        "than your limit on false flags allows"
        in Choice(UNLIKE, loose, STARTER_FLAGS, 0.9).advice()["reason"]
    )


def test_a_small_group_that_would_be_flagged_differently_is_not_counted():
    advice = Choice(ALIKE, TICKS >= 6, TICKS >= 4, 0.9, students={0: 500, 0b1111: 9, 255: 30}).advice()
    assert (advice["found_change"], advice["cases_change"]) == (None, None)
    assert advice["effect"].startswith("Fewer than 10 students")


def test_the_wait_does_not_tell_a_small_number_of_outcomes():
    def wait(yes, sampled):
        rows = [(255, "review", True, yes), (255, "review", False, 30 - yes), (255, "review", None, 50)]
        rows += [(0, "no_concern", False, sampled), (0, "no_concern", None, 500 - sampled)]
        return tuple(until_comparable(Tally.from_rows(rows)).values())

    assert len({wait(yes, sampled) for yes in range(10) for sampled in (0, 4, 9)}) == 1
    assert wait(17, 12) < wait(12, 12) < wait(5, 12) and wait(17, 12)[1] == 0


def test_the_error_foretold_for_more_outcomes_is_about_the_one_that_they_give():
    new = flags(learn(UNLIKE))
    more, _ = school(teacher_items, 0, 1500, unflagged=0.5)
    added = (more.yes + more.no - UNLIKE.yes - UNLIKE.no).sum()
    lead, unflagged = Lead(UNLIKE, new, STARTER_FLAGS), UNLIKE.children * ~STARTER_FLAGS
    (foretold,) = lead.errors_after(unflagged, np.array([added]))
    assert foretold < 0.9 * lead.error
    assert foretold == pytest.approx(Lead(more, new, STARTER_FLAGS).error, rel=0.2)
    soon, later = (until_clear(UNLIKE, lead, lambda error, x=x: error < x * lead.error) for x in (0.99, 0.93))
    assert sum(soon.values()) < sum(later.values())
    assert until_clear(UNLIKE, lead, lambda error: 0) is None


def test_a_run_with_no_records_says_what_to_wait_for():
    advice = train(Tally.from_rows([])).report["advice"]
    assert advice["action"] == "wait" and min(advice["wait"].values()) >= 10
    assert advice["headline"].startswith(f"Wait for about {sum(advice['wait'].values())} more outcomes")
