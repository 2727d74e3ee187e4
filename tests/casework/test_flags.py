"""How class checklists open, join, withdraw and reopen cases."""

import pytest
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rules.items import ALL_ITEMS
from screening.casework import cases
from screening.checklists.saving import add_checklist
from screening.models.answers import Answers, State
from screening.models.schools import Enrolment
from tests.support.world import FLAGGED


@pytest.fixture
def second(world):
    """Rates the student as the teacher of another class that they are also in."""
    Enrolment.objects.create(student=world.student, school_class=world.other_class)
    return lambda ticks: world.rate(
        world.student, ticks, teacher=world.other_teacher, school_class=world.other_class
    )


def only_case(world):
    return world.student.cases.get()


def test_an_unflagged_checklist_opens_nothing(world):
    world.rate(world.student, FLAGGED[:2])
    assert not world.student.cases.exists()


@pytest.mark.parametrize("state", list(State))
def test_a_correction_withdraws_an_untouched_case(world, signed_in, state):
    case = world.flag()
    signed_in(world.counsellor).get(f"/cases/{case.pk}/")
    world.rate(world.student, (), state)
    assert (only_case(world).state, only_case(world).is_open) == ("withdrawn", False)


def test_unticking_and_ticking_again_brings_back_the_same_case(world):
    case = world.flag()
    world.rate(world.student)
    assert world.flag() == case == only_case(world)
    assert (only_case(world).state, only_case(world).flag_removed) == ("new", False)


@pytest.mark.parametrize(
    "touch",
    [
        lambda world, case: cases.add_note(world.counsellor, case, "Rang home"),
        lambda world, case: cases.assign(world.counsellor, [case.pk], world.counsellor),
        lambda world, case: cases.decide(world.counsellor, case, "monitoring"),
        lambda world, case: cases.raise_concern(world.teacher, world.student, "Worried"),
    ],
)
def test_a_correction_is_shown_on_a_case_in_hand(world, signed_in, touch):
    case = world.flag()
    touch(world, case)
    world.rate(world.student)
    assert only_case(world).is_open
    client = signed_in(world.counsellor)
    assert "correction has removed the flag" in client.get(f"/cases/{case.pk}/").text
    assert "Flag since removed" in client.get("/cases/?updated=on").text


@pytest.mark.parametrize("first_corrects", [True, False])
def test_a_case_stands_until_both_teachers_correct(world, second, first_corrects):
    raters = [lambda ticks: world.rate(world.student, ticks), second]
    checklists = [rate(FLAGGED) for rate in raters]
    corrector, other = (0, 1) if first_corrects else (1, 0)
    raters[corrector](())
    case = only_case(world)
    assert (case.state, case.flag_removed, case.checklist) == ("new", False, checklists[other])
    raters[other](())
    assert only_case(world).state == "withdrawn"


def test_a_correction_after_closing_is_noted_and_undoes_nothing(world):
    case = world.flag()
    cases.decide(world.counsellor, case, "closed")
    world.rate(world.student)
    assert (only_case(world).state, only_case(world).flag_removed) == ("closed", True)
    world.rate(world.student, FLAGGED)
    assert (only_case(world).state, only_case(world).flag_removed) == ("closed", False)


def test_a_flag_that_returns_after_closing_without_it_opens_a_new_case(world):
    case = world.flag()
    cases.add_note(world.counsellor, case, "Asking the teacher")
    world.rate(world.student)
    cases.decide(world.counsellor, case, "closed", "The flag was a slip")
    assert world.flag() != case


def test_another_teachers_flag_after_closing_opens_a_new_case(world, second):
    cases.decide(world.counsellor, world.flag(), "closed")
    checklist = second(FLAGGED)
    assert world.student.cases.get(closed_at=None).checklist == checklist


def test_a_flag_joins_a_concern_and_cannot_withdraw_it(world):
    case = cases.raise_concern(world.teacher, world.student, "Drifts off")
    assert world.flag() == case
    assert (only_case(world).origin, only_case(world).checklist.level) == ("concern", "review")
    world.rate(world.student)
    assert only_case(world).is_open


@pytest.mark.parametrize("source", ["parent", "second_teacher", "re_rating"])
def test_other_raters_neither_open_nor_withdraw(world, source):
    add_checklist(world.student.pk, Answers(ALL_ITEMS, ALL_ITEMS), source, None)
    assert not world.student.cases.exists()
    case = world.flag()
    add_checklist(world.student.pk, Answers(0, ALL_ITEMS), source, None)
    assert (only_case(world).state, only_case(world).checklist) == ("new", case.checklist)


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=8))
def test_left_alone_a_case_is_open_exactly_while_a_flag_stands(world, second, saves):
    with transaction.atomic():
        for by_second, flags in saves:
            ticks = FLAGGED if flags else FLAGGED[:1]
            second(ticks) if by_second else world.rate(world.student, ticks)
            leads = [case.checklist.level for case in world.student.cases.filter(closed_at=None)]
            assert leads == ["review"] * world.student.checklists.filter(level="review").exists()
        transaction.set_rollback(True)


def test_a_concern_takes_up_the_checklist_that_follows_it(world):
    case = cases.raise_concern(world.teacher, world.student, "Drifts off")
    checklist = world.rate(world.student, ["talks"])
    case.refresh_from_db()
    assert (case.checklist, case.has_news) == (checklist, True)


def test_the_case_shows_the_rule_of_a_flag_that_joined_it(world, signed_in):
    case = world.flag()
    world.student.enrolments.create(school_class=world.other_class)
    hyperactive = ["fidgets", "quiet", "talks", "blurts"]
    second = world.rate(
        world.student, hyperactive, teacher=world.other_teacher, school_class=world.other_class
    )
    page = signed_in(world.counsellor).get(f"/cases/{case.pk}/").text
    assert second.rule != case.checklist.rule
    assert second.rule.sentence in page and case.checklist.rule.sentence in page
