"""The tree and the rules as JSON for the model pages. Figures about too few children are left out here."""

from typing import Any

import numpy as np

from rules.items import KEYS
from rules.learning.fit import evidence
from rules.learning.followup import FollowUp
from rules.learning.patterns import ANSWERS, fires, flags
from rules.learning.tally import Tally
from rules.learning.tree import ChecklistTree
from rules.placement import way_down
from rules.ruleset import (
    SMALLEST_GROUP,
    Evidence,
    Origin,
    Rule,
    RuleSet,
    rounded_to_ten,
    rounded_unless_small_group,
)
from rules.sentences import branch_sentence, path_sentence

_LEVELS_SHOWN = 2


def describe_tree(tree: ChecklistTree, tally: Tally, rule_set: RuleSet) -> list[dict[str, Any]]:
    """The top of the tree and the way down to each rule, root first.

    No cluster is too small to show, because a small branch joins its nearest sibling.
    A profile is made from rounded counts, so multiplying it by the size finds no small group.
    """
    nodes = tree.nodes
    rules = [rule for rule in rule_set.rules if rule.origin is not Origin.FLOOR]
    branches = {node.id: node.children for node in nodes}
    ways = {rule.id: way_down(rule.needed, branches, dict(enumerate(tree.paths))) for rule in rules}
    opened = {node.id for node in nodes if node.depth < _LEVELS_SHOWN}
    opened.update(cluster for way in ways.values() for cluster in way[:-1])
    children = tally.children
    flagged, flagged_by = children * flags(rule_set), {rule.id: children * fires(rule) for rule in rules}
    clusters = []
    for node, members in zip(nodes, tree.members(), strict=True):
        if node.parent is not None and node.parent not in opened:
            continue
        size, with_yes = children[members].sum(), children[members] @ ANSWERS[members]
        clusters.append(
            {
                "id": node.id,
                "parent": node.parent,
                "depth": node.depth,
                "branches": list(node.children) if node.id in opened else [],
                "rules": [id for id, way in ways.items() if way[-1] == node.id],
                "split": [KEYS[column] for column in node.split] if node.id in opened else [],
                "answers": branch_sentence([KEYS[column] for column in node.attributes], node.values),
                "path": [list(step) for step in tree.paths[node.id]],
                "children": rounded_to_ten(size),
                "flagged": rounded_unless_small_group(flagged[members].sum()),
                "flagged_by": {
                    id: rounded_unless_small_group(each[members].sum()) for id, each in flagged_by.items()
                },
                "profile": [round(rounded_to_ten(each) / rounded_to_ten(size), 2) for each in with_yes],
                "mean_yes": round(float(with_yes.sum() / size), 1),
            }
        )
    return clusters


def describe_dependencies(tree: ChecklistTree, tally: Tally) -> list[list[float | None]]:
    """An item with few yes answers, or few no answers, is left out: its figures are about those few."""
    with_yes = tally.children @ ANSWERS
    rare = np.minimum(with_yes, tally.children.sum() - with_yes) < SMALLEST_GROUP
    matrix = np.where(rare | rare[:, None], np.nan, tree.dependencies)
    return [[None if np.isnan(phi) else round(phi, 2) for phi in row] for row in matrix.tolist()]


def describe_rules(rule_set: RuleSet, tally: Tally) -> list[dict[str, Any]]:
    """Figures come from this tally. Those in an imported file are about another school's children."""
    described = []
    for rule in rule_set.rules:
        found, steps = evidence(tally, rule), rule.evidence.yes_steps if rule.evidence else ()
        flagged = f"about {found.children:,}" if found.children else f"fewer than {SMALLEST_GROUP}"
        described.append(
            {
                "id": rule.id,
                "origin": rule.origin.value,
                "sentence": rule.sentence,
                "path": path_sentence(steps) if steps else None,
                "for_everyone": not rule.needed,
                "implied": rule in rule_set.idle,
                "children": found.children,
                "outcomes": found.outcomes,
                "right": found.right,
                "record": f"Flags {flagged} children in the records. {_how_often_right(rule, found, tally)}",
            }
        )
    return described


def _how_often_right(rule: Rule, found: Evidence, tally: Tally) -> str:
    if found.right is not None:
        return f"Right {found.right:.0%} of the time there, judged by about {found.outcomes:,} outcomes."
    flagged = fires(rule)
    yes, no = tally.yes[flagged].sum(), tally.no[flagged].sum()
    if max(yes, no) < SMALLEST_GROUP or FollowUp(tally).share_yes(flagged) is None:
        return "Not enough outcomes yet to say how often it is right."
    rarer = "Right" if yes < no else "Wrong"
    return f"{rarer} fewer than {SMALLEST_GROUP} times there, in about {found.outcomes:,} outcomes."
