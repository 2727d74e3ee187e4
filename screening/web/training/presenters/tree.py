"""The tree of clusters, nested for drawing, and the heat map of how the items go together."""

from bisect import bisect
from dataclasses import dataclass
from typing import Any

from rules.items import ITEMS, Domain, Item

_BAR_PITCH, _BAR_HEIGHT = 10, 28
# Where each darker shade begins. Checklist items seldom go together more strongly than 0.7.
_SHADES_FROM = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
_STRONGEST_PAIRS = 3


def nested_clusters(report: dict[str, Any]) -> list[dict[str, Any]]:
    """In reading order, root first. Each has an outline number, and `inside` holds its sub-clusters."""
    by_id = {cluster["id"]: cluster for cluster in report.get("tree", [])}
    ordered: list[dict[str, Any]] = []

    def visit(cluster: dict[str, Any], outline: tuple[int, ...]) -> dict[str, Any]:
        drawn = {**cluster, "number": ".".join(map(str, outline)), **_profile_chart(cluster["profile"])}
        ordered.append(drawn)
        branches = sorted((by_id[each] for each in cluster["branches"]), key=lambda each: each["mean_yes"])
        drawn["inside"] = [visit(branch, (*outline, number)) for number, branch in enumerate(branches, 1)]
        return drawn

    if by_id:
        visit(report["tree"][0], ())
    return ordered


def _profile_chart(profile: list[float]) -> dict[str, Any]:
    """A titled track for each item, and the bars of each domain as one SVG path."""
    tracks, paths = [], {"inattention": "", "hyperactivity": ""}
    for index, (item, share) in enumerate(zip(ITEMS, profile, strict=True)):
        inattention = item.domain is Domain.INATTENTION
        x = index * _BAR_PITCH + (0 if inattention else _BAR_PITCH // 2)
        tracks.append((str(x), f"{item.label}: {share:.0%}"))
        bar = f"M{x} {_BAR_HEIGHT}v-{share * _BAR_HEIGHT:.1f}h8V{_BAR_HEIGHT}z"
        paths["inattention" if inattention else "hyperactivity"] += bar
    return {"tracks": tracks, "paths": paths}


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
