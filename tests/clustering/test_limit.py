import numpy as np
import pytest

from clustering.methods.limit import chances_of_a_flag, held_to_limit


def test_the_richest_clusters_are_flagged_first_and_the_last_in_part():
    votes = np.array([[74, 1], [20, 4], [6, 4], [0, 1], [0, 0]])
    assert chances_of_a_flag(votes, 0.1) == pytest.approx([0, 0.2, 1, 1, 0])
    assert chances_of_a_flag(votes, 0.9) == pytest.approx([0, 1, 1, 1, 0])


def test_flags_over_the_limit_are_cut_back_with_what_they_found():
    classes = np.array([[80, 2], [20, 8]])
    over, within = (held_to_limit(np.array([0, 1]), classes, limit) for limit in (0.1, 0.3))
    assert (over.found, over.false_flags) == pytest.approx((0.4, 0.1))
    assert (within.found, within.false_flags) == pytest.approx((0.8, 0.2))


def test_a_looser_limit_never_finds_fewer_and_no_limit_is_broken_in_training():
    random = np.random.default_rng(0)
    for _ in range(50):
        votes = random.integers(1, 30, (8, 2)) * (random.random((8, 2)) < 0.8) + np.eye(8, 2)
        limits = np.linspace(0, 1, 11)
        false_flags, found = np.transpose(
            [chances_of_a_flag(votes, x) @ votes / votes.sum(0) for x in limits]
        )
        assert (false_flags <= limits + 1e-9).all() and (np.diff(found) >= -1e-9).all()
