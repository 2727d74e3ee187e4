import pytest
from django.urls import reverse

from benchmarks.simulated_schools import simulate, two_traits
from rules.comparison.tallies import compare_on_tally
from rules.starter import STARTER
from rules.training import Tally
from screening.jobs.running import run_here
from screening.models.comparison import ComparisonRun
from screening.training.runs import change_settings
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
    methods = [{key: value for key, value in each.items() if key != "at_limit"} for each in report["methods"]]
    ComparisonRun.objects.create(state="done", report={**report, "methods": methods})
    page = signed_in(world.admin).get(reverse("comparison:home")).text
    assert "Compare again for the figures" in page and "Balanced accuracy" not in page


def test_every_method_is_described(report):
    assert {method["method"] for method in report["methods"]} == set(DESCRIPTIONS)


def test_no_method_wins_by_breaking_the_limit(report):
    shown = present(report)
    rows = {row["bar"].label: row for row in shown["ranked"]}
    assert max(row["false_flags"] for row in rows.values()) <= shown["most_false_flags"]
    assert rows["k-means"]["unheld_false_flags"] > 1.5 * shown["most_false_flags"]
    assert rows["k-means"]["bar"].share < rows[RULES]["bar"].share


def test_the_page_ends_with_what_follows_and_says_if_the_limit_has_changed(world, signed_in, report):
    ComparisonRun.objects.create(state="done", report=report)
    admin = signed_in(world.admin)
    page = admin.get(reverse("comparison:home")).text
    assert page.index("limit of 10 false") < page.index("Every measure") < page.index("What follows")
    assert "limit is now" not in page
    change_settings(world.admin, min_specificity=0.95)
    assert "Your limit is now 5 in 100" in admin.get(reverse("comparison:home")).text


@pytest.mark.parametrize(
    ("found", "action", "reason"),
    [
        (
            {RULES: 0.9, "EM": 0.7},
            "no reason to change",
            "90 children in 1,000, and the best alternative, EM, found 70. The rules did clearly better",
        ),
        ({RULES: 0.7, "EM": 0.73}, "no reason to change", "could be chance"),
        ({RULES: 0.6, "EM": 0.8}, "rules miss children", "cannot score children"),
        ({RULES: 0.6, "starter rules": 0.8}, "Counting ticks", "clearly worse"),
        ({RULES: 0.14, "EM": 0.12}, "Record more outcomes", "at random"),
    ],
)
def test_the_conclusion_allows_for_chance_and_admits_a_loss(report, found, action, reason):
    methods = [
        {**m, "at_limit": {"found": found.get(m["method"], 0.1), "false_flags": 0.1}}
        for m in report["methods"]
    ]
    shown = present({**report, "methods": methods, "margin": 0.05, "share_with_adhd": 0.1})
    assert action in shown["conclusion"][0] and reason in shown["conclusion"][1]


def test_the_page_is_accessible_at_both_widths(browse, world, report):
    ComparisonRun.objects.create(state="done", report=report)
    page = browse(world.admin)
    for viewport in (LAPTOP, PHONE):
        page.set_viewport_size(viewport)
        page.goto(reverse("comparison:home"))
        page.get_by_text("Every measure").click()
        page.get_by_text("Common symptom combinations").click()
        assert page.locator(".stands-out").inner_text().startswith(RULES)
        assert_accessible(page)
