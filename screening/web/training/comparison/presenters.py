"""A stored comparison, at the school's own limit on false flags, and what follows from it."""

from dataclasses import dataclass
from typing import Any

from rules.items import BY_KEY
from screening.web.training.presenters.operating_point import false_flags_in_100

RULES = "HCAD's rules"
_STARTER, _COUNT, _GUESSING = "starter rules", "best plain count", "one cluster"
_PER_CHILDREN = 1000
DESCRIPTIONS = {
    RULES: "Learned from the tree and from outcomes, as in retraining",
    _STARTER: "The fixed rules that every school begins with",
    _COUNT: "Flags at the number of ticks that works best here",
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
    _GUESSING: "Treats every child alike, and so flags nobody",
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
    lacking = report["lacking"]
    if not lacking and not report["methods"][0].get("at_limit"):
        return {"outdated": True}
    methods = [_with_recalls(method) for method in report["methods"]]
    measures = [m for m in MEASURES if any(method["measures"][m.key] is not None for method in methods)]
    return {
        "lacking": lacking,
        "children": f"about {report['children'] or 0:,}",
        "combinations": [_combination(found, report["children"]) for found in report["combinations"]],
        "measures": measures,
        "rows": [_row(method, measures) for method in methods],
        **(_distinctness(methods) if lacking else _at_limit(report, methods)),
    }


def _with_recalls(method: dict[str, Any]) -> dict[str, Any]:
    left_alone, found = method.get("recalls") or (None, None)
    return {**method, "measures": {**method["measures"], "found": found, "left_alone": left_alone}}


def _distinctness(methods: list[dict[str, Any]]) -> dict[str, Any]:
    scores = {m["method"]: value for m in methods if (value := m["measures"][SILHOUETTE.key]) is not None}
    return {
        "bars": [
            Bar(_title(name), DESCRIPTIONS.get(name, ""), score, f"{score:z.2f}", name == "HCAD")
            for name, score in sorted(scores.items(), key=lambda entry: -entry[1])
        ]
    }


def _at_limit(report: dict[str, Any], methods: list[dict[str, Any]]) -> dict[str, Any]:
    """Estimates for 1,000 children screened, so that none is a count of a few real ones."""
    with_adhd, limit = _PER_CHILDREN * report["share_with_adhd"], 1 - report["min_specificity"]
    without = _PER_CHILDREN - with_adhd
    found = {method["method"]: method["at_limit"]["found"] for method in methods}
    ranked = []
    for method in sorted(methods, key=lambda each: (-found[each["method"]], each["method"] != RULES)):
        name, unheld = method["method"], round(without * (1 - method["measures"]["left_alone"]))
        ranked.append(
            {
                "bar": Bar(
                    _title(name),
                    DESCRIPTIONS.get(name, ""),
                    found[name],
                    f"{with_adhd * found[name]:.0f}",
                    name == RULES,
                ),
                "false_flags": round(without * method["at_limit"]["false_flags"]),
                "unheld_false_flags": unheld if unheld > round(without * limit) else None,
            }
        )
    return {
        "outcomes": f"{report['outcomes']:,}",
        "limit": false_flags_in_100(report["min_specificity"]),
        "with_adhd": round(with_adhd),
        "most_false_flags": round(without * limit),
        "margin": max(1, round(with_adhd * report["margin"])),
        "ranked": ranked,
        "conclusion": _conclusion(found, with_adhd, limit, report["margin"]),
    }


def _conclusion(found: dict[str, float], with_adhd: float, limit: float, margin: float) -> tuple[str, str]:
    """What to do, and why. Flagging at random finds the same share as the limit."""
    if max(found.values()) - limit <= margin:
        return (
            "Record more outcomes before choosing.",
            "On your records, no method did clearly better than flagging children at random.",
        )
    rival = max((name for name in found if name != RULES), key=found.__getitem__)
    facts = (
        f"Within your limit, HCAD's rules found {with_adhd * found[RULES]:.0f} children in 1,000, "
        f"and the best alternative, {rival}, found {with_adhd * found[rival]:.0f}."
    )
    lead = found[RULES] - found[rival]
    if lead >= -margin:
        meaning = "The rules did clearly better." if lead > margin else "Any gap could be chance."
        return "There is no reason to change method.", f"{facts} {meaning}"
    if rival in (_STARTER, _COUNT):
        return "Counting ticks serves you better for now.", f"{facts} The rules did clearly worse."
    return (
        "The rules miss children whom your records could find.",
        f"{facts} The rules did clearly worse. That method cannot score children here, because one more "
        "tick could clear its flag. More outcomes from each window's random sample help the rules most.",
    )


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
