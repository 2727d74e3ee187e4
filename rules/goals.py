"""A goal for each of the 18 items: something that a teacher can see, worded as what is wanted."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rules.full_form import FULL_KEYS, SYMPTOM_FROM
from rules.items import items_in
from rules.wording import gettext_noop as _

GOALS = {
    "careless": _("Checks work before handing it in"),
    "sustain": _("Keeps working until it is time to stop"),
    "listen": _("Can say back what was just asked"),
    "instructions": _("Finishes the task that was set"),
    "organise": _("Has the right things ready for each task"),
    "avoids": _("Makes a start on hard work within two minutes"),
    "loses": _("Puts things back where they belong"),
    "distracted": _("Goes back to work quickly after looking up"),
    "forgets": _("Follows the class routine with one reminder at most"),
    "fidgets": _("Moves in ways that let everyone keep working"),
    "leaves_seat": _("Stays in their place during seated work"),
    "runs": _("Walks calmly in the room and the corridors"),
    "quiet": _("Works quietly during quiet time"),
    "motor": _("Settles within two minutes after a break"),
    "talks": _("Saves talk for the times when it is allowed"),
    "blurts": _("Puts a hand up and waits to be asked"),
    "turn": _("Waits calmly for a turn"),
    "interrupts": _("Lets others finish before joining in"),
}
_CONDITION = re.compile(
    r"\b(adhd|tdah|attention.deficit|autis(m|tic)|dyslexi[ac]|dyspraxi[ac])\b", re.IGNORECASE
)


def names_a_condition(wording: str) -> bool:
    """Catches the likeliest slips, and no more."""
    return bool(_CONDITION.search(wording))


def library_key(wording: str) -> str:
    """Empty for a goal that was written freely."""
    return next((key for key, each in GOALS.items() if each == wording), "")


def items_of_concern(patterns: Iterable[int], full_forms: Iterable[Mapping[str, int]]) -> list[str]:
    """Those ticked, or rated often or more on a full form. What more raters saw, and more often, leads."""
    weights: Counter[str] = Counter()
    for pattern in patterns:
        weights.update({item.key: SYMPTOM_FROM for item in items_in(pattern)})
    for form in full_forms:
        weights.update({key: rating for key, rating in form.items() if rating >= SYMPTOM_FROM})
    return sorted((key for key in FULL_KEYS if weights[key]), key=lambda key: -weights[key])
