"""What else the fictional assessments found. The links with the traits are invented, and show nothing."""

from random import Random

from rules.items import Domain
from screening.demo.children import Child
from screening.models.cases import OtherFinding

# The chance for any child, and what each step of inattention adds to it.
_CHANCES = {
    OtherFinding.LEARNING: (0.1, 0.3),
    OtherFinding.LANGUAGE: (0.05, 0.12),
    OtherFinding.HEARING_VISION: (0.04, 0.02),
    OtherFinding.ANXIETY: (0.14, 0.04),
    OtherFinding.AUTISM: (0.02, 0.04),
    OtherFinding.OTHER: (0.03, 0),
}
_SHARE_NOT_RECORDED = 0.05


def other_findings(child: Child) -> list[str] | None:
    inattention = child.traits[Domain.INATTENTION]
    random = Random(inattention)
    if random.random() < _SHARE_NOT_RECORDED:
        return None
    steps = max(inattention, 0)
    return [each.value for each, (base, rise) in _CHANCES.items() if random.random() < base + rise * steps]
