"""A rule must earn its place, and is drawn where it applies. The schools are simulated."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from benchmarks.simulated_schools import (
    ITEMS_ALIKE,
    ITEMS_UNLIKE,
    followed_up,
    items_alike,
    simulate,
    tally_of,
    teacher_items,
    weighted_items,
)
from rules.items import ALL_ITEMS, HYPERACTIVITY_ITEMS, INATTENTION_ITEMS
from rules.learning import risk
from rules.learning.description import describe_tree
from rules.learning.fit import Learner
from rules.learning.patterns import fires, flags, yes_count
from rules.ruleset import Origin, Rule, RuleSet
from rules.safety import FLOORS, violations
from rules.starter import STARTER

SCHOOLS = ITEMS_ALIKE + ITEMS_UNLIKE


@cache
def learnt(school, seed=0):
    tally = followed_up(*simulate(school, seed, 1500), seed)
    return tally, Learner(tally)


def learned_rules(rule_set):
    return [rule for rule in rule_set.rules if rule.origin is Origin.LEARNED]


@pytest.mark.parametrize("school", SCHOOLS)
def test_sets_are_safe_and_every_rule_flags_a_pattern_that_nothing_else_does(school):
    _, learner = learnt(school)
    for least in (0, 0.9, 0.95):
        rule_set = learner.rule_set(least)
        for rule in learned_rules(rule_set):
            others = RuleSet(tuple(other for other in rule_set.rules if other is not rule))
            assert (fires(rule) & ~flags(others)).any()
        assert (flags(rule_set) == flags(learner.bare_rules(least))).all()
    assert not violations(learner.rule_set(0.9))


def test_where_items_are_alike_a_few_rules_do_as_well_as_any_count_within_the_limit():
    patterns, outcomes = simulate(items_alike, 99, 50_000)
    sets = [learnt(items_alike, seed)[1].rule_set(0.9) for seed in range(12)]
    assert np.mean([len(learned_rules(each)) for each in sets]) <= 3
    counts = [yes_count(ALL_ITEMS)[patterns] >= cut for cut in range(1, 9)]
    by_count = max(each[outcomes].mean() for each in counts if each[~outcomes].mean() <= 0.1)
    assert np.mean([flags(each)[patterns[outcomes]].mean() for each in sets]) >= by_count


def test_with_no_limit_to_fill_alike_items_get_a_plain_count():
    (rule,) = learned_rules(Learner(tally_of(*simulate(items_alike, 0, 3000))).rule_set(0))
    assert (rule.required, rule.counted, rule.evidence.path) == (0, ALL_ITEMS, ())


@pytest.mark.parametrize(("school", "least", "most"), [(items_alike, 0, 3), (teacher_items, 8, 8)])
def test_items_are_told_apart_only_where_held_out_children_bear_it_out(school, least, most):
    tallies = [followed_up(*simulate(school, seed, 1500), seed) for seed in range(8)]
    assert least <= sum(risk.estimate_risk(each.yes, each.no).items_differ for each in tallies) <= most


def test_the_held_out_score_is_that_of_really_leaving_each_child_out():
    patterns, outcomes = simulate(weighted_items, 0, 300)
    features, yes, one = risk.FEATURES[patterns], 1.0 * outcomes, np.ones(len(patterns))
    penalty = np.linalg.inv(risk.prior_covariance(features.shape[1], 0.6, 0.05))
    model = risk.fit_model(features, yes, one, penalty, np.zeros(len(penalty)))

    def score(child, fitted):
        return -np.logaddexp(0, (1 - 2 * yes[child]) * (features[child] @ fitted.coefficients))

    exact = seen = 0
    for child, others in enumerate(1 - np.eye(len(patterns))):
        exact += score(child, risk.fit_model(features, yes * others, others, penalty, model.coefficients))
        seen += score(child, model)
    assert abs(risk._held_out(features, yes, one, model) - exact) < (seen - exact) / 5


@pytest.mark.parametrize("school", SCHOOLS)
def test_a_rule_is_drawn_on_a_cluster_that_holds_every_child_it_flags(school):
    tally, learner = learnt(school)
    rule_set, members = learner.rule_set(0.9), learner.tree.members()
    clusters = describe_tree(learner.tree, tally, rule_set)
    for rule in rule_set.rules[: -len(FLOORS)]:
        flagged = tally.children * fires(rule)
        (home,) = [cluster for cluster in clusters if rule.id in cluster["rules"]]
        assert flagged[members[home["id"]]].sum() == flagged.sum()
        for cluster in clusters:
            here, said = flagged[members[cluster["id"]]].sum(), cluster["flagged_by"][rule.id]
            assert said is None if here < 10 else abs(said - here) <= 5


@pytest.mark.parametrize("seed", range(8))
def test_idle_rules_can_all_go_and_no_other_can(seed):
    random = np.random.default_rng(seed)
    rules = []
    for number in range(5):
        required = int(random.choice([0, 1, 3]))
        counted = int(random.choice([ALL_ITEMS, INATTENTION_ITEMS, HYPERACTIVITY_ITEMS])) & ~required
        rules.append(Rule(f"rule-{number}", Origin.LEARNED, required, counted, int(random.integers(3, 6))))
    rule_set = RuleSet((*rules, *FLOORS))
    working = tuple(rule for rule in rule_set.rules if rule not in rule_set.idle)
    assert (flags(RuleSet(working)) == flags(rule_set)).all()
    for rule in working:
        assert sum(fires(each) for each in working)[fires(rule)].min() == 1


def test_a_floor_is_idle_under_a_wider_rule_but_not_under_its_own_copy():
    assert STARTER.idle == FLOORS
    copy = replace(FLOORS[0], id="rule-1", origin=Origin.LEARNED)
    assert RuleSet((copy, *FLOORS)).idle == (copy,)
