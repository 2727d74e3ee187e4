from datetime import date, timedelta

import pytest
from django.urls import reverse

from config.secret_key import adopt_secret_key
from screening.consent.recording import record_consent
from screening.models.privacy import RefusalKey, RememberedRefusal
from screening.models.schools import Student
from screening.privacy.erasure import erase
from screening.privacy.refusals import restore_refusals
from screening.schools import students

BORN, ANOTHER_DAY = date(date.today().year - 8, 5, 6), date(date.today().year - 7, 1, 2)
ZOE = {"given_name": "Zoë", "family_name": "O'Dea", "roster_id": "A-77", "birth_date": BORN}
NEITHER = {"roster_id": "", "birth_date": None}


def erased(world, screening=False, training=False, dated=None, **details):
    student = world.add_student(**ZOE | details)
    record_consent(world.admin, [student.pk], screening, training, dated)
    erase(world.admin, student)


def added(world, school=None, **details):
    student = students.add_student(world.admin, Student(school=school or world.school, **ZOE | details))
    return Student.objects.get(pk=student.pk)


@pytest.mark.parametrize(
    ("was", "comes_as", "same_school", "is_known"),
    [
        ({}, {}, True, True),
        ({}, {}, False, True),
        ({}, {"given_name": "ZOE", "family_name": "O\u2019Dea", "roster_id": "new"}, False, True),
        ({}, {"family_name": "Adopted", "birth_date": None}, True, True),
        ({}, {"birth_date": ANOTHER_DAY}, True, True),
        ({}, NEITHER, True, True),
        (NEITHER, {}, True, True),
        (NEITHER, NEITHER, True, True),
        (NEITHER, NEITHER, False, False),
        ({}, {"given_name": "Twin", "roster_id": "A-78"}, True, False),
        ({}, {"roster_id": "", "birth_date": ANOTHER_DAY}, True, False),
        ({}, {"roster_id": "A-78", "birth_date": None}, True, False),
        ({}, {"given_name": "Reused", "birth_date": ANOTHER_DAY}, True, False),
        ({}, {"given_name": "Elsewhere", "birth_date": None}, False, False),
    ],
)
def test_the_no_returns_to_the_same_child_and_to_no_other(world, was, comes_as, same_school, is_known):
    erased(world, **was)
    student = added(world, world.school if same_school else world.other_school, **comes_as)
    assert student.screening_consent is (False if is_known else None)


def test_a_no_to_training_alone_returns_with_its_date(world):
    dated = world.school.today() - timedelta(40)
    erased(world, screening=True, dated=dated)
    student = added(world)
    assert (student.screening_consent, student.training_consent) == (True, False)
    assert student.consent_records.get().dated == dated


def test_the_no_returns_when_an_edit_shows_who_the_child_is(world):
    erased(world)
    student = added(world, given_name="Zo", **NEITHER)
    student.roster_id = ZOE["roster_id"]
    assert student.screening_consent is None
    students.save_details(world.admin, student)
    assert Student.objects.get(pk=student.pk).screening_consent is False


def test_a_later_yes_is_not_undone_and_leaves_nothing_at_a_second_erasure(world):
    erased(world)
    stale = world.add_student(**ZOE)
    record_consent(world.admin, [stale.pk], True, True)
    students.save_details(world.admin, stale)
    assert Student.objects.get(pk=stale.pk).screening_consent is True
    erase(world.admin, stale)
    assert not RememberedRefusal.objects.exists()


def test_what_is_kept_names_nobody_and_the_page_says_that_it_is_kept(world, signed_in):
    record_consent(world.admin, [world.student.pk], False, False)
    page = signed_in(world.admin).get(reverse("privacy:erase", args=[world.student.pk]))
    assert "One thing is kept" in page.text
    erased(world)
    kept = str([*RememberedRefusal.objects.values_list(), *RefusalKey.objects.values_list()]).casefold()
    assert not [each for each in ("zoë", "zoeodea", "o'dea", "a-77'", str(BORN), repr(BORN)) if each in kept]


def test_a_whole_roster_takes_a_few_queries(world, django_assert_max_num_queries):
    for number in range(5):
        erased(world, given_name=f"Child{number}", roster_id=f"n{number}")
    new = Student.objects.bulk_create(
        Student(school=world.school, given_name=f"Child{number}", roster_id=f"n{number}")
        for number in range(500)
    )
    with django_assert_max_num_queries(8):
        assert restore_refusals(new) == 5
    assert Student.objects.filter(screening_consent=False).count() == 5


def test_the_hashes_are_of_no_use_without_the_secret_key_and_outlast_a_change_of_it(world, settings):
    erased(world)
    old, settings.SECRET_KEY = settings.SECRET_KEY, "another key " * 6
    student = added(world)
    assert student.screening_consent is None
    settings.SECRET_KEY_FALLBACKS = [old]
    adopt_secret_key()
    settings.SECRET_KEY_FALLBACKS = []
    assert restore_refusals([student]) == 1
