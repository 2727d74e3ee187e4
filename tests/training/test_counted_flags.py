"""Whom rules flag is counted on current students, so it reads the same wherever it is shown."""

import re

import pytest
from django.urls import reverse

from benchmarks.simulated_schools import graded_items, simulate, two_traits
from rules import store
from rules.learning.fit import Learner
from rules.learning.patterns import flags
from rules.ruleset import rounded_to_ten
from rules.starter import STARTER
from rules.training import Tally, train
from screening.models.schools import Student
from screening.training import current_students
from screening.training.runs import retrain_here
from tests.training.records import FLOORS_ONLY, add_children, add_simulated, count_of

FOUR_TICKS, SIX_TICKS = 0b1111, 0b111111


@pytest.fixture
def admin(world, signed_in):
    return signed_in(world.admin)


def get(client, name, *version):
    return client.get(reverse(f"training:{name}", args=version))


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.text).split())


def trained(rule_set, **report):
    return store.add(rule_set, "trained", report={"min_specificity": 0.9, **report}, compared_with_id=1)


@pytest.mark.parametrize(("kind", "least"), [(two_traits, 0.9), (graded_items, 0.75)])
def test_each_choice_on_the_chart_gives_different_flags(kind, least):
    patterns, outcomes = simulate(kind, 2, 600)
    rows = zip(patterns.tolist(), outcomes.tolist(), strict=True)
    tally = Tally.from_rows((p, STARTER.score(p).level, o, 1) for p, o in rows)
    limits = [point["min_specificity"] for point in train(tally, min_specificity=least).report["trade_off"]]
    learner = Learner(tally)

    def different(limits):
        return {flags(learner.rule_set(each)).tobytes() for each in limits}

    assert least in limits
    assert len(different(limits)) == len(limits) > 1
    assert different([0.7, 0.8, 0.85, 0.9, 0.93, 0.95, 0.98]) <= different(limits)


def test_retraining_at_a_point_flags_as_many_as_the_chart_said(world, admin):
    add_simulated(world.school)
    retrain_here()
    page = get(admin, "trade_off", 2)
    marks = page.context["chart"]["marks"]
    offered = [mark for mark in marks if mark.offered]
    assert page.text.count("Retrain at") == len(offered) > 0
    assert all(mark.compared.measures["reachable"] for mark in offered)
    version = retrain_here(min_specificity=offered[0].compared.measures["min_specificity"]).rule_set_id
    summary = get(admin, "version", version)
    assert summary.context["point"].flagged == offered[0].counted
    assert f"at most {offered[0].offered} in 100 children without ADHD" in summary.text


def test_no_limit_is_offered_that_shows_the_same_figures_as_this_version(world, admin):
    add_simulated(world.school)
    stored = retrain_here().rule_set
    before = get(admin, "trade_off", stored.pk).text
    points = stored.report["trade_off"]
    points.insert(0, next(each for each in points if each["chosen"]) | {"chosen": False})
    stored.save()
    assert get(admin, "trade_off", stored.pk).text.count("Retrain at") == before.count("Retrain at")


def test_the_same_rules_flag_the_same_number_on_every_version(world, admin):
    add_simulated(world.school)
    retrain_here()
    add_children(world.school, [SIX_TICKS] * 70)
    retrain_here()
    patterns = [each.checklists.get().yes for each in Student.objects.exclude(checklists=None)]
    for version in (2, 3):
        context = get(admin, "trade_off", version).context
        table = dict(zip(context["evaluation"]["columns"], context["evaluation"]["flagged"], strict=True))
        chart = {mark.compared.name: mark.counted for mark in context["chart"]["marks"]}
        cut = context["report"]["plain_count"]["cut"]
        by_hand = {
            "Starter rules": sum(STARTER.score(each).level == "review" for each in patterns),
            f"Any {cut} or more of 13": sum(each.bit_count() >= cut for each in patterns),
        }
        for name, flagged in by_hand.items():
            assert table[name] == chart[name] == (rounded_to_ten(flagged), 670)


def test_estimates_are_labelled_and_false_flags_are_given_as_the_limit_is(admin):
    estimate = {"value": 0.91, "low": 0.88, "high": 0.93}
    measures = dict.fromkeys(("sensitivity", "specificity", "ppv", "npv"), estimate)
    version = trained(count_of(4), evaluation=dict.fromkeys(("new", "starter"), measures)).version
    for name in ("trade_off", "model_card"):
        page = words(get(admin, name, version))
        assert re.search(r"Found Estimate [^%]* 91% 88.93%", page)
        assert re.search(r"False flags Estimate [^%]* 9% 7.12%", page)


def test_a_report_that_lacks_its_points_rules_shows_estimates_and_offers_none(world, admin):
    add_simulated(world.school)
    stored = retrain_here().rule_set
    del stored.report["plain_count"]
    for point in stored.report["trade_off"]:
        del point["conditions"]
    stored.save()
    page = get(admin, "trade_off", 2).text
    assert "Children flagged (estimate)" in page and "Retrain at" not in page and "or more of 13" not in page


def test_versions_are_compared_on_the_same_students_whatever_their_reports_say(world, admin):
    add_children(world.school, [0] * 142 + [FOUR_TICKS] * 36 + [SIX_TICKS] * 19 + [8191] * 3)
    for cut, estimate in ((4, 0.1), (6, 0.2)):
        trained(count_of(cut), evaluation={"new": {"flag_rate": {"value": estimate}}})
    trained(count_of(13))
    page = get(admin, "history")
    flagged = {stored.version: point.flagged.students for stored, point in page.context["rows"]}
    assert flagged == {1: 20, 2: 60, 3: 20, 4: 20}
    assert "About 60 (30%)" in page.text and "about 200 current students" in page.text


@pytest.mark.parametrize(
    ("patterns", "said"),
    [
        ([8191] * 9, "whom the rules flag is not counted"),
        ([0] * 40 + [8191] * 9, "They flag fewer than 10 of"),
    ],
)
def test_a_small_group_is_not_counted(world, admin, patterns, said):
    add_children(world.school, patterns)
    assert said in words(get(admin, "home"))
    assert "%)" not in words(get(admin, "home")) + words(get(admin, "history"))


@pytest.mark.parametrize(
    ("report", "said"),
    [
        ({"min_specificity": 0.925}, "made to flag at most 7.5 in 100"),
        ({"provisional": True}, "with no limit on false flags"),
        ({"min_specificity": 0.99, "floors_specificity": 0.96}, "the safety floors alone flag more"),
    ],
)
def test_a_version_gives_its_own_limit_and_not_todays_setting(admin, report, said):
    version = trained(FLOORS_ONLY, **report).version
    assert all(said in get(admin, name, version).text for name in ("version", "model_card"))


def test_a_large_count_is_kept_until_an_activation_page_counts_afresh(world, admin, monkeypatch):
    monkeypatch.setattr(current_students, "QUICK_TO_COUNT", 50)
    add_children(world.school, [0] * 60)
    version = trained(count_of(4)).version
    assert "about 60 current students" in get(admin, "home").text
    add_children(world.school, [0] * 40)
    assert "about 60 current students" in get(admin, "history").text
    assert "about 100 current students" in get(admin, "activate", version).text
    assert "about 100 current students" in get(admin, "home").text
