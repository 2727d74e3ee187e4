"""The full form's 18 items, each rated 0 to 3. It counts symptoms, and has no levels and no norms."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from rules.items import BY_KEY, Domain
from rules.wording import gettext_noop as _

SCALE = (_("Never or rarely"), _("Sometimes"), _("Often"), _("Very often"))
SYMPTOM_FROM = SCALE.index("Often")
ITEMS_IN_DOMAIN = 9
_ADULT_FROM = 17


@dataclass(frozen=True)
class FullItem:
    key: str
    domain: Domain
    label: str
    wording: str


_ORDER = {
    Domain.INATTENTION: "careless sustain listen instructions organise avoids loses distracted forgets",
    Domain.HYPERACTIVITY: "fidgets leaves_seat runs quiet motor talks blurts turn interrupts",
}
# The other 13 are worded as on the class checklist.
_WORDS = {key: (item.label, item.wording) for key, item in BY_KEY.items()} | {
    "avoids": (_("Avoids effort"), _("Puts off work that needs a lot of thinking")),
    "leaves_seat": (_("Leaves seat"), _("Gets up when they are meant to stay sitting")),
    "runs": (_("Runs or climbs"), _("Runs, climbs or is restless at the wrong times")),
    "motor": (_("Never slows down"), _("Is always moving and cannot slow down")),
    "turn": (_("Cannot wait"), _("Finds it hard to wait for their turn")),
}
FULL_ITEMS = tuple(
    FullItem(key, domain, *_WORDS[key]) for domain, keys in _ORDER.items() for key in keys.split()
)
FULL_KEYS = tuple(item.key for item in FULL_ITEMS)


class Counts(NamedTuple):
    """Symptoms of 9 in each domain, and the sum of all 18 ratings."""

    inattention: int
    hyperactivity: int
    total: int

    @property
    def symptoms(self) -> int:
        return self.inattention + self.hyperactivity


def items_of(domain: Domain) -> list[FullItem]:
    return [item for item in FULL_ITEMS if item.domain is domain]


def is_complete(ratings: Mapping[str, int]) -> bool:
    return set(ratings) == set(FULL_KEYS) and all(each in range(len(SCALE)) for each in ratings.values())


def count(ratings: Mapping[str, int]) -> Counts:
    """Raises KeyError for a missing item, which is never taken for 0."""
    inattention, hyperactivity = (
        sum(ratings[item.key] >= SYMPTOM_FROM for item in items_of(domain)) for domain in Domain
    )
    return Counts(inattention, hyperactivity, sum(ratings[key] for key in FULL_KEYS))


def looked_for(age: int | None) -> int:
    """How many symptoms clinicians look for in one domain, along with much else."""
    return 5 if age is not None and age >= _ADULT_FROM else 6
