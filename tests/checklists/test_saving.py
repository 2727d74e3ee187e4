from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from random import Random

import pytest
from django.db import connections
from django.utils import timezone

from rules.items import ALL_ITEMS, PATTERN_COUNT, pattern_of
from rules.starter import STARTER
from rules.strategies import leaning, strategies_for
from screening.checklists.saving import Conflict, save_class_row
from screening.models.answers import Answers, State
from screening.models.checklists import Checklist
from screening.refusal import Refused
from tests.support.world import FLAGGED


def save(world, answers, version):
    return save_class_row(world.teacher, world.school_class, world.window, world.student.pk, answers, version)


def test_unticked_items_are_unanswered_until_the_row_is_finished(world):
    draft = world.rate(world.student, FLAGGED, State.UNFINISHED)
    assert (draft.answered, draft.level, world.student.cases.count()) == (pattern_of(FLAGGED), "", 0)
    finished = world.rate(world.student, FLAGGED)
    assert (finished.answered, finished.level, world.student.cases.count()) == (ALL_ITEMS, "review", 1)


def test_not_knowing_a_child_is_an_answer_without_a_level(world):
    checklist = world.rate(world.student, state=State.NOT_KNOWN)
    assert (checklist.not_known, checklist.answered, checklist.level) == (True, 0, "")


def test_every_change_is_kept_and_scored_by_the_active_rules(world):
    random = Random(1)
    entered = [Answers.ticked(random.randrange(PATTERN_COUNT), random.choice(list(State))) for _ in range(60)]
    expected, version = [], 0
    for answers in entered:
        version = save(world, answers, version).version
        if expected[-1:] != [answers]:
            expected.append(answers)
    revisions = Checklist.objects.get().revisions.order_by("version")
    assert [revision.answers for revision in revisions] == expected
    for revision in revisions:
        finished = revision.answers.state is State.FINISHED
        assert revision.level == (STARTER.score(revision.yes).level if finished else "")
    assert world.student.cases.filter(closed_at=None).count() <= 1


def test_a_repeated_request_changes_nothing(world):
    answers = Answers.ticked(pattern_of(FLAGGED), State.FINISHED)
    assert [save(world, answers, 0).version for _ in range(2)] == [1, 1]


def test_a_stale_version_meets_what_is_saved(world):
    world.rate(world.student, ["fidgets"])
    with pytest.raises(Conflict) as conflict:
        save(world, Answers.ticked(0, State.FINISHED), 0)
    assert conflict.value.saved.yes == Checklist.objects.get().yes == pattern_of(["fidgets"])


@pytest.mark.django_db(transaction=True)
def test_of_simultaneous_first_saves_exactly_one_wins(world):
    def attempt(yes):
        try:
            return save(world, Answers.ticked(yes, State.FINISHED), 0).yes
        except Conflict:
            return None
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        winners = [yes for yes in pool.map(attempt, range(ALL_ITEMS - 5, ALL_ITEMS + 1)) if yes]
    assert winners == [Checklist.objects.get().yes]
    assert world.student.cases.count() == 1


@pytest.mark.parametrize(
    ("mode", "consent", "rated"),
    [
        ("opt_out", None, True),
        ("opt_out", False, False),
        ("opt_in", None, False),
        ("opt_in", True, True),
        ("", None, False),
    ],
)
def test_only_students_with_consent_are_rated(world, mode, consent, rated):
    world.school.consent_mode, world.student.screening_consent = mode, consent
    world.school.save()
    world.student.save()
    if rated:
        assert world.rate(world.student).level == "no_concern"
    else:
        with pytest.raises(Refused, match="consent"):
            world.rate(world.student)


def test_a_closed_window_takes_no_answers(world):
    world.window.closes_on = timezone.localdate() - timedelta(1)
    with pytest.raises(Refused, match="not open"):
        world.rate(world.student)


@pytest.mark.parametrize(
    ("ticks", "expected"),
    [
        ([], ""),
        ([*FLAGGED, "fidgets"], "Mostly inattention"),
        (["distracted", "fidgets", "talks", "blurts", "quiet"], "Mostly hyperactivity-impulsivity"),
        ([*FLAGGED, "fidgets", "talks", "blurts"], "Both inattention and hyperactivity-impulsivity"),
    ],
)
def test_leaning(ticks, expected):
    assert leaning(pattern_of(ticks)) == expected


def test_any_ticks_get_one_to_three_different_strategies():
    for pattern in range(PATTERN_COUNT):
        assert len(set(strategies_for(pattern))) == min(3, pattern.bit_count())
