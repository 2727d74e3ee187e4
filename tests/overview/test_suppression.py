from collections import Counter
from itertools import combinations, product

import numpy as np
from hypothesis import example, given, settings
from hypothesis import strategies as st

from screening.web.overview.suppression import safe_groups

KINDS = st.tuples(st.integers(0, 2), st.integers(0, 2), st.integers(0, 3), st.integers(0, 1))
SCHOOLS = st.dictionaries(KINDS, st.integers(1, 12) | st.integers(1, 200), min_size=1, max_size=10)
# Year 0 is all girls, and there is one other girl: "girls" less "year 0" is that one child.
ONE_GIRL_APART = {(0, 0, 0, 0): 30, (0, 0, 1, 0): 1, (1, 0, 1, 0): 30}


def can_isolate_a_small_group(children, dimensions):
    """By exhaustion: some arithmetic on the figures leaves out all but a few children exactly when
    removing those children lowers the rank of the table of who is in which figure."""
    table = {
        kind: [kind[place] in group for place, groups in enumerate(dimensions) for group in groups]
        for kind in children
    }

    def rank(without):
        return np.linalg.matrix_rank(
            np.array([row for kind, row in table.items() if kind not in without], float)
        )

    small = [kind for kind, count in children.items() if count < 10]
    return any(
        rank(few) < rank(())
        for size in range(1, len(small) + 1)
        for few in combinations(small, size)
        if sum(children[kind] for kind in few) < 10
    )


@settings(derandomize=True, deadline=None, max_examples=400)
@given(SCHOOLS.filter(lambda children: sum(children.values()) >= 10))
@example(ONE_GIRL_APART)
def test_no_arithmetic_on_the_figures_describes_fewer_than_ten_children(children):
    dimensions = safe_groups(children, [4, 4, 1, 1])
    for place, groups in enumerate(dimensions):
        assert [each for group in groups for each in group] == sorted({kind[place] for kind in children})
    assert not can_isolate_a_small_group(children, dimensions)


def test_hiding_only_the_small_groups_would_not_be_enough():
    each_large_enough = [[[0], [1]], [[0]], [[0], [1]], [[0]]]
    assert can_isolate_a_small_group(ONE_GIRL_APART, each_large_enough)


def test_an_ordinary_school_keeps_every_group():
    children = dict.fromkeys(product(range(2), range(3), range(7)), 5)
    assert [len(groups) for groups in safe_groups(children, [4, 4, 1])] == [2, 3, 7]


def test_with_few_children_year_groups_are_joined_before_sex_and_age():
    children = Counter((n % 2, n % 3, n % 7) for n in range(60))
    sexes, ages, years = safe_groups(children, [4, 4, 1])
    assert (len(sexes), len(ages)) == (2, 3) and len(years) < 7


def test_a_small_group_joins_its_smaller_neighbour():
    assert safe_groups({(0,): 50, (1,): 3, (2,): 20, (3,): 10}, [1]) == [[[0], [1, 2], [3]]]
