"""A leader's figures are made from the stored counts alone, and those give away no child."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.casework.cases import decide
from screening.models.support import SupportPlan
from screening.models.windows import Window
from screening.privacy.erasure import erase
from screening.totals import counts, fixing
from screening.totals.counting import count_follow_up, count_screening
from screening.totals.counts import BLURS, PART_OF, blurred
from screening.totals.figures import Precision, figures_of
from screening.windows.scheduling import close_now, reopen
from tests.support.api import Api
from tests.support.plans import save_plan
from tests.support.totals import Shifting, close_and_fix, leader_of, screen, wait_for_the_next_copy

CHANGES = {
    "rated": lambda world, case: world.flag(),
    "referred": lambda world, case: decide(world.counsellor, case, "referred", "Asked for."),
    "improves": lambda world, case: SupportPlan.objects.update(verdict="improving"),
    "erased": lambda world, case: erase(world.admin, case.student),
}


@pytest.fixture
def case(world):
    screen(world, 12, 20, sex="M", year_group="4")
    [case] = screen(world, 1, 14)
    save_plan(world.counsellor, case)
    return case


def true_counts(world):
    return [count([world.window])[world.window.pk] for count in (count_screening, count_follow_up)]


def copy_of(truth, random):
    stored = fixing.with_follow_up(fixing.blurred_screening(truth[0], random), truth[1], random)
    return {(group, stage): count for group, tally in stored.items() for stage, count in tally.items()}


def share_guessed(before, after, runs):
    """The best guess from subtracting two copies, by one who knows that it was this change or none."""
    exact = [copy_of(each, Shifting()) for each in (before, after)]
    change = {key: exact[1][key] - count for key, count in exact[0].items() if exact[1][key] != count}
    assert change
    random, right = Random(14), 0
    for run in range(runs):
        first, second = copy_of(before, random), copy_of(after if run % 2 else before, random)
        evidence = sum(by * (second.get(key, 0) - first.get(key, 0) - by / 2) for key, by in change.items())
        right += (evidence > 0) == run % 2
    return right / runs


@pytest.mark.parametrize(
    ("name", "most"), [("rated", 0.67), ("referred", 0.62), ("improves", 0.6), ("erased", 0.72)]
)
def test_two_copies_do_not_tell_what_happened_to_one_child(name, most, world, case, monkeypatch):
    before = true_counts(world)
    CHANGES[name](world, case)
    after = true_counts(world)
    assert share_guessed(before, after, 1500) < most
    monkeypatch.setattr(counts, "BLUR", 0)
    assert share_guessed(before, after, 10) == 1


def test_every_stored_number_is_blurred_and_none_names_a_small_group(world, case, monkeypatch):
    screen(world, 1, 0, year_group="Zuri's own year")
    monkeypatch.setattr(fixing, "_random", Shifting())
    assert set(close_and_fix(world).counts) == {
        "all",
        "girls",
        "boys",
        "oldest",
        "middle",
        "youngest",
        "year:Year 3",
        "year:Year 4",
    }
    world.window.fixed_totals.all().delete()
    monkeypatch.setattr(fixing, "_random", Shifting(1000))
    first = close_and_fix(world)
    wait_for_the_next_copy()
    fixing.issue(world.counsellor, [first])
    for copy in world.window.fixed_totals.all():
        assert "Zuri" not in str(copy.counts)
        assert all(1000 <= count < 1100 for tally in copy.counts.values() for count in tally.values())


@pytest.mark.parametrize("name", CHANGES)
def test_no_page_endpoint_or_set_of_schools_reads_a_child(name, world, case, signed_in):
    day = world.window.opens_on
    Window.objects.create(school=world.other_school, name="Theirs", opens_on=day, closes_on=day)
    copy, leader = close_and_fix(world), leader_of(world, world.school, world.other_school)
    client, api = signed_in(leader), Api(leader)

    def everything():
        pages = [
            client.get("/report/", {"school": each}).text
            for each in ("", world.school.pk, world.other_school.pk)
        ]
        sheets = [page[page.index("<article") : page.index("</article>")] for page in pages]
        return sheets + [api.get(f"totals/{each}") for each in ("", f"{copy.pk}/", "combined/")]

    with CaptureQueriesContext(connection) as queries:
        before = everything()
    read = " ".join(each["sql"] for each in queries)
    assert not any(
        f'"screening_{each}"' in read for each in ("student", "checklist", "case", "supportplan", "enrolment")
    )
    reopen(world.admin, world.window)
    world.window.refresh_from_db()
    CHANGES[name](world, case)
    close_now(world.admin, world.window)
    # Undoing the reopening's mark leaves the child as the only change.
    world.window.fixed_totals.update(reopened=False)
    fixing.fix_closed_windows()
    assert everything() == before


def test_subtracting_within_a_copy_or_between_sets_of_schools_finds_no_lone_child():
    """One child is neither a girl nor a boy, or is a whole school, and is flagged in half of the runs."""
    random, right = Random(3), Counter()
    for run in range(3000):
        girls, boys, lone = random.randrange(40), random.randrange(40), run % 2
        flagged = {"all": girls + boys + lone, "girls": girls, "boys": boys}
        stored = fixing.blurred_screening(
            {group: Counter(flagged=each) for group, each in flagged.items()}, random
        )
        left = stored["all"]["flagged"] - stored["girls"]["flagged"] - stored["boys"]["flagged"]
        right["within"] += (left > 0.5) == lone
        # Any sum over schools, less any other, is at best one school's own stored count.
        right["between"] += (blurred(Counter(flagged=lone), ["flagged"], random)["flagged"] > 0.5) == lone
    assert max(right.values()) / 3000 < 0.6


def test_all_or_none_of_a_group_looks_the_same_as_a_few_more_or_fewer():
    random = Random(5)
    for _ in range(300):
        tally = Counter(
            {"students": random.choice([3, 12, 25, 60, 600, 40_000]), BLURS: random.choice([1, 1, 5, 167])}
        )
        for stage, whole in PART_OF.items():
            tally[stage] = random.choice([0, tally[whole], random.randint(0, tally[whole])])
        figures = figures_of(tally)
        for stage, whole in PART_OF.items():
            figure = figures[stage]
            if figure.precision is not Precision.WITHHELD:
                assert 10 <= figure.students <= figures[whole].students - 10
                assert 0 < figure.percent < 100
            for ends in (range(5), range(tally[whole] - 4, tally[whole] + 1)):
                near = [figures_of(Counter({**tally, stage: each}))[stage] for each in ends]
                assert all(one == other for one, other in combinations(near, 2)), (tally, stage)
