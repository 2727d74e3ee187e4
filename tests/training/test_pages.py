import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.html import escape

from rules import store
from rules.document import to_json
from rules.models import StoredRuleSet
from screening.jobs.running import run_here
from screening.models.training import TrainingRun, TrainingSettings
from screening.training.rule_files import import_rules
from screening.training.runs import retrain_here
from screening.web.training.presenters.tree import heat_map
from tests.training.records import FLOORS_ONLY, add_children, add_simulated, count_of

PAGES = ("version", "trade_off", "tree", "dependencies", "try", "model_card", "paper_rules", "activate")
RECORDS = {
    "none": lambda school: None,
    "one": lambda school: add_children(school, [5], [True]),
    "identical": lambda school: add_children(school, [7] * 60, [True, False] * 30),
    "no outcomes": lambda school: add_simulated(school, 200, followed_up=0),
    "one kind": lambda school: add_children(school, range(100), [True] * 100),
    "flagged only": lambda school: add_children(
        school, [0] * 99 + [8191] * 30 + [31] * 30, [None] * 99 + [True] * 30 + [False] * 30
    ),
    "plenty": add_simulated,
}


@pytest.fixture
def admin(world, signed_in):
    return signed_in(world.admin)


def address(name, version=2):
    return reverse(f"training:{name}", args=[version])


@pytest.mark.parametrize("records", RECORDS)
def test_every_page_opens_and_counts_no_small_group(records, world, admin):
    RECORDS[records](world.school)
    retrain_here()
    for url in (*map(address, PAGES), reverse("training:home"), reverse("training:history")):
        response = admin.get(url)
        text = " ".join(re.sub(r"<[^>]+>", " ", response.text).split())
        assert response.status_code == 200
        assert not re.search(
            r"(?<![\d,.])\d (children|outcomes|current students)|None\b(?! yet)|nan\b", text
        ), url
    for rule in store.load(2).rules:
        assert escape(rule.sentence) in admin.get(address("version")).text


def test_progress_shows_without_javascript_and_ends_at_the_new_version(admin):
    waiting = admin.post(reverse("training:retrain"), follow=True)
    assert "Waiting to start" in waiting.text and 'http-equiv="refresh"' in waiting.text
    url, seen = waiting.request["PATH_INFO"], []
    run_here(TrainingRun.objects.get(), lambda *_: seen.append(admin.get(url).text))
    assert "Counting checklists" in seen[0] and 'value="5"' in seen[0]
    assert admin.get(url).url == address("version")


def test_a_failed_run_says_why_and_stops_refreshing(admin):
    run = TrainingRun.objects.create(min_specificity=0.9, state="failed", error="Interrupted.")
    page = admin.get(reverse("training:run", args=[run.pk])).text
    assert "Interrupted." in page and "refresh" not in page


def test_a_point_on_the_trade_off_is_trained_at_and_kept(admin):
    admin.post(reverse("training:retrain"), {"false_flags": "ten"})
    assert not TrainingRun.objects.exists()
    admin.post(reverse("training:retrain"), {"false_flags": "5"})
    assert TrainingRun.objects.get().min_specificity == TrainingSettings.current().min_specificity == 0.95


def test_the_heat_map_names_first_the_pair_that_the_tree_starts_from():
    report = {"dependencies": [[0.44] * 13] * 13, "tree": [{"split": ["fidgets", "talks"]}]}
    strongest = heat_map(report)["strongest"][0]
    assert (strongest.first.key, strongest.second.key) == ("fidgets", "talks")


@pytest.mark.parametrize(("typed", "kept"), [("15", 0.85), ("0.15", 0.9), ("0.2", 0.9), ("85", 0.9)])
def test_the_limit_is_the_false_flags_in_100(admin, typed, kept):
    admin.post(reverse("training:settings"), {"false_flags": typed, "every_days": 7})
    assert TrainingSettings.current().min_specificity == kept


def test_export_import_try_and_activate(admin):
    def upload(content):
        return admin.post(reverse("training:import"), {"file": SimpleUploadedFile("rules.json", content)})

    assert "not a rule file" in upload(b"name,age").text
    assert upload(to_json(count_of(2)).encode()).url == address("version")
    assert upload(admin.get(address("export")).content).url == address("version", 3)
    assert "figures flatter" not in admin.get(address("version")).text
    assert store.load(3) == count_of(2) and StoredRuleSet.objects.count() == 3
    assert [admin.get(address(name)).status_code for name in PAGES] == [200] * len(PAGES)

    scores = admin.post(address("try"), {"ticks": ["fidgets", "loses"]}).context["scores"]
    assert {version: score.level for version, score in scores.items()} == {2: "review", 1: "no_concern"}

    assert admin.post(address("activate"), {"replacing": 1}).url == reverse("training:home")
    late = admin.post(address("activate", 3), {"replacing": 1})
    assert late.status_code == 409 and "just activated version 2" in late.text
    assert store.active_version() == 2


def test_the_page_explains_a_refused_activation(world, admin):
    import_rules(world.admin, to_json(FLOORS_ONLY).encode())
    add_children(world.school, [0b11111] * 40 + [0] * 200, [True] * 40 + [False] * 200)
    refused = admin.post(address("activate"), {"replacing": 1})
    assert refused.status_code == 409 and "clearly worse" in refused.text and "<button>" not in refused.text
    import_rules(world.admin, to_json(FLOORS_ONLY).encode())
    known_to_be_worse = admin.get(address("version", 3)).text
    assert "cannot be activated" in known_to_be_worse and address("activate", 3) not in known_to_be_worse


def test_an_earlier_report_does_not_call_adhd_a_need(world, signed_in):
    version = store.active_version()
    StoredRuleSet.objects.filter(version=version).update(
        report={
            "verdict": "They find 70% of those with a confirmed need.",
            "notes": ["They flag 12.0% of the children with no confirmed need."],
        }
    )
    page = signed_in(world.admin).get(reverse("training:version", args=[version])).text
    assert "70% of those with confirmed ADHD." in page and "12.0% of the children without ADHD." in page
