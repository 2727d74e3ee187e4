"""What is counted, of which groups, and how counts are blurred and added."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from random import Random

Tally = Counter[str]  # by stage
Counts = dict[str, Tally]  # by group

ALL = "all"
YEAR = "year:"
SEXES = {"girls": "Girls", "boys": "Boys"}
AGES = {"oldest": "Oldest in the year", "middle": "In the middle", "youngest": "Youngest in the year"}

# Each stage, and the one that it is a part of.
PART_OF = {
    "screened": "students",
    "flagged": "screened",
    "looked_at": "flagged",
    "supported": "flagged",
    "improved": "supported",
    "referred": "flagged",
    "looked_at_in_time": "flagged",
    "helped_in_time": "flagged",
}
SCREENING = ("students", "screened", "flagged")
FOLLOW_UP = ("looked_at", "supported", "improved", "referred")
TIMELY = ("looked_at_in_time", "helped_in_time")

# The standard deviation of the noise on each count that a leader's figures are made from.
BLUR = 3
# In a tally, how many blurred counts each of its counts is the sum of. A true tally has none.
BLURS = "blurs"


def blurred(tally: Tally, stages: Iterable[str], random: Random) -> dict[str, int]:
    """Zeros are blurred too, and a result may be negative, so that sums over schools have no bias."""
    return {stage: tally[stage] + round(random.gauss(0, BLUR)) for stage in stages}


def blur_variance(tally: Tally) -> int:
    return tally[BLURS] * BLUR**2


def from_stored(stored: Mapping[str, Mapping[str, int]]) -> Counts:
    return {group: Counter({**tally, BLURS: 1}) for group, tally in stored.items()}


def added(parts: Iterable[Counts]) -> Counts:
    total: Counts = defaultdict(Counter)
    for counts in parts:
        for group, tally in counts.items():
            total[group].update(tally)
    return dict(total)
