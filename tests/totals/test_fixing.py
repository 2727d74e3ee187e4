from datetime import timedelta

import pytest

from screening.casework.cases import decide
from screening.models.audit import LogEntry
from screening.models.schools import SchoolClass
from screening.models.totals import FixedTotals
from screening.models.windows import Window
from screening.refusal import Refused
from screening.totals import choosing, fixing
from screening.windows import scheduling
from tests.support.totals import Shifting, close_and_fix, screen, wait_for_the_next_copy


@pytest.fixture(autouse=True)
def no_blur(monkeypatch):
    monkeypatch.setattr(fixing, "_random", Shifting())


def past_window(school, days_ago, **fields):
    day = school.today() - timedelta(days_ago)
    return Window.objects.create(
        school=school, name=f"{days_ago} ago", opens_on=day - timedelta(5), closes_on=day, **fields
    )


def test_figures_are_fixed_once_and_only_when_a_window_has_closed(world):
    screen(world, 4, 8)
    earlier = past_window(world.school, 700)
    fixing.fix_closed_windows()
    assert FixedTotals.objects.get().window == earlier
    copy = close_and_fix(world)
    fixing.fix_closed_windows()
    assert (FixedTotals.objects.count(), copy.counts["all"]["students"], copy.counts["all"]["flagged"]) == (
        2,
        15,
        4,
    )


def test_an_issue_waits_counts_only_the_follow_up_again_and_is_logged(world):
    [case] = screen(world, 1, 11)
    first = close_and_fix(world)
    decide(world.counsellor, case, "referred", "Asked for.")
    screen(world, 0, 5)
    with pytest.raises(Refused):
        fixing.issue(world.counsellor, [first])
    wait_for_the_next_copy()
    assert fixing.issue(world.counsellor, [first]) == 1
    with pytest.raises(Refused):
        fixing.issue(world.counsellor, [first])
    totals = [each.counts["all"] for each in FixedTotals.objects.order_by("number")]
    assert [(each["screened"], each["referred"]) for each in totals] == [(12, 0), (12, 1)]
    assert LogEntry.objects.filter(what="report_fixed").latest("pk").by == world.counsellor


def test_a_year_allows_six_copies(world):
    copy, days = FixedTotals(window=world.window, fixed_on=world.window.closes_on), []
    while (day := (copy.fixed_on - world.window.closes_on).days) < 365:
        days.append(day)
        copy.fixed_on = fixing.next_copy_on(copy)
    assert days == [0, 14, 28, 56, 112, 224]


def reopen_by_date(by, window):
    window.closes_on += timedelta(3)
    scheduling.save_window(by, window)


@pytest.mark.parametrize("reopen", [scheduling.reopen, reopen_by_date])
def test_a_reopened_window_is_counted_again_but_not_at_will(reopen, world):
    screen(world, 0, 10)
    close_and_fix(world)
    for expected in (15, 15):
        reopen(world.admin, world.window)
        world.window.refresh_from_db()
        screen(world, 0, 5)
        assert not fixing.may_issue_after(fixing.latest_copies().get())
        assert close_and_fix(world).counts["all"]["screened"] == expected
    wait_for_the_next_copy()
    assert close_and_fix(world).counts["all"]["screened"] == 20


def test_a_window_that_reopens_during_the_count_is_left_alone(world, monkeypatch):
    count = fixing.count_follow_up
    monkeypatch.setattr(
        fixing,
        "count_follow_up",
        lambda windows: scheduling.reopen(world.admin, world.window) or count(windows),
    )
    scheduling.close_now(world.admin, world.window)
    fixing.fix_closed_windows()
    assert not FixedTotals.objects.exists()


def test_year_groups_are_left_out_once_students_have_moved_up(world):
    screen(world, 2, 10)
    first = close_and_fix(world)
    SchoolClass.objects.update(is_active=False)
    wait_for_the_next_copy()
    fixing.issue(world.counsellor, [first])
    assert ["year:Year 3" in each.counts for each in FixedTotals.objects.order_by("number")] == [True, False]


def test_several_schools_each_bring_their_latest_round(world):
    past_window(world.school, 100)
    round_of_two = [past_window(world.school, each, every_class=False) for each in (20, 22)]
    past_window(world.school, 10, mode="concern_only")
    long_ago = past_window(world.other_school, 400)
    fixing.fix_closed_windows()
    windows = choosing.fixed_windows([world.school, world.other_school])
    assert [each.window for each in choosing.current_copies(windows)] == round_of_two
    assert [each.window for each in choosing.current_copies(windows, long_ago.closes_on)] == [long_ago]
