"""What stands out, in words. benchmarks/report_findings.py measures how often it is wrong."""

from collections import Counter
from collections.abc import Sequence
from math import inf, sqrt
from typing import NamedTuple

from rules.ruleset import SMALLEST_GROUP
from screening.totals.counts import ALL, Counts, Tally, added, blur_variance

# Standard errors. Above the usual 1.96, since a report looks for two gaps.
_CRITICAL = 2.4
# In a large district even a trivial gap is beyond chance.
_SMALLEST_RATIO = 1.2


class Finding(NamedTuple):
    key: str
    sentence: str
    advice: str


# Each sentence holds for a ratio below its number.
_GIRLS_TO_BOYS = {
    0.22: "Girls are flagged less than a quarter as often as boys.",
    0.29: "Girls are flagged about a quarter as often as boys.",
    0.41: "Girls are flagged about a third as often as boys.",
    0.58: "Girls are flagged about half as often as boys.",
    0.71: "Girls are flagged about two thirds as often as boys.",
    1: "Girls are flagged less often than boys.",
    inf: "Girls are flagged more often than boys.",
}
_YOUNGEST_TO_OLDEST = {
    1: "The youngest in each year are flagged less often than the oldest.",
    1.4: "The youngest in each year are flagged more often than the oldest.",
    1.75: "The youngest in each year are flagged about one and a half times as often as the oldest.",
    2.5: "The youngest in each year are flagged about twice as often as the oldest.",
    3.5: "The youngest in each year are flagged about three times as often as the oldest.",
    inf: "The youngest in each year are flagged more than three times as often as the oldest.",
}
_QUIET_GIRLS = (
    "Some gap is usual, but quiet inattention is easy to miss. Go through its examples with teachers."
)
_SAME_AGE = (
    "Being young can be mistaken for a difficulty. Remind teachers to compare children of the same age."
)
_UNUSUAL = "That is unusual. Ask teachers how they read the questions."
_UNSCREENED = Finding(
    "completion",
    "More than one student in ten has not been screened.",
    "A student who is not screened cannot be flagged. Ask which classes have not finished.",
)
_WAITING = Finding(
    "waiting",
    "More than a quarter of the flagged students have not been looked at yet.",
    "Check that counsellors have the time that their cases need.",
)
_IMPROVING = Finding(
    "improving",
    "More than half of the students with a support plan are improving.",
    "That is by their teachers' ratings. It does not prove that the plans are the cause.",
)


def findings_in(schools: Sequence[Counts]) -> list[Finding]:
    found = []
    if (ratio := gap(schools, "girls", "boys")) is not None:
        found.append(Finding("sex", _words(_GIRLS_TO_BOYS, ratio), _QUIET_GIRLS if ratio < 1 else _UNUSUAL))
    if (ratio := gap(schools, "youngest", "oldest")) is not None:
        found.append(Finding("age", _words(_YOUNGEST_TO_OLDEST, ratio), _SAME_AGE if ratio > 1 else _UNUSUAL))
    total = added({ALL: each[ALL]} for each in schools)[ALL]
    checks = {
        _UNSCREENED: _against(total, "screened", "students", 0.9) < 0,
        _WAITING: _against(total, "looked_at", "flagged", 0.75) < 0,
        _IMPROVING: _against(total, "improved", "supported", 0.5) > 0,
    }
    return found + [finding for finding, holds in checks.items() if holds]


def outcome_findings(outcomes: Counts) -> list[Finding]:
    found = []
    if (gap([outcomes], "girls", "boys", "missed", "unflagged") or 0) > 1:
        missed = "Among unflagged students who were assessed, ADHD was confirmed more often in girls."
        found.append(Finding("missed", missed, _QUIET_GIRLS))
    if (ratio := gap([outcomes], "youngest", "oldest", "confirmed", "flagged")) is not None and ratio < 1:
        unconfirmed = (
            "Among flagged students who were assessed, ADHD was confirmed less often in the youngest."
        )
        found.append(Finding("unconfirmed", unconfirmed, _SAME_AGE))
    return found


def gap(
    schools: Sequence[Counts], first: str, second: str, part: str = "flagged", whole: str = "screened"
) -> float | None:
    """The first group's rate over the second's, if neither chance nor the blur explains it.

    Groups are compared within each school (Mantel and Haenszel), so that a girls' school which flags
    little is not taken for a gap between girls and boys.
    """
    ours = theirs = variance = 0.0
    for counts in schools:
        one, other = counts.get(first, Counter()), counts.get(second, Counter())
        if min(one[whole], other[whole]) < SMALLEST_GROUP:
            continue
        both = one[whole] + other[whole]
        weight = one[whole] * other[whole] / both
        rate = min(max((one[part] + other[part]) / both, 0), 1)
        ours += weight * one[part] / one[whole]
        theirs += weight * other[part] / other[whole]
        variance += weight * rate * (1 - rate)
        variance += sum(
            blur_variance(each) * (1 + rate**2) * (weight / each[whole]) ** 2 for each in (one, other)
        )
    if abs(ours - theirs) <= _CRITICAL * sqrt(variance) or not variance:
        return None
    ratio = max(ours, 0) / theirs if theirs > 0 else inf
    return None if 1 / _SMALLEST_RATIO < ratio < _SMALLEST_RATIO else ratio


def _against(tally: Tally, part: str, whole: str, share: float) -> int:
    """1 if the part is above that share of the whole by more than the blur, -1 if below, and else 0."""
    excess = tally[part] - share * tally[whole]
    doubt = _CRITICAL * sqrt(blur_variance(tally) * (1 + share**2))
    return 0 if tally[whole] < 2 * SMALLEST_GROUP else (excess > doubt) - (excess < -doubt)


def _words(sentences: dict[float, str], ratio: float) -> str:
    return next(sentence for below, sentence in sentences.items() if ratio < below or below == inf)
