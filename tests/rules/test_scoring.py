import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.items import ALL_ITEMS, HYPERACTIVITY_ITEMS, INATTENTION_ITEMS, ITEMS, PATTERN_COUNT, pattern_of
from rules.ruleset import Level, Origin, Rule, RuleSet
from rules.safety import FLOORS, violations
from rules.sentences import branch_sentence
from rules.starter import STARTER

GROUPS = {"inattention": INATTENTION_ITEMS, "hyperactivity": HYPERACTIVITY_ITEMS}


@st.composite
def learned_rules(draw):
    required = sum(item.bit for item in draw(st.sets(st.sampled_from(ITEMS), max_size=3)))
    left_out = sum(item.bit for item in draw(st.sets(st.sampled_from(ITEMS), max_size=3)))
    group = draw(st.sampled_from([ALL_ITEMS, *GROUPS.values()]) | st.integers(1, ALL_ITEMS))
    counted = group & ~required & ~left_out
    at_least = draw(st.integers(1, counted.bit_count())) if counted else 0
    return Rule("rule", Origin.LEARNED, required if required or counted else 1, counted, at_least)


def starter_flags(pattern):
    inattention, hyperactivity = (pattern & 0xFF).bit_count(), (pattern >> 8).bit_count()
    return inattention >= 5 or hyperactivity >= 4 or inattention + hyperactivity >= 6


def test_the_starter_rules_give_the_documented_level_to_every_pattern():
    for pattern in range(PATTERN_COUNT):
        one_short = any(starter_flags(pattern | item.bit) for item in ITEMS)
        expected = "review" if starter_flags(pattern) else "watch" if one_short else "no_concern"
        assert STARTER.score(pattern).level == expected


def test_a_score_names_the_rule_that_fired_or_is_one_yes_away():
    restless = pattern_of(["fidgets", "quiet", "talks"])
    assert STARTER.score(restless) == (Level.WATCH, STARTER.rule("starter-2"))
    assert STARTER.score(restless | pattern_of(["blurts"])) == (Level.REVIEW, STARTER.rule("starter-2"))
    assert STARTER.score(0) == (Level.NO_CONCERN, None)


@pytest.mark.parametrize("pattern", [-1, PATTERN_COUNT])
def test_a_number_that_is_no_pattern_is_not_scored(pattern):
    with pytest.raises(ValueError, match="0 to 8191"):
        STARTER.score(pattern)


@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(learned_rules(), max_size=4))
def test_any_rules_with_the_floors_are_safe_and_watch_means_one_more_yes(rules):
    rule_set = RuleSet((*rules, *FLOORS))
    assert violations(rule_set) == []
    flagged = [score.level is Level.REVIEW for score in rule_set.table]
    for pattern in range(1, PATTERN_COUNT):
        one_short = not flagged[pattern] and any(flagged[pattern | item.bit] for item in ITEMS)
        assert (rule_set.score(pattern).level is Level.WATCH) == one_short


@pytest.mark.parametrize("missing", FLOORS)
def test_a_missing_floor_is_found(missing):
    (found,) = violations(RuleSet(tuple(floor for floor in FLOORS if floor != missing)))
    assert missing.sentence in found


def test_flagging_a_child_with_no_yes_is_found():
    assert violations(RuleSet((Rule("all", Origin.LEARNED),))) == [
        "A child with no yes at all must be of no concern."
    ]


def test_a_yes_that_lowers_the_level_is_found():
    class OnlyFidgets(Rule):
        def shortfall(self, pattern):
            return 0 if pattern == pattern_of(["fidgets"]) else 2

    unsafe = RuleSet((OnlyFidgets("odd", Origin.LEARNED), *FLOORS))
    assert violations(unsafe) == ["One more yes must never lower the level."]


def read_sentence(sentence):
    """What a reader would do: (items that must all be yes, items to count, how many of them)."""

    def named(text):
        return sum(item.bit for item in ITEMS if f"'{item.label}'" in text)

    count = re.search(r"\b(at least (\d+) of|all) ", sentence)
    if not count:
        return named(sentence), 0, 0
    required = named(sentence[: count.start()])
    items, _, exceptions = sentence[count.end() :].partition("not counting")
    group = next((bits for word, bits in GROUPS.items() if word in items), ALL_ITEMS)
    counted = named(items) or group & ~named(exceptions) & ~(required if "other" in items else 0)
    if size := re.search(r"\d+", items):
        assert int(size[0]) == counted.bit_count()
    return required, counted, int(count[2] or counted.bit_count())


@settings(derandomize=True, max_examples=150, deadline=None)
@given(learned_rules())
def test_a_sentence_says_exactly_what_its_rule_does(rule):
    required, counted, at_least = read_sentence(rule.sentence)
    for pattern in range(PATTERN_COUNT):
        by_hand = pattern & required == required and (pattern & counted).bit_count() >= at_least
        assert by_hand == (rule.shortfall(pattern) == 0)


def test_sentences_read_plainly():
    pair = pattern_of(["fidgets", "blurts"])
    assert Rule("", Origin.LEARNED, pair, ALL_ITEMS ^ pair, 3).sentence == (
        "If the answer is yes to 'Fidgets' and 'Calls out', and to at least 3 of the other 11 items, "
        "then review."
    )
    assert branch_sentence(["fidgets", "blurts"], [(True, False), (True, True)]) == "Fidgets: yes"
    not_both = [(False, False), (False, True), (True, False)]
    assert branch_sentence(["fidgets", "blurts"], not_both) == "Fidgets, Calls out: not both"


def test_a_watch_rule_is_never_explained_as_though_it_fired():
    sentence = STARTER.rules[0].sentence
    assert [STARTER.score(pattern).explanation for pattern in (0b11111, 0b1111, 0)] == [
        sentence,
        f"One more yes would meet this rule: {sentence}",
        "No rule applies to these answers.",
    ]
