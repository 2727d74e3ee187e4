import random
from types import SimpleNamespace

import numpy as np
import pytest
from django.urls import reverse

from rules import store
from rules.models import StoredRuleSet
from rules.starter import STARTER
from screening.models.cases import Outcome
from screening.models.schools import Student
from screening.training.cluster_findings import assessed_children, publish_findings
from screening.training.runs import retrain_here
from tests.training.records import add_children, add_simulated


def test_the_page_counts_only_children_with_consent_and_one_more_child_changes_nothing(world, signed_in):
    def shown(version):
        return signed_in(world.admin).get(reverse("training:findings", args=[version.pk]))

    def totals(version):
        return [row["totals"] for row in shown(version).context["table"]["rows"]]

    students = add_simulated(world.school, 300)
    assert "Too few findings" in shown(retrain_here().rule_set).text
    Outcome.objects.filter(student__in=students[1:]).update(other_findings=["learning"])
    Outcome.objects.filter(student__in=students[200:]).update(other_findings=["autism"])
    Student.objects.filter(pk__gte=students[200].pk).update(training_consent=False)
    first = retrain_here().rule_set
    counted = [each for each in totals(first) if each]
    assert 180 <= sum(each["children"] for each in counted) <= 220
    assert all(each["learning"] == each["children"] and each["autism"] is None for each in counted)

    Outcome.objects.filter(student=students[0]).update(other_findings=["anxiety"])
    second = retrain_here().rule_set
    assert totals(second) == totals(first)
    assert f"Counted for version {first.pk}" in shown(second).text


def split_on(bit):
    """A training whose tree has two branches."""
    has = (np.arange(8192) >> bit & 1).astype(bool)
    branches = [{"id": id, "branches": [], "answers": f"{bit}: {id}"} for id in (1, 2)]
    return SimpleNamespace(
        report={"tree": [{"id": 0, "branches": [1, 2]}, *branches]}, members=[None, has, ~has]
    )


@pytest.mark.parametrize("seed", range(6))
def test_no_sum_or_difference_of_rows_from_any_runs_is_about_a_small_group(world, seed):
    chance, published = random.Random(seed), []
    store.active_version()
    for _ in range(14):
        patterns = [chance.randrange(8) for _ in range(chance.choice([1, 1, 3, 9, 25]))]
        new = add_children(world.school, patterns, [chance.random() < 0.3 for _ in patterns])
        Outcome.objects.filter(student__in=new).update(other_findings=chance.choice([[], ["anxiety"]]))
        changed = Student.objects.filter(pk=chance.choice(Outcome.objects.order_by("pk")).student_id)
        changed.update(training_consent=chance.choice([True, False]))
        training, children = split_on(chance.randrange(3)), assessed_children()
        rows = publish_findings(training, children)
        store.add(STARTER, StoredRuleSet.Origin.TRAINED, report={"findings": rows})
        for row in rows:
            assert all(n is None or (n >= 10 and n % 10 == 0) for n in (row["totals"] or {}).values())
            if row["from_version"]:
                assert row["totals"] in [totals for totals, _ in published]
            elif row["totals"]:
                inside = {
                    each.outcome_id for each in children if training.members[row["cluster"]][each.pattern]
                }
                assert abs(row["totals"]["children"] - len(inside)) <= 5
                published.append((row["totals"], inside))

    assert len(published) >= 2
    everyone = set().union(*(inside for _, inside in published))
    matrix = np.array([[child in inside for child in everyone] for _, inside in published], dtype=int)
    weights = np.random.default_rng(seed).choice([-1, 0, 0, 1], (3000, len(published)))
    assert np.count_nonzero(weights[weights.any(axis=1)] @ matrix, axis=1).min() >= 10
