"""What a training run found, in words for an admin who is no statistician."""

from rules.learning.comparison import is_clear_gain, is_clear_loss
from rules.learning.measures import Estimate, Measures
from rules.ruleset import SMALLEST_GROUP

LEAST_OUTCOMES = 20

TOO_FEW_CHECKLISTS = (
    f"Not enough outcomes yet: with fewer than {SMALLEST_GROUP} checklists there is nothing to learn from, "
    "so these are the starter rules."
)
TOO_FEW_OUTCOMES = (
    f"Not enough outcomes yet: training needs {LEAST_OUTCOMES} that confirm ADHD and "
    f"{LEAST_OUTCOMES} that do not, so these provisional rules flag the same children as the starter rules "
    "and claim no accuracy."
)
NO_SIGNAL = (
    "In these records confirmed ADHD does not go with more yes answers, so these provisional rules flag "
    "the same children as the starter rules and claim no accuracy."
)
TOO_FEW_UNFLAGGED = (
    "Not enough outcomes yet: training needs some for a random sample of unflagged children too, so these "
    "provisional rules flag the same children as the starter rules and claim no accuracy."
)
CLEARLY_WORSE = (
    "On the outcomes recorded so far these rules are clearly worse than the active ones: "
    "they miss more children, or flag more wrongly, without enough gain to make up for it."
)
BREAKS_OPERATING_POINT = (
    "but the older rules flag more children wrongly than your limit on false flags allows"
)
HAS_SEEN = "but that is no fair test if the older rules were learnt from these same children"
ACTIVE_HAS_SEEN = (
    "The rules that were active then may have been learnt from some of these children, "
    "which flatters their figures."
)


def verdict(
    new: Measures, lead: Estimate | None, clearly_worse: bool, excuse: str, *, unchanged: bool
) -> str:
    if not (lead and new["sensitivity"] and new["specificity"]):
        return (
            "Not enough outcomes yet to say how many children these rules miss: "
            "record outcomes for a random sample of children at every level, flagged or not."
        )
    if unchanged:
        comparison = "no change: they flag exactly the same children as the active rules"
    elif clearly_worse:
        comparison = "clearly worse than the active rules"
    elif is_clear_gain(lead):
        comparison = "clearly better than the active rules"
    elif is_clear_loss(lead):
        comparison = f"a poorer balance than the active rules, {excuse}"
    else:
        comparison = "not clearly different from the active rules"
    return (
        f"Tested on children they had not seen, rules learnt this way flagged "
        f"{new['sensitivity']['value']:.0%} of those with confirmed ADHD "
        f"and {1 - new['specificity']['value']:.0%} of the others, "
        f"which is {comparison}."
    )


def unreachable(floors_specificity: float, min_specificity: float) -> str:
    return (
        f"A specificity of {min_specificity:.1%} cannot be reached: the safety floors alone flag "
        f"{1 - floors_specificity:.1%} of the children without ADHD. "
        "The floors always apply, so this set holds no other rule. Train again with a lower figure."
    )
