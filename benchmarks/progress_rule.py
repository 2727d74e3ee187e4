"""How often the progress rule calls noise a change, and how often it finds a real one, in simulated children.

    python -m benchmarks.progress_rule [--plans 3000] [--seed 4]

The rule was shaped on seeds 1 and 2. Simulated children validate nothing about real ones.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import product
from math import sqrt
from random import Random
from statistics import fmean

from rules.progress import Rating, Verdict, plan_verdict, read_goal

START = date(2026, 9, 7)
CHANGES = {Verdict.IMPROVING, Verdict.WORSE}
LOOKS = (4, 6, 8, 12)
YEAR = 36
Goal = tuple[int, list[Rating]]


@dataclass(frozen=True)
class Setting:
    """Each plan draws its own value from each pair or list."""

    weeks: int = 12
    goals: int = 3
    change: float = 0
    weeks_to_change: tuple[int, ...] = (1, 3, 6)
    weeks_before_plan: int = 0
    weeks_unchanged: int = 0
    noise: tuple[float, float] = (0.7, 1.7)
    carry_over: tuple[float, float] = (0.0, 0.5)
    baseline_error: tuple[float, float] = (0.5, 1.5)
    missed: tuple[float, float] = (0.0, 0.25)
    daily: tuple[bool, ...] = (False, False, True)
    staffing: tuple[str, ...] = ("one", "one", "one", "several", "replaced")
    # How far apart teachers' standards are. The baseline is given in the first teacher's.
    standards: float = 1.2


def _wandering(rng: Random, weeks: int, carry_over: float) -> list[float]:
    """Unit variance. Help begins after a bad patch, so it starts low and drifts back by itself."""
    path = [rng.gauss(-1, 0.8)]
    for _ in range(weeks):
        path.append(carry_over * path[-1] + rng.gauss(0, sqrt(1 - carry_over**2)))
    return path[1:]


def _teachers(rng: Random, setting: Setting, weeks: int) -> list[tuple[float, range]]:
    staffing, handover = rng.choice(setting.staffing), rng.randint(3, 9)
    if staffing == "replaced":
        return [(0, range(handover)), (rng.gauss(0, setting.standards * sqrt(2)), range(handover, weeks))]
    others = rng.randint(1, 3) if staffing == "several" else 0
    return [(0, range(weeks)), *((rng.gauss(0, setting.standards), range(weeks)) for _ in range(others))]


def simulated_plan(rng: Random, setting: Setting) -> list[Goal]:
    """Its goals share half of their good and bad weeks and half of their baseline's error."""
    before, weeks = setting.weeks_before_plan, setting.weeks_before_plan + setting.weeks
    noise, carry_over = rng.uniform(*setting.noise), rng.uniform(*setting.carry_over)
    error, missed = rng.uniform(*setting.baseline_error), rng.uniform(*setting.missed)
    days, ramp = 5 if rng.choice(setting.daily) else 1, rng.choice(setting.weeks_to_change)
    teachers, gloom, shared_error = _teachers(rng, setting, weeks), rng.uniform(0, 1), rng.gauss(0, 1)
    shared = _wandering(rng, weeks, carry_over)
    rated = [
        (week, day, teacher, standard)
        for teacher, (standard, taught) in enumerate(teachers)
        for week in taught
        if rng.random() > missed
        for day in range(days)
        if day == 0 or rng.random() > missed
    ]
    goals = []
    for _ in range(setting.goals):
        level = rng.uniform(2, 6) if setting.change >= 0 else rng.uniform(4, 7)
        own = _wandering(rng, weeks, carry_over)
        baseline = _on_scale(level - gloom + error * (shared_error + rng.gauss(0, 1)) / sqrt(2))
        ratings = []
        for week, day, teacher, standard in rated:
            gain = setting.change * min(max(week + 1 - before - setting.weeks_unchanged, 0) / ramp, 1)
            child = level + gain + noise * (shared[week] + own[week]) / sqrt(2)
            seen = _on_scale(child + standard + rng.gauss(0, 0.5 if days == 1 else 1.2))
            ratings.append(Rating(START + timedelta(7 * week + day), teacher, seen, week >= before))
        goals.append((baseline, ratings))
    return goals


