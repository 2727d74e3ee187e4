import datetime as dt
import random

import pytest
from django.db import transaction

from rules.items import KEYS
from screening.imports.past_records.importing import plan_records, read_for
from screening.models.cases import Outcome
from spreadsheets import read_table

HEADER = f"Student ID,Date,Outcome,Outcome source,Outcome date,{','.join(KEYS)},Rater\n"


def alone(day, outcome, source="clinician", student="00001"):
    return f"{student},{day},{outcome},{source},{',' * len(KEYS)}\n"


def beside_checklist(day, outcome, source="clinician", student="00001", dated=""):
    return f"{student},{day},{outcome},{source},{dated}{',no' * len(KEYS)},teacher\n"


def imported(page, rows):
    if "nothing to add" not in page.upload(HEADER + "".join(rows)):
        assert "are imported" in page.apply()
    outcomes = Outcome.objects.order_by("student", "dated", "pk")
    return list(outcomes.values_list("student__roster_id", "dated", "confirmed", "source"))


@pytest.mark.parametrize("order", [1, -1])
def test_every_dated_outcome_is_kept(page, order):
    rows = [
        alone("2023-03-14", "no", "school assessment"),
        alone("2024-05-20", "Confirmed", "school assessment"),
        alone("2025-09-22", "ADHD not confirmed"),
        alone("2023-03-14", "yes", "school assessment", "00002"),
        alone("2025-06-16", "yes", student="00002"),
    ]
    assert imported(page, rows[::order]) == [
        ("00001", dt.date(2023, 3, 14), False, "school_assessment"),
        ("00001", dt.date(2024, 5, 20), True, "school_assessment"),
        ("00001", dt.date(2025, 9, 22), False, "clinician"),
        ("00002", dt.date(2023, 3, 14), True, "school_assessment"),
        ("00002", dt.date(2025, 6, 16), True, "clinician"),
    ]


def test_an_outcome_repeated_beside_checklists_counts_once_until_it_changes(page):
    said = {2021: "no", 2022: "yes", 2023: "yes", 2024: "no"}
    stored = imported(page, [beside_checklist(f"{year}-03-01", outcome) for year, outcome in said.items()])
    assert [(day.year, confirmed) for _, day, confirmed, _ in stored] == [
        (2021, False),
        (2023, True),
        (2024, False),
    ]


def test_opposite_outcomes_on_one_day_are_never_chosen_between(page):
    assert imported(page, [alone("2024-03-01", "yes"), alone("2024-03-01", "no")]) == []
    assert page.html.count("the opposite outcome on the same day") == 2
    first = imported(page, [alone("2024-03-01", "yes")])
    assert imported(page, [alone("2024-03-01", "no")]) == first
    assert "the opposite outcome on the same day" in page.html


@pytest.mark.parametrize("seed", range(12))
def test_row_order_never_matters_and_the_latest_outcome_holds(page, world, seed):
    chance = random.Random(seed)
    truth = {dt.date(year, 3, 1): chance.random() < 0.5 for year in range(2020, 2026)}
    rows, said = [], {}
    for _ in range(14):
        student, day = chance.choice(["00001", "00002"]), chance.choice(list(truth))
        facts = (["no", "yes"][truth[day]], chance.choice(["clinician", "school"]), student)
        layouts = [
            alone(day, *facts),
            beside_checklist(day, *facts),
            beside_checklist("2019-09-01", *facts, day),
        ]
        rows.append(chance.choice(layouts))
        said.setdefault(student, set()).add(day)
    earlier, rows = rows[:3], rows[3:]
    imported(page, earlier)

    results = []
    for _ in range(3):
        chance.shuffle(rows)
        with transaction.atomic():
            results.append(imported(page, rows))
            again = read_for(world.counsellor, read_table((HEADER + "".join(rows)).encode()))
            assert plan_records(world.counsellor, again).unchanged == len(rows)
            transaction.set_rollback(True)
    assert results[0] == results[1] == results[2]
    latest = {student: confirmed for student, _, confirmed, _ in results[0]}
    assert latest == {student: truth[max(days)] for student, days in said.items()}
