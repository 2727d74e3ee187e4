"""What the pages say of a version holds for the records as they are, or says when it held."""

import pytest
from django.urls import reverse

from rules import store
from rules.document import to_json
from screening.models.cases import Outcome
from screening.training.activation import activate
from screening.training.rule_files import import_rules
from screening.training.runs import retrain_here
from tests.support.api import Api
from tests.training.records import FLOORS_ONLY, add_children, count_of


@pytest.fixture
def read(world, signed_in):
    admin = signed_in(world.admin)
    return lambda name, version=2: admin.get(reverse(f"training:{name}", args=[version])).text


def imported(world, rule_set):
    return import_rules(world.admin, to_json(rule_set).encode())


def test_activate_counts_the_students_who_came_after_the_run(world, read):
    made_today = store.add(count_of(4), "trained", report=retrain_here().rule_set.report, compared_with_id=1)
    add_children(world.school, [0] * 80 + [0b1111] * 20)
    page = read("activate", made_today.version)
    assert "about 100 current students" in page and "would flag about 20 students" in page
    assert "unusually many" not in page
    assert "when this version was made" in page


def test_an_imported_set_is_measured_on_later_records_and_says_how_many_it_flags(world, read):
    imported(world, count_of(1))
    assert "yes to only 1 of the 13 items" in read("activate")
    add_children(world.school, [0] * 70 + [1] * 130)
    for name in ("version", "activate", "model_card"):
        assert "flag about 65% of the children" in read(name)
    for name in ("version", "activate"):
        assert "would flag about 65% of students" in read(name)
    report = Api(world.admin).get("rule-sets/2/")["report"]
    assert (report["children"], report["level_changes"]["flagged_after"]) == (200, 130)


def test_an_active_imported_set_is_measured_on_later_outcomes(world, read, signed_in):
    activate(world.admin, imported(world, count_of(1)))
    add_children(world.school, [0] * 50 + [1] * 50 + [63] * 30, [False] * 100 + [True] * 30)
    page = read("version")
    assert "100% of those with confirmed ADHD and 50% of the others" in page
    assert "over your limit on false flags, which is 10%" in page
    assert "not enough outcomes" not in signed_in(world.admin).get(reverse("training:home")).text


def test_an_imported_set_is_judged_on_todays_outcomes_both_ways(world, read):
    imported(world, FLOORS_ONLY)
    add_children(world.school, [0b11111] * 40 + [0] * 200, [True] * 40 + [False] * 200)
    assert "cannot be activated" in read("version") and "cannot be activated" in read("activate")
    once_worse = imported(world, FLOORS_ONLY)
    Outcome.objects.update(confirmed=False)
    assert "cannot be activated" not in read("version", 3)
    activate(world.admin, once_worse)
    assert store.active_version() == 3


def test_a_model_card_speaks_of_a_tree_only_if_there_is_one(world, read):
    retrain_here()
    imported(world, count_of(4))
    assert not any("tree" in read("model_card", version) for version in (1, 2, 3))
    assert "copy of the starter rules" in read("model_card")
    add_children(world.school, range(50))
    assert "grew a tree" in read("model_card", retrain_here().rule_set_id)