def _on_scale(value: float) -> int:
    return min(max(round(value), 0), 10)


def weekly_verdicts(rng: Random, setting: Setting, plans: int) -> Iterator[list[list[Verdict]]]:
    """For each plan, its goals' verdicts at the end of each week of the plan."""
    first = START + timedelta(weeks=setting.weeks_before_plan)
    ends = [first + timedelta(weeks=week + 1) for week in range(setting.weeks)]
    for _ in range(plans):
        goals = simulated_plan(rng, setting)
        yield [
            [
                read_goal(baseline, START, (r for r in rated if r.day < end), len(goals)).verdict
                for baseline, rated in goals
            ]
            for end in ends
        ]


def false_alarms(rng: Random, setting: Setting, plans: int) -> list[float]:
    """In either direction: one goal, then any goal, each at week 8, in the first 12 weeks and in any week."""
    runs = [
        [[each in CHANGES for each in week] for week in run] for run in weekly_verdicts(rng, setting, plans)
    ]
    spans = (slice(7, 8), slice(12), slice(None))
    of_goal = [fmean(any(goal) for run in runs for goal in zip(*run[span], strict=True)) for span in spans]
    return of_goal + [fmean(any(map(any, run[span])) for run in runs) for span in spans]


def found(rng: Random, setting: Setting, plans: int) -> list[float]:
    """Said by each of LOOKS: of one goal, and then of a plan whose goals all changed."""
    right = Verdict.IMPROVING if setting.change > 0 else Verdict.WORSE
    runs = list(weekly_verdicts(rng, setting, plans))
    of_goal = [fmean(right in goal for run in runs for goal in zip(*run[:by], strict=True)) for by in LOOKS]
    return of_goal + [fmean(right in map(plan_verdict, run[:by]) for run in runs) for by in LOOKS]


def found_in_a_year(rng: Random, setting: Setting, plans: int) -> list[float]:
    """Of a plan whose goals all changed: said in any week since the change began, and in the last week."""
    right = Verdict.IMPROVING if setting.change > 0 else Verdict.WORSE
    runs = [list(map(plan_verdict, run)) for run in weekly_verdicts(rng, setting, plans)]
    return [fmean(right in run[since:] for run in runs) for since in (setting.weeks_unchanged, -1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plans", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=4)
    options = parser.parse_args()
    rng, usual = Random(options.seed), Setting()

    def show(name: str, shares: list[float]) -> None:
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)

    print("| No real change | goal: week 8 | in 12 weeks | in 36 | plan: week 8 | in 12 weeks | in 36 |")
    for name, setting in {
        "Three goals": usual,
        "Two goals": replace(usual, goals=2),
        "One goal": replace(usual, goals=1),
        "Daily ratings": replace(usual, daily=(True,)),
        "Several teachers": replace(usual, staffing=("several",)),
        "A new teacher, with a very different standard": replace(usual, staffing=("replaced",), standards=2),
        "Three weeks rated before the plan": replace(usual, weeks_before_plan=3),
        "Slow swings (carry-over 0.6 to 0.7)": replace(usual, carry_over=(0.6, 0.7)),
        "A poor baseline (error 2)": replace(usual, baseline_error=(2, 2)),
    }.items():
        show(name, false_alarms(rng, replace(setting, weeks=YEAR), options.plans))
    print(f"\n| Real change | one goal by week {LOOKS} | the plan by week {LOOKS} |")
    for goals, before, change in product((1, 3), (0, 3), (1, 2, 3, 4, -3)):
        setting = replace(usual, goals=goals, change=change, weeks_before_plan=before)
        show(
            f"{change:+}, {goals} goals, {before} weeks rated before", found(rng, setting, options.plans // 2)
        )
    print("\n| Real change, in a year | said in any week since | said in week 36 |")
    for unchanged, change in product((0, 18), (3, -3)):
        setting = replace(usual, weeks=YEAR, change=change, weeks_unchanged=unchanged)
        show(
            f"{change:+} from week {unchanged + 1}",
            found_in_a_year(Random(options.seed), setting, options.plans // 6),
        )


if __name__ == "__main__":
    main()
