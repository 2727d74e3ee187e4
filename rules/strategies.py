"""What a teacher can try in class, and which kind of difficulty a set of answers leans to."""

from rules.items import HYPERACTIVITY_ITEMS, INATTENTION_ITEMS, Domain, items_in
from rules.wording import gettext_noop as _

STRATEGIES = {
    "careless": _("Give a short checking routine, such as three things to look for before handing in."),
    "sustain": _("Break work into short pieces, with a visible timer and a brief pause between them."),
    "listen": _("Say their name and wait for their attention, then ask them to say the point back."),
    "instructions": _("Give one step at a time, and leave the steps in view to tick off."),
    "organise": _("Keep only what the task needs on the desk, and help them choose the first step."),
    "loses": _("Give each thing one labelled home, and keep a spare set in class."),
    "distracted": _("Seat them near you and beside a steady worker, away from doors and windows."),
    "forgets": _("Put the day's routine on a picture or tick list, and check it together at the same times."),
    "fidgets": _("Plan chances to move, such as an errand or standing to work."),
    "quiet": _("Rehearse what quiet time looks like, start with a few minutes and build up."),
    "talks": _("Give set times to talk with a partner, and agree a private signal for stopping."),
    "blurts": _("Let everyone write an answer first, and praise waiting as soon as you see it."),
    "interrupts": _("Practise how to join in, and use an object that shows whose turn it is."),
}
MOST_STRATEGIES = 3
# One kind leads when the other's share of ticked items is at most this part of its own.
LEADS_AT = 0.6


def leaning(pattern: int) -> str:
    """Compares shares, since one kind has 8 items and the other 5. Empty when nothing is ticked."""
    inattention, hyperactivity = (
        (pattern & items).bit_count() / items.bit_count()
        for items in (INATTENTION_ITEMS, HYPERACTIVITY_ITEMS)
    )
    if not pattern:
        return ""
    if hyperactivity <= LEADS_AT * inattention:
        return _("Mostly inattention")
    if inattention <= LEADS_AT * hyperactivity:
        return _("Mostly hyperactivity-impulsivity")
    return _("Both inattention and hyperactivity-impulsivity")


def strategies_for(pattern: int) -> list[str]:
    """A few strategies for the ticked items, taken in turn from each kind."""
    by_domain = [[item for item in items_in(pattern) if item.domain is domain] for domain in Domain]
    ranked = sorted((rank, item.bit, item.key) for items in by_domain for rank, item in enumerate(items))
    return [STRATEGIES[key] for _, _, key in ranked[:MOST_STRATEGIES]]
