"""Answers that hold for one file alone, kept for as long as the service raises the very same question.

A question may name a child, so only a keyed hash of it and its answer is stored.
"""

from collections.abc import Callable, Iterable

from screening.imports.rosters.planning.matching import DIFFERENT, Replies
from screening.imports.rosters.planning.matching import Question as Match
from screening.imports.rosters.planning.plan import Plan
from screening.models.sync import SyncService
from screening.schools.refusal_keys import hashers, new_hasher


def digests(plan: Plan) -> list[str]:
    account = plan.roster.account
    answered = [
        *((_described(match), match.answer) for match in plan.questions),
        *((each.text, account.answer_to(each)) for each in account.asked.values() if not each.remembered),
    ]
    if not answered:
        return []
    disguise = next(iter(hashers()), None) or new_hasher()
    return [disguise(repr(each)) for each in answered]


def with_earlier_answers(plan: Plan, service: SyncService, plan_again: Callable[[Replies], Plan]) -> Plan:
    """`plan_again` reads the roster afresh, with the same account."""
    stored, known, account = set(service.matches), hashers(), plan.roster.account

    def recall(questions: Iterable[tuple[str, str, Iterable[str]]]) -> dict[str, str]:
        return {
            key: choice
            for key, question, choices in questions
            for choice in choices
            if any(disguise(repr((question, choice))) in stored for disguise in known)
        }

    unanswered = (each for each in account.asked.values() if not account.answers.get(each.key))
    if answers := recall((each.key, each.text, each.choices) for each in unanswered):
        account.answers = {**account.answers, **answers}
        plan = plan_again(Replies())
    matches = recall(
        (match.key, _described(match), [DIFFERENT, *(each.key for each in match.candidates)])
        for match in plan.unanswered
    )
    return plan_again(Replies(matches)) if matches else plan


def _described(match: Match) -> str:
    """The same child and the same students, whichever row the child is in."""
    entry, candidates = match.entry, sorted(each.key for each in match.candidates)
    return repr((entry.school, entry.roster_id, entry.name, entry.birth_date, candidates))
