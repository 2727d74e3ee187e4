"""Why a plan must wait for an admin."""

from screening.imports.rosters.planning.plan import MASS_NUMBER, MASS_SHARE, MASS_SHARE_FROM, Kind, Plan
from screening.imports.rosters.reading.roster import count_of
from screening.models.sync import SyncService


def doubts_about(plan: Plan, service: SyncService) -> list[str]:
    """They are stored, so they give numbers and no names."""
    doubts, account = [], plan.roster.account
    if number := len(plan.unanswered):
        doubts.append(f"{count_of(number, 'student')} could be someone who is already here.")
    # A guess about this roster alone, such as which school it is, is never acted on unseen.
    guessed = [
        key for key in account.assumed if not account.asked[key].remembered and not account.answers.get(key)
    ]
    if number := len(account.unanswered) + len(guessed):
        doubts.append(f"The roster raises {count_of(number, 'question')} for you to check.")
    if plan.is_mass_removal:
        doubts.append(f"It would remove {plan.removed:,} of {count_of(plan.covered, 'student')}.")
    number = sum(bool(each.leaves) and not each.joins for each in plan.students if each.kind is not Kind.GONE)
    if _is_mass(number, plan.covered):
        doubts.append(
            f"It would take {count_of(number, 'student')} out of a class without giving them another."
        )
    number = sum(
        each.closed or bool(each.teachers_leaving and not each.teachers_joining) for each in plan.classes
    )
    if _is_mass(number, len(plan.roster.classes)):
        doubts.append(f"It would close, or take a teacher from, {count_of(number, 'class', 'classes')}.")
    if number := len(set(service.school_ids) - set(plan.roster.school_ids.values())):
        doubts.append(f"The service no longer lists the students of {count_of(number, 'school')}.")
    if len(plan.problems) > service.rows_left_out:
        doubts.append(f"It has {count_of(len(plan.problems), 'error')} in its records, more than last time.")
    return doubts


def _is_mass(number: int, out_of: int) -> bool:
    everything = number >= out_of and number > 1
    return everything or number >= MASS_NUMBER or (number >= MASS_SHARE_FROM and number > MASS_SHARE * out_of)
