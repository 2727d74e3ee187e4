"""Support plans for tests that need one."""

from screening.casework.support import plans
from screening.casework.support.plans import GoalDraft

HAND_UP = GoalDraft("Puts a hand up and waits to be asked", 3, 7)
FINISHES = GoalDraft("Finishes the task that was set", 2, 8)


def save_plan(counsellor, case, text="Sit near the front", goals=(HAND_UP,), **options):
    return plans.save_plan(counsellor, case, text, goals, **options)
