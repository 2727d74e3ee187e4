from dataclasses import replace

import pytest

from screening.imports.rosters.progress import finish
from screening.models.schools import Student
from spreadsheets import Account, Question
from tests.support.imports import apply, job

pytestmark = pytest.mark.django_db
LIST = "ID,Name,Year,Class\n1,Ana Lee,3,Wren\n2,Ben Ray,3,Wren\n3,Cy Orr,4,Heron\n"


def asked(answers, assuming=None):
    importing, account = job(LIST, school="Oak"), Account(answers)
    account.ask(Question("colour", "Which?", {"red": "Red", "blue": "Blue"}), assuming)
    return replace(importing, source=replace(importing.source, account=account))


def test_nothing_is_applied_while_a_question_is_open():
    assert not finish(asked({}).apply(None, lambda plan: True)).applied
    assert not Student.objects.exists()
    assert finish(asked({"colour": "red"}).apply(None, lambda plan: True)).applied


def test_the_fingerprint_covers_the_answers_that_count():
    assumed, confirmed, other = (
        finish(asked(answers, "red").preview()).fingerprint
        for answers in ({}, {"colour": "red", "stale": "x"}, {"colour": "blue"})
    )
    assert assumed == confirmed != other


def test_a_plan_gives_the_classes_that_result():
    apply(LIST, school="Oak")
    plan = finish(job(LIST.replace("3,Wren\n3", "4,Heron\n3") + "4,Di Fox,,Lark", school="Oak").preview())
    assert plan.resulting_classes == [
        ("Oak", "Heron", 2, ("4",), False),
        ("Oak", "Lark", 1, (), True),
        ("Oak", "Wren", 1, ("3",), False),
    ]
