"""Joining groups until no arithmetic on their figures can describe fewer than 10 children.

The same children are divided several ways: by year group, by sex, and so on. Each group's figure is a sum
over its members, so adding and subtracting figures gives a weighted sum over children. If such a sum touched
only the children in some set, their leverages (the diagonal of the projection on to the groups) would add up
to at least 1. So it is enough that the nine largest leverages add up to less than 1.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from rules.ruleset import SMALLEST_GROUP

Kind = tuple[int, ...]  # a child's category in each dimension; neighbouring numbers are alike
Groups = list[list[int]]  # one dimension's categories, in groups that each get one figure

_ROUNDING = 1e-6


def safe_groups(children: Mapping[Kind, int], keep_apart: Sequence[float]) -> list[Groups]:
    """The groups of each dimension, for 10 children or more.

    A dimension with a larger `keep_apart` is joined later. Only the numbers of children decide what is
    joined, so the choice gives away nothing about their results.
    """
    sizes: list[Counter[int]] = [Counter() for _ in keep_apart]
    for kind, count in children.items():
        for size, category in zip(sizes, kind, strict=True):
            size[category] += count
    dimensions = [[[category] for category in sorted(size)] for size in sizes]

    def size_of(dimension: int, place: int) -> int:
        return sum(sizes[dimension][category] for category in dimensions[dimension][place])

    while places := [(d, p) for d, groups in enumerate(dimensions) if groups[1:] for p in range(len(groups))]:
        too_small = [each for each in places if size_of(*each) < SMALLEST_GROUP]
        if not too_small and _is_safe(children, dimensions):
            break
        dimension, place = min(too_small or places, key=lambda each: size_of(*each) * keep_apart[each[0]])
        groups = dimensions[dimension]
        beside = [each for each in (place - 1, place + 1) if 0 <= each < len(groups)]
        first = min(place, min((size_of(dimension, each), each) for each in beside)[1])
        groups[first : first + 2] = [groups[first] + groups[first + 1]]
    return dimensions


def _is_safe(children: Mapping[Kind, int], dimensions: list[Groups]) -> bool:
    kinds, counts = np.array(list(children)), np.array(list(children.values()))
    columns = []
    for categories, groups in zip(kinds.T, dimensions, strict=True):
        group_of = np.zeros(categories.max() + 1, dtype=int)
        for place, group in enumerate(groups):
            group_of[group] = place
        columns.append(np.eye(len(groups))[group_of[categories]])
    members = np.hstack(columns)
    # einsum keeps these small products away from BLAS threads, which are slow on a busy server.
    overlaps = np.einsum("kg,kh->gh", members * counts[:, None], members)
    inverse = np.linalg.pinv(overlaps, rcond=1e-10, hermitian=True)
    leverages = (np.einsum("kg,gh->kh", members, inverse) * members).sum(axis=1)
    each_child = np.repeat(leverages, np.minimum(counts, SMALLEST_GROUP))
    return bool(np.sort(each_child)[1 - SMALLEST_GROUP :].sum() < 1 - _ROUNDING)
