from itertools import combinations

import pytest
from playwright.sync_api import expect

from benchmarks.simulated_schools import graded_items
from rules import store
from rules.items import ITEMS
from rules.ruleset import MAX_LEARNED_RULES, Origin, Rule, RuleSet
from rules.safety import FLOORS
from rules.starter import STARTER
from screening.demo.letterhead import add_letterhead
from screening.jobs.running import run_here
from screening.models.training import TrainingRun
from tests.support.browser import LAPTOP, PHONE, assert_accessible
from tests.training.records import add_simulated


@pytest.mark.parametrize(("viewport", "script"), [(LAPTOP, True), (PHONE, True), (LAPTOP, False)])
def test_an_admin_retrains_reads_activates_and_goes_back(browse, world, viewport, script):
    add_simulated(world.school, 1000, kind=graded_items)
    page = browse(world.admin, viewport=viewport, java_script_enabled=script)
    check = assert_accessible if viewport is PHONE else lambda page: None
    page.goto("/model/")
    check(page)
    page.get_by_role("button", name="Retrain").click()
    expect(page.get_by_text("Waiting to start")).to_be_visible()
    run_here(TrainingRun.objects.get())
    expect(page.get_by_role("heading", name="Rules, version 2")).to_be_visible(timeout=15_000)
    check(page)
    for link in (
        "How well the rules do",
        "Try a checklist",
        "The tree behind the rules",
        "Which items go together",
    ):
        if not page.get_by_role("link", name=link, exact=True).is_visible():
            page.get_by_text("For researchers").click()
        page.get_by_role("link", name=link, exact=True).click()
        expect(page.get_by_role("heading", name=link, level=1)).to_be_visible()
        check(page)
        page.get_by_role("link", name="Version 2").click()
        expect(page.get_by_role("heading", name="Rules, version 2")).to_be_visible()
    page.get_by_role("link", name="Activate these rules").click()
    check(page)
    page.get_by_role("button", name="Activate version 2").click()
    expect(page.get_by_text("Version 2 is now active")).to_be_visible()
    page.get_by_role("link", name="All versions").click()
    page.get_by_role("link", name="Go back to the starter rules").click()
    page.get_by_role("button", name="Activate version 1").click()
    expect(page.get_by_text("Version 1 is now active")).to_be_visible()


# Up to ten rules are printed in larger type.
@pytest.mark.parametrize(("count", "others"), [(MAX_LEARNED_RULES, STARTER.rules), (7, FLOORS)])
def test_the_longest_rules_print_on_one_page(browse, world, count, others):
    # Each requires its own pair of items, so that none is left out as implied.
    pairs = [first.bit | second.bit for first, second in combinations(ITEMS, 2)][:count]
    learned = [
        Rule(f"a-long-name-{n:04}", Origin.LEARNED, pair, counted=0b1_1011_1011_1011 & ~pair, at_least=2)
        for n, pair in enumerate(pairs)
    ]
    world.other_school.delete()
    add_letterhead(world.admin, world.school)
    stored = store.add(RuleSet((*learned, *others)), "imported")
    page = browse(world.admin)
    page.goto(f"/model/versions/{stored.version}/paper/")
    assert_accessible(page)
    for paper in ("A4", "Letter"):
        assert b"/Count 1\n" in page.pdf(format=paper)
