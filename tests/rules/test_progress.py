from datetime import timedelta
from random import Random

import pytest

from benchmarks.progress_rule import START, Setting, false_alarms, found, simulated_plan
from rules.progress import Rating, Verdict, plan_verdict, read_goal


def weekly(values, teacher="A", from_week=0, used=True):
    weeks = enumerate(values, from_week)
    return [Rating(START + timedelta(weeks=week), teacher, value, used) for week, value in weeks]


def verdict(baseline, ratings, goals=1):
    return read_goal(baseline, START, ratings, goals).verdict


@pytest.mark.parametrize(
    ("baseline", "ratings", "expected"),
    [
        (3, [], Verdict.TOO_FEW),
        (3, weekly([10, 10]), Verdict.TOO_FEW),
        (3, [Rating(START + timedelta(day), "A", 10, True) for day in range(12)], Verdict.TOO_FEW),
        (3, weekly([7, 8, 7]), Verdict.IMPROVING),
        (3, weekly([4, 5, 3, 5, 4, 5]), Verdict.NO_CLEAR_CHANGE),
        (3, weekly([3, 3, 3, 3, 10, 3]), Verdict.NO_CLEAR_CHANGE),
        (6, weekly([4, 3, 2, 2, 1]), Verdict.WORSE),
        (3, weekly([8, 8, 8], used=False), Verdict.NOT_USED),
        (3, weekly([3, 3, 3], used=False) + weekly([6, 7, 6], from_week=3), Verdict.IMPROVING),
        # The baseline was too hopeful, and the teacher's own ratings show the rise.
        (6, weekly([3, 3, 3, 5, 7, 7, 8, 7]), Verdict.IMPROVING),
        # It was too gloomy, as the weeks before the plan show.
        (2, weekly([6, 6, 6], used=False) + weekly([6, 6, 6], from_week=3), Verdict.NO_CLEAR_CHANGE),
    ],
)
def test_what_ratings_say(baseline, ratings, expected):
    assert verdict(baseline, ratings) == expected


@pytest.mark.parametrize("standard", [0, 10])
@pytest.mark.parametrize("first_stays", [1, 2, 6, 20])
def test_a_new_teachers_standard_is_no_change_in_the_child(standard, first_stays):
    for weeks in range(1, 12):
        ratings = weekly([5] * first_stays) + weekly([standard] * weeks, "B", from_week=min(first_stays, 6))
        assert verdict(5, ratings) in (Verdict.TOO_FEW, Verdict.NO_CLEAR_CHANGE)


def test_a_new_teacher_can_show_a_change_of_their_own():
    reading = read_goal(3, START, weekly([3] * 5) + weekly([1, 1, 1, 4, 5, 5, 5], "B", from_week=5), 1)
    assert (reading.verdict, reading.start, reading.new_teacher) == (Verdict.IMPROVING, 1, True)


def test_order_and_a_later_teachers_standard_never_matter():
    rng = Random(3)
    for _ in range(100):
        baseline, ratings = simulated_plan(rng, Setting(change=3, staffing=("replaced",), missed=(0, 0)))[0]
        shifted = [each._replace(value=each.value + 4 * each.teacher) for each in ratings]
        rng.shuffle(shifted)
        assert verdict(baseline, shifted) == verdict(baseline, ratings)


def test_a_good_spell_that_would_pass_in_the_first_term_does_not_late_in_the_year():
    assert verdict(3, weekly([6.2] * 4)) == Verdict.NO_CLEAR_CHANGE
    assert verdict(3, weekly([6.4] * 8)) == Verdict.IMPROVING
    assert verdict(3, weekly([5.5] * 28 + [6.4] * 8)) == Verdict.NO_CLEAR_CHANGE


def test_the_rising_bar_takes_no_gain_back_but_losing_the_gain_does():
    assert {verdict(3, weekly([6.4] * weeks)) for weeks in range(8, 41)} == {Verdict.IMPROVING}
    assert verdict(3, weekly([6.4] * 28 + [5] * 8)) == Verdict.WORSE


def test_a_late_fall_shows_against_the_first_third():
    reading = read_goal(5, START, weekly([5] * 28 + [3] * 8), 3)
    assert (reading.verdict, reading.start, reading.recent) == (Verdict.WORSE, 5, 3)


def test_a_plan_is_improving_only_if_no_goal_is_worse():
    assert plan_verdict([Verdict.NO_CLEAR_CHANGE, Verdict.IMPROVING]) == Verdict.IMPROVING
    assert plan_verdict([Verdict.IMPROVING, Verdict.WORSE]) == Verdict.WORSE
    assert plan_verdict([]) == Verdict.TOO_FEW


def test_noise_is_seldom_a_change_and_a_large_change_is_mostly_found():
    assert false_alarms(Random(5), Setting(weeks=36, daily=(False,), goals=1), 200)[-1] < 0.1
    assert found(Random(5), Setting(daily=(False,), goals=1, change=4), 100)[-1] > 0.7
