"""How much the ticks get in the way: asked as a row is finished, and never part of the level."""

from datetime import timedelta
from random import Random

import pytest

from rules.item_headings import item_named
from rules.items import BY_KEY, PATTERN_COUNT
from screening.models.answers import Impact, State
from screening.models.checklists import Checklist
from screening.models.schools import Student
from tests.checklists.test_pages import address, blank_row
from tests.support.api import Api, answers
from tests.support.world import FLAGGED


def test_the_level_is_the_same_whatever_the_impact(world):
    random = Random(3)
    for pattern in random.sample(range(1, PATTERN_COUNT), 8):
        saved = [world.rate(world.student, pattern, impact=each) for each in (None, *Impact)]
        assert [each.impact for each in saved] == [None, 0, 1, 2, 3]
        assert len({(each.level, each.rule_id) for each in saved}) == 1


@pytest.mark.parametrize(
    ("ticks", "state"), [((), State.FINISHED), (FLAGGED, State.UNFINISHED), (FLAGGED, State.NOT_KNOWN)]
)
def test_only_a_finished_row_with_ticks_has_an_impact(world, ticks, state):
    world.rate(world.student, ["talks"], impact=2)
    assert world.rate(world.student, ticks, state, impact=2).impact is None


def test_a_case_that_is_being_worked_hears_what_changed(world):
    case = world.flag()
    world.rate(world.student, FLAGGED, impact=1)
    assert not case.events.exists()
    world.student.cases.update(touched=True)
    world.rate(world.student, FLAGGED, impact=0)
    world.rate(world.student, [*FLAGGED, "loses"], impact=0)
    world.rate(world.student, [*FLAGGED, "loses"])
    assert [each.summary for each in case.events.order_by("pk")] == [
        "Impact changed to “not at all”",
        "Answers corrected. They still flag the student",
        "A correction removed the answer about impact",
    ]
    assert world.student.cases.get().has_news


def test_history_shows_each_impact_and_goes_back_to_one(world, signed_in):
    teacher, student = signed_in(world.teacher), world.student
    teacher.post(address(world), blank_row(student, ["talks"], "finish:0"))
    world.rate(student, ["talks"], impact=3)
    history = teacher.get(address(world, "history", student.pk)).text
    assert "Gets in the way: not at all" in history and "Gets in the way: a great deal" in history
    teacher.post(address(world), blank_row(student, ["talks"], "restore:1") | {f"s{student.pk}-version": 2})
    assert Checklist.objects.values_list("impact", "version").get() == (0, 3)


def test_a_page_that_never_asked_leaves_the_impact_alone(world, signed_in):
    world.rate(world.student, ["talks"], impact=3)
    teacher, row = signed_in(world.teacher), address(world, "row", world.student.pk)
    sent = {"version": 1, "state": "finished", "yes": ["talks", "loses"]}
    assert teacher.post(row, sent).json()["impact"] == 3
    stale = teacher.post(row, sent | {"impact": 1})
    assert (stale.status_code, stale.json()["impact"]) == (409, 3)
    assert teacher.post(row, sent | {"version": 2, "impact": 4}).status_code == 400
    assert teacher.post(row, sent | {"version": 2, "impact": ""}).json()["impact"] is None


def test_by_api_it_is_optional_and_stays_unless_removed(world):
    api = Api(world.teacher)
    row = {"school_class": world.school_class.pk, "window": world.window.pk, "student": world.student.pk}
    ticked = row | {"answers": answers("talks")}
    assert api.post("checklists/", ticked)["impact"] is None
    assert api.post("checklists/", ticked | {"impact": 0, "version": 1})["impact"] == 0
    assert api.post("checklists/", row | {"answers": answers("loses"), "version": 2})["impact"] == 0
    saved = api.post("checklists/", ticked | {"impact": None, "version": 3})
    assert [each["impact"] for each in api.get(f"checklists/{saved['id']}/")["revisions"]] == [
        None,
        0,
        0,
        None,
    ]
    for wrong in (
        *(ticked | {"impact": each} for each in (4, -1, True, "lots", "")),
        *(row | {"answers": each, "impact": 1} for each in (answers(), {"talks": True})),
        row | {"not_known": True, "impact": 0},
    ):
        assert list(api.post("checklists/", wrong, 400)["fields"]) == ["impact"], wrong


@pytest.mark.parametrize(
    ("ages", "shown"), [((12, 12), "c"), ((13, None), "t"), ((12, 13), "ct"), ((None, None), "ct")]
)
def test_examples_suit_the_ages_in_the_class(world, signed_in, ages, shown):
    Student.objects.update(birth_date=None)
    for student, age in zip(world.students, ages, strict=False):
        born = age and world.school.today() - timedelta(366 * age)
        Student.objects.filter(pk=student.pk).update(birth_date=born)
    page, item = signed_in(world.teacher).get(address(world)).text, BY_KEY["loses"]
    assert (item.example in page, item.teenage_example in page) == ("c" in shown, "t" in shown)


@pytest.mark.parametrize(
    ("heading", "key"),
    [
        ("Mislays the things that they need", "loses"),
        ("Loses the things that they need", "loses"),
        ("Careless mistakes: Makes slips in work that they know how to do", "careless"),
        (f"{BY_KEY['talks'].wording}. {BY_KEY['talks'].teenage_example}", "talks"),
    ],
)
def test_a_heading_is_read_in_any_wording_that_the_page_has_had(heading, key):
    assert item_named(heading).key == key
