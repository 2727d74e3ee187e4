"""The tree of clusters, with the rules placed on it, and the heat map of how the items go together."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rules.items import ITEMS, Item
from rules.models import StoredRuleSet
from rules.placement import ROOT, way_down
from rules.ruleset import Rule
from rules.sentences import items_in_words
from screening.web.training.presenters.rule_list import rules_of

_FAIR_PART = 0.1
# Where each darker shade begins. Checklist items seldom go together more strongly than 0.7.
_SHADES_FROM = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
_STRONGEST_PAIRS = 3


def nested_clusters(report: dict[str, Any]) -> list[dict[str, Any]]:
    """In reading order, root first. Each has an outline number, and the lines that join it to the tree."""
    by_id = {cluster["id"]: cluster for cluster in report.get("tree", [])}

    def visit(
        cluster: dict[str, Any], outline: tuple[int, ...], last: tuple[bool, ...]
    ) -> Iterator[dict[str, Any]]:
        lines = ["none" if is_last else "passes" for is_last in last[:-1]]
        lines += ["ends" if is_last else "forks" for is_last in last[-1:]]
        yield {**cluster, "number": ".".join(map(str, outline)), "lines": lines}
        branches = sorted((by_id[each] for each in cluster["branches"]), key=lambda each: each["mean_yes"])
        for number, branch in enumerate(branches, 1):
            yield from visit(branch, (*outline, number), (*last, number == len(branches)))

    return list(visit(by_id[ROOT], (), ())) if by_id else []


def tree_page(stored: StoredRuleSet) -> dict[str, Any]:
    """Rules are placed by their conditions: reports of 0.1.0 put them where they hardly apply."""
    clusters = {cluster["id"]: cluster for cluster in nested_clusters(stored.report)}
    if not clusters:
        return {}
    branches, paths = ({id: each[key] for id, each in clusters.items()} for key in ("branches", "path"))
    placed = [
        PlacedRule(listed.rule, clusters[way_down(listed.rule.needed, branches, paths)[-1]])
        for listed in rules_of(stored).working
        if not listed.is_floor
    ]
    for cluster in clusters.values():
        cluster["bars"] = [
            (item, round(share * 100)) for item, share in zip(ITEMS, cluster["profile"], strict=True)
        ]
        cluster["rules"] = [
            (each.rule.id, each.flagged_in(cluster)) for each in placed if each.is_drawn_on(cluster)
        ]
    return {
        "clusters": list(clusters.values()),
        "placed": placed,
        "counts_flags": "flagged" in clusters[ROOT],
    }


@dataclass(frozen=True)
class PlacedRule:
    rule: Rule
    home: dict[str, Any]  # the smallest cluster that holds every child whom it can flag

    @property
    def needs(self) -> str:
        return items_in_words(self.rule.needed)

    def flagged_in(self, cluster: dict[str, Any]) -> int | None:
        return cluster.get("flagged_by", {}).get(self.rule.id)

    def is_drawn_on(self, cluster: dict[str, Any]) -> bool:
        """At its home, and on any cluster known to hold a fair part of the children whom it flags."""
        here, in_all = self.flagged_in(cluster), self.flagged_in(self.home)
        return cluster is self.home or bool(here and in_all and here >= _FAIR_PART * in_all)


@dataclass(frozen=True)
class Dependency:
    first: Item
    second: Item
    strength: float | None  # None when every child had the same answer to one of the two

    @property
    def shade(self) -> str:
        if self.first is self.second or self.strength is None:
            return "none"
        return "opposed" if self.strength < 0 else str(bisect(_SHADES_FROM, self.strength))


def heat_map(report: dict[str, Any]) -> dict[str, Any] | None:
    if not report.get("dependencies"):
        return None
    rows = [
        [Dependency(first, second, strength) for second, strength in zip(ITEMS, row, strict=True)]
        for first, row in zip(ITEMS, report["dependencies"], strict=True)
    ]
    pairs = [cell for index, row in enumerate(rows) for cell in row[index + 1 :] if (cell.strength or 0) > 0]
    # Strengths are rounded, so among equals the pair that the tree starts from goes first.
    first_split = set(report["tree"][0]["split"])
    pairs.sort(key=lambda cell: (-(cell.strength or 0), {cell.first.key, cell.second.key} != first_split))
    return {"rows": rows, "strongest": pairs[:_STRONGEST_PAIRS], "shades_from": (0, *_SHADES_FROM)}
