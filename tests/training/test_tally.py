from datetime import date

import pytest
from django.db import connection

from rules import store
from screening.checklists.saving import fill_in
from screening.models.answers import Answers, State
from screening.models.cases import Outcome
from screening.models.checklists import Checklist
from screening.training import pacing
from screening.training.tally import tally_rows


def rated(student, pattern, month, source="imported"):
    checklist = Checklist(student=student, source=source, rated_on=date(2025, month, 1))
    fill_in(checklist, Answers.ticked(pattern, State.FINISHED), store.active_version(), None)
    checklist.save()


def assessed(student, confirmed, month, **fields):
    dated = date(2025, month, 15)
    Outcome.objects.create(student=student, confirmed=confirmed, dated=dated, source="clinician", **fields)


def patterns():
    return {(pattern, outcome): children for pattern, _, outcome, children in tally_rows()}


def test_each_child_counts_once_by_their_latest_checklist(world, django_assert_num_queries):
    for student in world.students:
        rated(student, 2, month=5)
        rated(student, 1, month=3)
    with django_assert_num_queries(2 if connection.vendor == "postgresql" else 1):
        assert tally_rows() == [(2, "no_concern", None, 3)]


@pytest.mark.parametrize(("month", "pattern"), [(1, 1), (4, 1), (6, 2), (12, 4)])
def test_an_outcome_pairs_with_the_last_checklist_before_it_or_else_the_first(world, month, pattern):
    for each, rated_in in ((1, 3), (2, 5), (4, 9)):
        rated(world.student, each, rated_in)
    assessed(world.student, True, month)
    assessed(world.students[1], False, 7)
    assert patterns() == {(pattern, True): 1}


def test_an_outcome_pairs_with_the_checklist_that_opened_its_case(world):
    case = world.flag()
    rated(world.student, 1, month=3)
    assessed(world.student, False, 4, case=case)
    assert tally_rows() == [(case.checklist.yes, "review", False, 1)]


def test_the_latest_outcome_holds(world):
    rated(world.student, 1, month=1)
    assessed(world.student, False, 8)
    assessed(world.student, True, 4)
    assert patterns() == {(1, False): 1}


def test_parents_second_teachers_and_unfinished_rows_never_train(world):
    rated(world.student, 1, month=1)
    rated(world.student, 2, month=2, source="parent")
    rated(world.student, 4, month=3, source="second_teacher")
    rated(world.students[1], 8, month=2, source="parent")
    Checklist.objects.create(student=world.student, yes=16, answered=16)
    assert patterns() == {(1, None): 1}


@pytest.mark.parametrize("withdrawn", ["training_consent", "screening_consent"])
def test_withdrawn_consent_takes_a_child_out(world, withdrawn):
    rated(world.student, 1, month=1)
    setattr(world.student, withdrawn, False)
    world.student.save()
    assert tally_rows() == []


@pytest.mark.parametrize("size", [1, 2, 3, 7, 8])
def test_counting_while_teachers_save_misses_and_repeats_nobody(world, monkeypatch, size):
    monkeypatch.setattr(pacing, "SLICE", size)
    students = [*world.students, *(world.add_student() for _ in range(4))]
    for number, student in enumerate(students):
        world.rate(student, number % 2)
    assert patterns() == {(0, None): 4, (1, None): 3}
