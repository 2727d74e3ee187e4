"""Support plans for tests that need one."""

from screening.casework.support import handover, plans
from screening.casework.support.plans import GoalDraft

HAND_UP = GoalDraft("Puts a hand up and waits to be asked", 3, 7)
FINISHES = GoalDraft("Finishes the task that was set", 2, 8)
GOAL_FIELDS = {"goal_1": "blurts", "baseline_1": 3, "target_1": 7, "rhythm": "weekly"}


def save_plan(counsellor, case, text="Sit near the front", goals=(HAND_UP,), **options):
    return plans.save_plan(counsellor, case, text, goals, **options)


def hand_over_all(counsellor, school):
    ticks = [each.tick for each in handover.reach_in(counsellor, school) if each.new_classes]
    return handover.hand_over(counsellor, school, ticks, ticks)
