import pytest
from django.urls import reverse

from benchmarks.simulated_schools import simulate, two_traits
from rules.comparison.tallies import compare_on_tally
from rules.starter import STARTER
from rules.training import Tally
from screening.jobs.running import run_here
from screening.models.comparison import ComparisonRun
from screening.web.training.comparison.presenters import DESCRIPTIONS, RULES, present
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.support.world import FLAGGED


@pytest.fixture(scope="module")
def report():
    patterns, outcomes = simulate(two_traits, 0, 600)
    rows = zip(patterns.tolist(), outcomes.tolist(), strict=True)
    return compare_on_tally(Tally.from_rows((p, STARTER.score(p).level, o, 1) for p, o in rows), 0.9)


def compare(client):
    client.post(reverse("comparison:start"))
    run_here(ComparisonRun.objects.latest("pk"))
    return client.get(reverse("comparison:home")).text


def test_an_admin_compares_the_stored_checklists_and_only_the_last_report_is_kept(world, signed_in):
    admin = signed_in(world.admin)
    assert "No comparison yet" in admin.get(reverse("comparison:home")).text
    assert "Not enough checklists yet" in compare(admin)

    for number in range(24):
        world.rate(world.add_student(), FLAGGED if number % 2 else ())
    page = compare(admin)
    assert "Not enough outcomes yet" in page
    assert "Careless mistakes + Loses focus" in page
    assert "About 10 children" in page
    assert "Purity" not in page
    assert ComparisonRun.objects.count() == 1


def test_a_second_click_starts_no_second_run(world, signed_in):
    admin = signed_in(world.admin)
    admin.post(reverse("comparison:start"))
    page = admin.post(reverse("comparison:start"), follow=True).text
    assert "<progress" in page
    assert ComparisonRun.objects.count() == 1


def test_a_failed_run_is_reported_above_the_last_result(world, signed_in, report):
    ComparisonRun.objects.create(state="done", report=report)
    ComparisonRun.objects.create(state="failed", error="It was interrupted.")
    page = signed_in(world.admin).get(reverse("comparison:home")).text
    assert page.index("Compare again") < page.index("It was interrupted.") < page.index("Every measure")


def test_accuracies_stored_by_an_earlier_release_are_not_shown(world, signed_in, report):
    methods = [{key: value for key, value in each.items() if key != "recalls"} for each in report["methods"]]
    ComparisonRun.objects.create(state="done", report={**report, "methods": methods})
    page = signed_in(world.admin).get(reverse("comparison:home")).text
    assert "Compare again for the figures" in page and "Balanced accuracy" not in page


def test_every_method_is_described(report):
    assert {method["method"] for method in report["methods"]} == set(DESCRIPTIONS)


@pytest.mark.parametrize(
    ("ours", "rival", "words"),
    [
        (0.90, 0.80, "90%, against 80% for the best alternative, EM. The rules did clearly better"),
        (0.80, 0.83, "could be chance"),
        (0.70, 0.80, "clearly worse"),
        (0.54, 0.52, "no method did clearly better than guessing"),
    ],
)
def test_the_verdict_allows_for_chance_and_admits_a_loss(report, ours, rival, words):
    scores = {RULES: ours, "EM": rival}
    methods = [
        {**m, "measures": {**m["measures"], "held_out_balanced_accuracy": scores.get(m["method"], 0.5)}}
        for m in report["methods"]
    ]
    assert words in present({**report, "methods": methods, "margin": 0.05})["verdict"]


def test_the_page_is_accessible_at_both_widths(browse, world, report):
    ComparisonRun.objects.create(state="done", report=report)
    page = browse(world.admin)
    for viewport in (LAPTOP, PHONE):
        page.set_viewport_size(viewport)
        page.goto(reverse("comparison:home"))
        page.get_by_text("What the measures mean").click()
        assert page.locator(".stands-out").inner_text().startswith(RULES)
        assert_accessible(page)
