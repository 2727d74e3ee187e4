"""A case follows where a correction ends, and none of the states that it passes through."""

from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import F
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rules.items import pattern_of
from screening.casework import cases
from screening.checklists.saving import CORRECTION_ENDS_AFTER, save_class_row
from screening.checklists.tasks import end_corrections
from screening.models.answers import Answers, State
from screening.models.checklists import Checklist
from tests.support.world import FLAGGED


def change(world, ticks, school_class=None, tentative=True):
    school_class = school_class or world.school_class
    saved = world.student.checklists.filter(school_class=school_class).first()
    answers, version = Answers.ticked(pattern_of(ticks), State.FINISHED), saved.version if saved else 0
    save_class_row(world.teacher, school_class, world.window, world.student.pk, answers, version, tentative)


def walk_away():
    Checklist.objects.update(saved_at=F("saved_at") - CORRECTION_ENDS_AFTER - timedelta(seconds=1))
    end_corrections()


def states(world):
    return list(world.student.cases.order_by("pk").values_list("state", flat=True))


def test_a_first_flag_never_waits(world):
    change(world, FLAGGED)
    assert states(world) == ["new"]


@pytest.mark.parametrize(
    ("before", "after", "meanwhile", "finally_"),
    [((), FLAGGED, [], ["new"]), (FLAGGED, (), ["new"], ["withdrawn"])],
)
def test_the_scheduler_ends_a_correction_whose_page_has_gone(world, before, after, meanwhile, finally_):
    world.rate(world.student, before)
    change(world, after)
    end_corrections()
    assert (Checklist.objects.get().yes, states(world)) == (pattern_of(after), meanwhile)
    walk_away()
    assert states(world) == finally_


def test_an_undone_slip_is_no_news_on_a_case_in_hand(world):
    case = world.flag()
    cases.add_note(world.counsellor, case, "Rang home")
    change(world, ())
    world.rate(world.student, FLAGGED)
    case.refresh_from_db()
    assert (case.has_news, case.events.count()) == (False, 1)


def test_a_case_closed_while_its_flag_was_briefly_gone_does_not_bury_the_flag(world):
    case = world.flag()
    change(world, ())
    cases.decide(world.counsellor, case, "closed", "No flag")
    world.rate(world.student, FLAGGED)
    assert states(world) == ["closed", "new"]


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), max_size=10))
def test_with_two_teachers_a_case_is_open_exactly_while_a_settled_flag_stands(world, saves):
    with transaction.atomic():
        world.student.enrolments.create(school_class=world.other_class)
        settled, latest = {}, {}
        for by_second, flags, tentative in saves:
            change(world, FLAGGED if flags else (), world.other_class if by_second else None, tentative)
            latest[by_second] = flags
            if not tentative or by_second not in settled:
                settled[by_second] = flags
            assert ("new" in states(world)) == any(settled.values())
        walk_away()
        assert ("new" in states(world)) == any(latest.values())
        transaction.set_rollback(True)
