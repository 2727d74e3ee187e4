"""The table of clusters against what assessments found."""

from typing import Any

from screening.models.cases import OtherFinding
from screening.web.training.presenters.tree import nested_clusters

_COLUMNS = {
    "adhd": "ADHD confirmed",
    "only_others": "Not ADHD, but something else",
    **dict(OtherFinding.choices),
}


def findings_table(report: dict[str, Any]) -> dict[str, Any] | None:
    """None unless some cluster has totals. A share is made from the rounded counts, and so adds nothing."""
    stored = {row["cluster"]: row for row in report.get("findings", [])}
    if not any(row["totals"] for row in stored.values()):
        return None
    rows = []
    for cluster in nested_clusters(report):
        if row := stored.get(cluster["id"]):
            totals = row["totals"]
            counts = [totals[name] for name in _COLUMNS] if totals else []
            cells = [(count, count and count / totals["children"]) for count in counts]
            rows.append({**row, "cluster": cluster, "cells": cells})
    return {"columns": list(_COLUMNS.values()), "rows": rows}
