"""Where a rule belongs in the tree. It needs no records, so it serves any stored report."""

from collections.abc import Mapping, Sequence

from rules.items import BY_KEY

ROOT = 0


def way_down(needed: int, branches: Mapping[int, Sequence[int]], paths: Mapping[int, Sequence]) -> list[int]:
    """The clusters, root first, that hold every child whom a rule that needs these items can flag.

    The way ends at the first split that the rule does not settle, since it flags children on both sides.
    """

    def is_settled(parent: int, branch: int) -> bool:
        steps = paths[branch][len(paths[parent]) :]
        return bool(steps) and all(answer and BY_KEY[key].bit & needed for key, answer in steps)

    way = [ROOT]
    while settled := [branch for branch in branches[way[-1]] if is_settled(way[-1], branch)]:
        way.append(settled[0])
    return way
