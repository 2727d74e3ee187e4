import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from rules.answer_files import SPELLINGS
from rules.items import KEYS, PATTERN_COUNT, items_in, pattern_of
from rules.starter import STARTER
from screening.api.endpoints import scoring
from screening.models.audit import LogEntry
from screening.models.checklists import Checklist
from tests.support.api import Api, answers
from tests.support.world import FLAGGED


@pytest.fixture
def api(world):
    return Api(world.counsellor, can_change=False)


def test_items_come_in_order(api):
    assert [item["key"] for item in api.get("items/")["results"]] == list(KEYS)


def test_a_batch_of_every_pattern_agrees_with_the_rules_and_stores_nothing(api):
    logged = LogEntry.objects.count()
    sent = [answers(*(item.key for item in items_in(pattern))) for pattern in range(PATTERN_COUNT)]
    results = [each["result"] for each in api.post("score/batch/", {"checklists": sent})["results"]]
    assert [(each["level"], each["rule"] and each["rule"]["sentence"]) for each in results] == [
        (level, rule and rule.sentence) for level, rule in STARTER.table
    ]
    assert (LogEntry.objects.count(), Checklist.objects.count()) == (logged, 0)


spellings = st.sampled_from(
    [
        *((spell(text), meaning) for text, meaning in SPELLINGS.items() for spell in (str, str.upper)),
        *[(True, True), (False, False), (1, True), (0, False), (1.0, True), (" Yes ", True)],
    ]
)


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(spellings, min_size=13, max_size=13))
def test_answers_are_spelt_as_in_files(api, spelt):
    sent = {key: text for key, (text, _) in zip(KEYS, spelt, strict=True)}
    meant = {key: meaning for key, (_, meaning) in zip(KEYS, spelt, strict=True)}
    score = api.post("score/", {"answers": sent})
    assert score["unanswered"] == [key for key in KEYS if meant[key] is None]
    level = None if score["unanswered"] else STARTER.score(pattern_of(filter(meant.get, KEYS))).level
    assert (score["result"] and score["result"]["level"]) == level


def test_unanswered_is_never_no(api):
    sent = answers(*FLAGGED) | {"talks": None, "blurts": ""}
    del sent["quiet"]
    assert api.post("score/", {"answers": sent}) == {
        "result": None,
        "unanswered": ["quiet", "talks", "blurts"],
    }


@pytest.mark.parametrize("wrong", ["maybe", 2, -1, [], {}, [True]])
def test_a_bad_answer_is_named_by_its_place(api, wrong):
    sent = [answers(), answers() | {"listen": wrong}, {"fidget": "yes"}, None]
    error = api.post("score/batch/", {"checklists": sent}, status=400)
    assert list(error["fields"]) == ["checklists.1.listen", "checklists.2.fidget", "checklists.3"]


def test_limits_of_number_size_and_nesting(api):
    too_many = {"checklists": [{}] * (scoring.MOST_CHECKLISTS + 1)}
    assert "at most 50,000" in api.post("score/batch/", too_many, status=400)["error"]
    assert len(api.post("score/batch/", {"checklists": [1] * 1000}, status=400)["fields"]) == 50
    assert "at most 1 MB" in api.post("score/", " " * 2**20 + "{}", status=413)["error"]
    assert "nested" in api.post("score/", "[" * 40_000, status=400)["error"]
    assert api.post("score/batch/", " " * 2**22 + '{"checklists": []}') == {"results": []}


def test_scoring_is_no_way_round_a_school_that_hides_results(world):
    api = Api(world.teacher)
    api.post("score/", {"answers": answers()})
    world.school.teachers_see_results = False
    world.school.save()
    api.post("score/", {"answers": answers()}, status=404)
    api.post("score/batch/", {"checklists": []}, status=404)
