"""The rule list, the tree and the paper version say where each rule applies, for new and old versions."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.simulated_schools import graded_items, simulate, tally_of
from rules import store
from rules.document import from_document
from rules.training import train


@pytest.fixture
def released(world, tmp_path):
    """The trained version in the database of 0.1.0, whose paths are mostly no answers."""
    packed, database = Path(__file__).parents[1] / "released/5aa6a70/database.sqlite3.gz", tmp_path / "old"
    database.write_bytes(gzip.decompress(packed.read_bytes()))
    with closing(sqlite3.connect(database)) as old:
        row = old.execute(
            "SELECT document, report FROM rules_storedruleset WHERE origin = 'trained'"
        ).fetchone()
    document, report = map(json.loads, row)
    return f"/model/versions/{store.add(from_document(document), 'trained', report=report).version}/"


def drawn(page):
    return {each["number"]: dict(each["rules"]) for each in page.context["clusters"] if each["rules"]}


def test_an_old_versions_rules_are_drawn_where_they_apply(signed_in, world, released):
    page = signed_in(world.admin).get(f"{released}tree/")
    assert drawn(page) == {"": {f"rule-{n}": None for n in (1, 2, 4, 5, 6, 7, 8)}, "4": {"rule-3": None}}
    assert page.text.count("For everyone, whatever their cluster.") == 3
    assert "They are all in cluster 4." in page.text
    assert "Fewer than 10 flagged" not in page.text


def test_the_list_shows_no_no_answer_and_sets_implied_floors_aside(signed_in, world, released):
    client = signed_in(world.admin)
    listed, set_aside = client.get(released).text.split("2 safety floors are already covered")
    assert listed.count("For everyone") == 3
    assert "with a yes to &#x27;Fidgets&#x27;, its path in the tree." in listed and ": no" not in listed
    assert "floor-1" in listed and "floor-2" not in listed and "floor-2" in set_aside
    paper = client.get(f"{released}paper/").text
    assert "floor-1" in paper and "floor-2" not in paper
    assert "<b>at least 7</b> of items 1 to 13" in paper and "<b>all of items 11, 12, 13</b></td>" in paper


def test_a_new_versions_rules_are_drawn_on_the_clusters_that_they_flag(signed_in, world):
    training = train(tally_of(*simulate(graded_items, 1, 1500)))
    stored = store.add(training.rule_set, "trained", report=training.report)
    rules = drawn(signed_in(world.admin).get(f"/model/versions/{stored.version}/tree/"))
    totals = {rule.id: rule.evidence.children for rule in training.rule_set.rules if rule.evidence}
    assert rules[""] == totals
    assert "1" not in rules and rules["4"].keys() == totals.keys()
    assert all(flagged >= totals[id] / 10 for each in rules.values() for id, flagged in each.items())
