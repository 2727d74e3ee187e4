"""Simulated children: about 7% have the condition, and teachers flag about twice as many."""

import math
from bisect import bisect
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from rules.full_form import FULL_ITEMS
from rules.items import ITEMS, Domain

GIRLS = """Aisha Amara Ana Beatrix Bo Carmen Chloe Daisy Divya Elif Esme Farah Freya Grace Hana Imani
    Ines Isla Jun Kavya Keira Layla Lucia Maya Mei Nadia Niamh Nora Olive Priya Rosa Sana Sofia Tess Uma
    Wren Yara Zoë"""
BOYS = """Adam Amir Arjun Ben Callum Chidi Dara Diego Eli Emre Felix Finn Hamza Hugo Idris Ivan Jamal
    Jonah Kai Kenji Leo Luca Malik Mateo Milo Noah Omar Oscar Pavel Rafi Ravi Sam Theo Tomás Vikram Wei
    Yusuf Zane"""
FAMILIES = """Abara Ahmed Alvarez Baptiste Bell Brennan Castillo Chen Clarke Costa Das Demir Dubois Eze
    Farrell Fischer Gill Green Haddad Hughes Ito Iyer Jansen Kaplan Khan Kim Kowalski Lindqvist Mensah
    Moreau Murphy Nair Nguyen Novak O'Dea Okafor Patel Petrov Quinn Rahman Reyes Rossi Santos Shah
    Tanaka Vega Walsh Young"""


class ItemTraits(NamedTuple):
    """In log odds: how rare a yes is, and what the child's trait, liveliness and condition each add."""

    rarity: float
    trait: float
    liveliness: float = 0
    condition: float = 0


USUAL_ITEMS = {
    "careless": ItemTraits(1.6, 0.9),
    "sustain": ItemTraits(2.2, 2.1),
    "listen": ItemTraits(2.3, 1.4),
    "instructions": ItemTraits(2.5, 2.1),
    "organise": ItemTraits(2.3, 1.8),
    "loses": ItemTraits(2.9, 1.0),
    "distracted": ItemTraits(1.2, 1.9),
    "forgets": ItemTraits(2.6, 1.5),
    "fidgets": ItemTraits(1.9, 1.9),
    "quiet": ItemTraits(2.7, 1.8),
    "talks": ItemTraits(1.4, 0.9),
    "blurts": ItemTraits(2.2, 1.6),
    "interrupts": ItemTraits(2.3, 1.9),
}
# The demo's own: five items say far more than real ones are known to, and the rest mostly tell who is lively.
# So retraining has something to find in one small school.
_TELLING = ItemTraits(3.0, 0.5, condition=3.0)
UNEVEN_ITEMS = {
    "careless": ItemTraits(1.0, 0.3, 1.5),
    "listen": ItemTraits(1.4, 0.3, 1.6),
    "loses": ItemTraits(2.0, 0.3, 1.4),
    "distracted": ItemTraits(0.7, 0.5, 1.5),
    "forgets": ItemTraits(2.0, 0.3, 1.4),
    "quiet": ItemTraits(1.8, 0.1, 1.8),
    "talks": ItemTraits(0.8, 0.1, 1.9),
    "blurts": ItemTraits(1.6, 0.1, 1.9),
    **dict.fromkeys(("sustain", "instructions", "organise", "fidgets", "interrupts"), _TELLING),
}
# The usual ticks are as weak a sign as teachers' scales are known to be: the starter rules find 7 in 10.
_CONDITION_ABOVE, _UNSEEN_AT_SCHOOL = 2.07, 0.7
# Where the stronger trait, as a teacher sees it, passes from one step of impact to the next.
_IMPACT_STEPS, _IMPACT_NOISE = (0.3, 1.4, 2.3), 0.6


@dataclass(frozen=True)
class Child:
    given_name: str
    family_name: str
    sex: str
    # 0 for the oldest in the year, 11 for the youngest.
    months_younger: int
    traits: dict[Domain, float]
    has_condition: bool

    def ticks(self, random: Random, strictness: float = 0, items: dict[str, ItemTraits] = USUAL_ITEMS) -> int:
        """A teacher's answers. As in real schools, boys and the youngest are rated higher."""
        bias = strictness + (0.3 if self.sex == "M" else -0.4) + (self.months_younger - 5.5) * 0.06
        pattern, liveliness = 0, Random(f"{self.traits}liveliness").gauss(0, 1)
        for item in ITEMS:
            each = items[item.key]
            log_odds = each.trait * self.traits[item.domain] - each.rarity + bias
            log_odds += each.liveliness * liveliness + each.condition * self.has_condition
            if random.random() < 1 / (1 + math.exp(-log_odds)):
                pattern |= item.bit
        return pattern

    def impact(self, occasion: object = "") -> int:
        """A teacher's answer from 0 to 3. Its noise is its own, so that asking shifts no other draw."""
        noise = Random(f"{self.traits}{occasion}").gauss(0, _IMPACT_NOISE)
        return bisect(_IMPACT_STEPS, max(self.traits.values()) + noise)

    def ratings(self, random: Random) -> dict[str, int]:
        """One rater's answers to the full form's items."""
        levels = {
            item.key: 0.7 + 0.7 * self.traits[item.domain] + random.gauss(0, 0.7) for item in FULL_ITEMS
        }
        return {key: min(3, max(0, round(level))) for key, level in levels.items()}


def simulate_child(random: Random) -> Child:
    sex = random.choice("FM")
    shared = random.gauss(0.15 if sex == "M" else -0.15, 0.88)
    traits = {domain: shared + random.gauss(0, 0.5) for domain in Domain}
    return Child(
        given_name=random.choice((BOYS if sex == "M" else GIRLS).split()),
        family_name=random.choice(FAMILIES.split()),
        sex=sex,
        months_younger=random.randrange(12),
        traits=traits,
        has_condition=max(traits.values()) + random.gauss(0, _UNSEEN_AT_SCHOOL) > _CONDITION_ABOVE,
    )
