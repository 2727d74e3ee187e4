"""Simulated children, put straight into the database."""

import numpy as np

from benchmarks.simulated_schools import simulate, two_traits
from rules import store
from rules.items import ALL_ITEMS
from rules.ruleset import Origin, Rule, RuleSet
from rules.safety import FLOORS
from screening.checklists.saving import fill_in
from screening.models.answers import Answers
from screening.models.cases import Outcome
from screening.models.checklists import Checklist
from screening.models.schools import Student

FLOORS_ONLY = RuleSet(FLOORS)


def count_of(at_least):
    return RuleSet((Rule("rule-1", Origin.LEARNED, counted=ALL_ITEMS, at_least=at_least), *FLOORS))


def add_children(school, patterns, outcomes=()):
    students = Student.objects.bulk_create(Student(school=school, given_name="Simulated") for _ in patterns)
    checklists, version = (
        [Checklist(student=each, source="imported") for each in students],
        store.active_version(),
    )
    for checklist, pattern in zip(checklists, patterns, strict=True):
        fill_in(checklist, Answers(pattern, ALL_ITEMS), version, None)
    Checklist.objects.bulk_create(checklists)
    Outcome.objects.bulk_create(
        Outcome(student=student, confirmed=outcome, source="clinician", dated=school.today())
        for student, outcome in zip(students, outcomes, strict=False)
        if outcome is not None
    )
    return students


def add_simulated(school, size=600, followed_up=1.0, kind=two_traits):
    patterns, outcomes = simulate(kind, 1, size)
    known = np.random.default_rng(1).random(size) < followed_up
    return add_children(school, patterns.tolist(), np.where(known, outcomes, np.array(None)).tolist())
