"""A run's advice in words, for a head teacher who is no statistician."""

from typing import TYPE_CHECKING

from rules.ruleset import SMALLEST_GROUP

if TYPE_CHECKING:
    from rules.learning.advice import Advice
    from rules.learning.waiting import Wait

LEAST_OUTCOMES = 20
# A share of false flags is called over the limit only beyond this, since it is an estimate.
LEEWAY = 0.015

PRESENT = "the present rules"
_PROVISIONAL = "These provisional rules flag the same children as the starter rules and claim no accuracy."
NOTHING_TO_JUDGE_BY = "In these records confirmed ADHD does not go with more yes answers."
NO_SIGNAL = f"{NOTHING_TO_JUDGE_BY} {_PROVISIONAL}"
UNCHANGED = f"These rules flag exactly the same children as {PRESENT}."
CLEARLY_WORSE = (
    f"On the outcomes recorded so far these rules are clearly worse than {PRESENT}: "
    "they miss more children, or flag more wrongly, without enough gain to make up for it."
)
FEW_DIFFER = f"Fewer than {SMALLEST_GROUP} students would be flagged differently from {PRESENT}."
BETTER = (
    "They choose better: for the same number of cases they find more children, "
    "and that is unlikely to be chance."
)
TOO_SMALL_TO_SHOW = (
    "For the same number of cases they might find a few more children, but that could be chance, "
    "and even twice as many outcomes would probably not settle it."
)
TOO_FEW_CHECKLISTS = (
    f"With fewer than {SMALLEST_GROUP} checklists there is nothing to learn from, "
    "so these are the starter rules."
)


def in_full(advice: "Advice") -> str:
    return " ".join(filter(None, [f"{advice['headline']}.", advice["effect"], advice["reason"]]))


def headline(action: str, wait: "Wait | None") -> str:
    if not wait:
        return "Activate these rules" if action == "activate" else f"Keep {PRESENT}"
    flagged, unflagged = wait["flagged"], wait["unflagged"]
    start = f"Wait for about {flagged + unflagged:,} more outcomes"
    if flagged and unflagged:
        return (
            f"{start}: {flagged:,} for flagged children and {unflagged:,} for children who were not flagged"
        )
    return f"{start} for {'flagged children' if flagged else 'children who were not flagged'}"


def effect(students: int, found: int | None, cases: int) -> str:
    work = f"about {_more(cases)} cases to work" if cases else "about as many cases to work"
    start = f"Among about {students:,} students, these rules would"
    if found is None:
        return f"{start} give counsellors {work} {'than' if cases else 'as'} {PRESENT}."
    children = (
        f"{_more(found)} {_children(found)} with ADHD than" if found else "as many children with ADHD as"
    )
    return f"{start} find about {children} {PRESENT}, and give counsellors {work}."


def lacking(wait: "Wait", provisional: bool) -> str:
    sentences = ["Not enough outcomes yet."]
    if wait["flagged"]:
        sentences.append(f"It takes {LEAST_OUTCOMES} that confirm ADHD and {LEAST_OUTCOMES} that do not.")
    if wait["unflagged"]:
        sentences.append("Only those of unflagged children can show who is missed.")
    return " ".join([*sentences, _where_from(wait), *[_PROVISIONAL] * provisional])


def promising(wait: "Wait") -> str:
    return (
        "For the same number of cases they seem to find more children, "
        f"but that could still be chance. {_where_from(wait)}"
    )


def no_better(loss: int) -> str:
    if loss > 0:
        return (
            "They choose less well. If both sets of rules gave the same number of cases, "
            f"these would find about {loss:,} fewer."
        )
    return "For the same number of cases, the records show no gain that is worth a change of rules."


def follows_limit(limit: float) -> str:
    return (
        f"They follow the limit on false flags that you have chosen ({_in_100(limit)}), "
        f"and for the same number of cases they choose as well as {PRESENT}."
    )


def over_limit(limit: float) -> str:
    return f"They flag more children without ADHD than your limit on false flags allows ({_in_100(limit)})."


def trade(found: int | None, cases: int | None, active_false_flags: float, limit: float) -> str:
    """A further sentence, if the new rules give up children to come down to the limit."""
    if (found or 0) >= 0 or (cases or 0) >= 0 or active_false_flags <= limit:
        return ""
    return (
        f" They find fewer because they flag fewer, to meet your limit on false flags ({_in_100(limit)}), "
        f"which {PRESENT} are over."
    )


def only_if(trade: str) -> str:
    return trade and " That trade is worth making only if counsellors cannot keep up with their cases."


def unreachable(floors_specificity: float, min_specificity: float) -> str:
    return (
        f"Your limit on false flags ({_in_100(1 - min_specificity)}) cannot be met: "
        f"the safety floors alone flag about {100 * (1 - floors_specificity):.0f} in 100 children "
        "without ADHD. The floors always apply, so this set holds no other rule. Retrain with a looser limit."
    )


def _where_from(wait: "Wait") -> str:
    sources = []
    if wait["flagged"]:
        sources.append("Counsellors record an outcome on a child's case after an assessment.")
    if wait["unflagged"]:
        sources.append("Each window's random sample gives the unflagged children to assess.")
    return " ".join(sources)


def _more(change: int) -> str:
    return f"{abs(change):,} {'more' if change > 0 else 'fewer'}"


def _children(number: int) -> str:
    return "child" if abs(number) == 1 else "children"


def _in_100(limit: float) -> str:
    return f"at most {round(100 * limit, 1):g} in 100"
