"""The tree's clusters against what assessments found, in totals that single out no child.

Rounding alone does not do that: one more child can tip a figure over, and so be read from two pages. So the
totals are stored with a run, a run's rows share no child, and a row is counted only if it has SMALLEST_GROUP
children who were in no earlier row. Any sum or difference of rows still holds that many unknown children.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import Exists, OuterRef, Subquery

from rules.models import StoredRuleSet
from rules.ruleset import SMALLEST_GROUP, rounded_unless_small_group
from screening.models.cases import OtherFinding, Outcome
from screening.models.consent import may_train_q
from screening.models.schools import Student
from screening.training.pacing import in_slices
from screening.training.tally import latest_outcome, paired_checklists

if TYPE_CHECKING:
    from rules.training import Training

# Below the tree's first split, a cluster is opened only if each branch has enough children to say something.
_ENOUGH_TO_OPEN = 50
_IDS_PER_QUERY = 5000
Row = dict[str, Any]


class Assessed(NamedTuple):
    pattern: int
    confirmed: bool
    outcome_id: int
    other_findings: list[str]
    counted_before: bool


def assessed_children() -> list[Assessed]:
    """Those with consent for training, each with the latest other findings that were recorded."""
    recorded = Outcome.objects.filter(other_findings__isnull=False)
    own = recorded.filter(student=OuterRef("student_id")).order_by("-dated", "-pk")
    counted = Outcome.objects.filter(student=OuterRef("student_id"), counted_in_totals=True)
    columns = (latest_outcome(), *(Subquery(own.values(name)[:1]) for name in ("pk", "other_findings")))
    return [
        Assessed(*row)
        for students in in_slices(Student.objects.filter(may_train_q(), pk__in=recorded.values("student")))
        for row in paired_checklists(students).values_list("yes", *columns, Exists(counted))
    ]


def publish_findings(training: "Training", children: list[Assessed]) -> list[Row]:
    """A row for each cluster. It marks who was counted, so call it in the transaction that stores them."""
    clusters = {each["id"]: each for each in training.report["tree"]}
    if not clusters:
        return []

    def members(cluster: Row) -> list[Assessed]:
        inside = training.members[cluster["id"]].tolist()
        return [each for each in children if inside[each.pattern]]

    def leaves(cluster: Row, way: list[str]) -> Iterator[tuple[Row, list[str]]]:
        branches = [clusters[each] for each in cluster["branches"]]
        if branches and (not way or all(len(members(each)) >= _ENOUGH_TO_OPEN for each in branches)):
            for branch in branches:
                yield from leaves(branch, [*way, branch["answers"]])
        else:
            yield cluster, way

    rows, earlier = [], _earlier_totals()
    for cluster, way in leaves(training.report["tree"][0], []):
        inside = members(cluster)
        new = [each.outcome_id for each in inside if not each.counted_before]
        row = {"cluster": cluster["id"], "way": way, "totals": None, "from_version": None}
        if len(new) >= SMALLEST_GROUP:
            row["totals"] = _rounded_totals(inside)
            for start in range(0, len(new), _IDS_PER_QUERY):
                Outcome.objects.filter(pk__in=new[start : start + _IDS_PER_QUERY]).update(
                    counted_in_totals=True
                )
        elif tuple(way) in earlier:
            row["from_version"], row["totals"] = earlier[tuple(way)]
        rows.append(row)
    return rows


def _earlier_totals() -> dict[tuple[str, ...], tuple[int, Row]]:
    """For each way down a tree, the last version that counted it, and its totals."""
    reports = StoredRuleSet.objects.order_by("version").values_list("version", "report__findings")
    return {
        tuple(row["way"]): (version, row["totals"])
        for version, rows in reports
        for row in rows or ()
        if row["totals"] and not row["from_version"]
    }


def _rounded_totals(children: Sequence[Assessed]) -> dict[str, int | None]:
    counts = {
        "children": len(children),
        "adhd": sum(each.confirmed for each in children),
        "only_others": sum(bool(each.other_findings) and not each.confirmed for each in children),
        **{name: sum(name in each.other_findings for each in children) for name in OtherFinding.values},
    }
    return {name: rounded_unless_small_group(count) for name, count in counts.items()}
