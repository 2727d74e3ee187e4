"""A stored comparison, shaped for an admin who is no statistician."""

from dataclasses import dataclass
from typing import Any

from rules.items import BY_KEY

RULES = "HCAD's rules"
_GUESSING = "one cluster"
DESCRIPTIONS = {
    RULES: "Learned from the tree and from outcomes, as in retraining",
    "starter rules": "The fixed rules that every school begins with",
    "best plain count": "Flags at the number of ticks that works best here",
    "HCAD": "The whole tree, with no rules made from it",
    "k-means (HCAD's cluster count)": "As many groups as the whole tree has",
    "HCAD (leaves of 20 or more)": "The tree, with no group under 20 children",
    "k-means": "Two groups, each around an average child",
    "single link": "Joins the groups whose nearest members are alike",
    "density-based": "k-means, then the likelier of its groups",
    "filtered": "k-means, with rare items counting for more",
    "farthest first": "Groups around the most different children",
    "EM": "A statistical mixture of two kinds of child",
    "fuzzy c-means": "Lets a child belong partly to each group",
    "modified Gustafson-Kessel": "Fuzzy groups that can each take their own shape",
    "Gower complete linkage": "Joins the groups whose farthest members are alike",
    "C4.5": "A decision tree learned from outcomes",
    "k-means + MAFIA + C4.5": "A decision tree on common combinations of items",
    "C4.5 + k-means": "A decision tree, then two groups within each verdict",
    _GUESSING: "Treats every child alike: the score to beat",
}


@dataclass(frozen=True)
class Measure:
    key: str
    heading: str
    meaning: str
    form: str = "z.2f"


BALANCED = Measure(
    "held_out_balanced_accuracy",
    "Balanced accuracy",
    "On unseen children: the mean of the share of yes outcomes found and of no outcomes cleared.",
    ".0%",
)
SILHOUETTE = Measure("silhouette", "Silhouette", "How distinct the groups are, from -1 to 1.")
MEASURES = (
    BALANCED,
    Measure("found", "Found", "Of unseen children with confirmed ADHD, those flagged.", ".0%"),
    Measure("left_alone", "Left alone", "Of unseen children without ADHD, those not flagged.", ".0%"),
    Measure(
        "held_out_accuracy",
        "Accuracy",
        "The share of unseen children placed rightly. Flagging nobody scores well, as most outcomes are no.",
        ".0%",
    ),
    Measure("purity", "Purity", "The share with their group's most common outcome. Tiny groups inflate it."),
    Measure("entropy", "Entropy", "How mixed the outcomes are within groups. Lower is better."),
    Measure("nmi", "NMI", "Normalised mutual information between groups and outcomes, from 0 to 1."),
    Measure("rand", "Rand", "The share of pairs of children on which groups and outcomes agree."),
    Measure("adjusted_rand", "Adjusted Rand", "The same, corrected so that chance scores 0."),
    Measure("jaccard", "Jaccard", "Of the pairs with the same group or outcome, the share with both."),
    Measure("chi_square", "Chi-square", "How far groups and outcomes are from unrelated.", ",.0f"),
    SILHOUETTE,
    Measure("dunn", "Dunn", "The least distance between groups, over the greatest within one."),
    Measure("r_squared", "R²", "The share of the variation in answers that lies between groups."),
    Measure("distance_ratio", "Distance ratio", "The mean distance between groups, over that within them."),
)


@dataclass(frozen=True)
class Bar:
    label: str
    detail: str
    share: float
    figure: str
    stands_out: bool = False

    @property
    def width(self) -> str:
        return f"{max(self.share, 0):.1%}"


def present(report: dict[str, Any]) -> dict[str, Any]:
    if not report["lacking"] and "recalls" not in report["methods"][0]:
        return {"outdated": True}
    methods = [_with_recalls(method) for method in report["methods"]]
    charted = SILHOUETTE if report["lacking"] else BALANCED
    ours = "HCAD" if report["lacking"] else RULES
    scores = {m["method"]: value for m in methods if (value := m["measures"][charted.key]) is not None}
    measures = [m for m in MEASURES if any(method["measures"][m.key] is not None for method in methods)]
    return {
        "lacking": report["lacking"],
        "children": f"about {report['children'] or 0:,}",
        "outcomes": f"{report['outcomes'] or 0:,}",
        "verdict": "" if report["lacking"] else _verdict(scores, report["margin"]),
        "margin": _points(report["margin"] or 0),
        "bars": [
            Bar(_title(name), DESCRIPTIONS.get(name, ""), score, format(score, charted.form), name == ours)
            for name, score in sorted(scores.items(), key=lambda entry: -entry[1])
        ],
        "combinations": [_combination(found, report["children"]) for found in report["combinations"]],
        "measures": measures,
        "rows": [_row(method, measures) for method in methods],
    }


def _with_recalls(method: dict[str, Any]) -> dict[str, Any]:
    left_alone, found = method.get("recalls") or (None, None)
    return {**method, "measures": {**method["measures"], "found": found, "left_alone": left_alone}}


def _verdict(scores: dict[str, float], margin: float) -> str:
    rival = max((name for name in scores if name != RULES), key=scores.__getitem__)
    if max(scores.values()) - scores[_GUESSING] <= margin:
        return "On your records, no method did clearly better than guessing."
    lead = scores[RULES] - scores[rival]
    meaning = "The gap could be chance."
    if abs(lead) > margin:
        meaning = f"The rules did clearly {'better' if lead > 0 else 'worse'}."
    return (
        f"On your records, HCAD's rules scored {scores[RULES]:.0%}, "
        f"against {scores[rival]:.0%} for the best alternative, {rival}. {meaning}"
    )


def _points(share: float) -> int:
    return max(1, round(100 * share))


def _title(name: str) -> str:
    return name if name.startswith("k-means") else name[0].upper() + name[1:]


def _combination(found: dict[str, Any], children: int) -> Bar:
    share = found["children"] / children
    label = " + ".join(BY_KEY[key].label for key in found["items"])
    return Bar(
        label, f"About {found['children']:,} children", share, f"{share:.0%}" if share >= 0.01 else "<1%"
    )


def _row(method: dict[str, Any], measures: list[Measure]) -> dict[str, Any]:
    values = ((method["measures"][measure.key], measure.form) for measure in measures)
    figures = ["n/a" if value is None else format(value, form) for value, form in values]
    return {
        "name": _title(method["method"]),
        "note": method["note"],
        "cells": [f"{method['clusters']:,}", f"{method['seconds']:.3f}", *figures],
    }
