import random

import pytest
from django.urls import reverse

from screening.access.search import named_q
from screening.models.schools import Student

NAMES = [
    "Zoë",
    "Zoe\u0308 Marie",
    "O'Dea",
    "O\u2019Neill",
    "Łukasz",
    "Søren",
    "ÉMILE",
    "Strauß",
    "Иван",
    "किरण",
    "करण",
]


def found(text):
    return set(Student.objects.filter(named_q(text)).values_list("given_name", flat=True))


@pytest.fixture
def school(world):
    for name in [*NAMES, "100%_sure"]:
        world.add_student(name)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("Zoe", {"Zoë", "Zoe\u0308 Marie"}),
        ("ZOË marie", {"Zoe\u0308 Marie"}),
        ("O\u2019Dea", {"O'Dea"}),
        ("odea", {"O'Dea"}),
        ("o'neill", {"O\u2019Neill"}),
        ("lukasz", {"Łukasz"}),
        ("soren", {"Søren"}),
        ("emile", {"ÉMILE"}),
        ("Inés", {"Ines"}),
        ("иван", {"Иван"}),
        ("किरण", {"किरण"}),
        ("%", {"100%_sure"}),
        ("z_e", set()),
    ],
)
def test_a_name_is_found_as_people_type_it(school, typed, names):
    assert found(typed) == names


def test_any_part_of_a_name_finds_it(school):
    chance = random.Random(1)
    for name in NAMES * 3:
        start = chance.randrange(len(name))
        assert name in found(name[start : start + chance.randint(1, 6)])


def test_a_search_has_an_address_that_holds_no_name(world, signed_in):
    world.flag()
    client = signed_in(world.counsellor)
    address = client.post(reverse("audit:log"), {"student": "Milo", "action": "changed"}).url
    assert "Milo" not in address and "action=changed" in address
    assert "No entries found" in client.get(address).text
    assert "Milo" not in signed_in(world.counsellor).get(address).text
