"""Training with its evaluation, and the commands that read a file, on simulated children."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.simulated_schools import simulate, tally_of, teacher_items, two_traits, weighted_items
from rules.items import KEYS
from rules.learning.patterns import ANSWERS
from rules.training import train

SIZES = (600, 1_000_000)
PROGRAM = Path(sys.executable).with_name("hcad-screen")
# What someone would write in place of `score`. It counts ticks, and checks no cell.
PANDAS_SCORE = """
import sys, pandas
rows = pandas.read_csv(sys.argv[1], dtype=str)
ticks = (rows == "yes").sum(axis=1)
flagged = ticks >= 6
rows["level"] = flagged.map({True: "review", False: "no_concern"})
rows["rule"] = flagged.map({True: "If the answer is yes to at least 6 of the 13 items, then review."})
rows.to_csv(sys.stdout, index=False)
"""
# The same allowance as `score --rater` makes.
PANDAS_RATER = PANDAS_SCORE.replace(
    "rows.to_csv",
    """
import numpy
odds = numpy.log((ticks + 0.5) / (13.5 - ticks))
own = odds.groupby(rows["teacher"].str.strip().str.casefold())
sizes, means, others = own.size(), own.transform("mean"), own.transform("size") - 1
within = ((odds - means) ** 2).sum() / (len(odds) - len(sizes))
between = ((means - odds.mean()) ** 2).sum() / (len(sizes) - 1)
variance = max(0, (between - within) / sizes.mean())
share = variance / (variance + within)
habit = ((own.transform("sum") - odds) / others - odds.mean()).fillna(0)
adjusted = odds - habit * others * share / (1 + (others - 1) * share)
rows["adjusted_percentile"] = 100 * (adjusted.round(9).rank() - 0.5) / len(rows)
rows.to_csv""",
)


def write_checklists(path: Path, size: int, raters: bool = False) -> None:
    patterns, outcomes = simulate(two_traits, 0, size)
    if raters:
        # Sorted by ticks and noise, so that the classes of 30 differ.
        order = np.argsort(ANSWERS.sum(axis=1)[patterns] + np.random.default_rng(0).normal(0, 6, size))
        patterns, outcomes = patterns[order], outcomes[order]
    answers = [",".join(row) for row in np.where(ANSWERS, "yes", "no")]
    with path.open("w") as file:
        print("student_id", *KEYS, "outcome", *["teacher"] * raters, sep=",", file=file)
        for number, (pattern, outcome) in enumerate(zip(patterns.tolist(), outcomes.tolist(), strict=True)):
            teacher = f",Teacher {number // 30}" * raters
            file.write(f"{number:07},{answers[pattern]},{outcome:d}{teacher}\n")


def command_seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    print("Training with evaluation (target: about 1 s for any tally)")
    for school in (two_traits, weighted_items, teacher_items):
        for size in SIZES:
            tally = tally_of(*simulate(school, 0, size))
            start = time.perf_counter()
            train(tally)
            print(f"  {school.__name__:16}{size:>10,} children {time.perf_counter() - start:6.2f} s")
    print("Commands, start-up included")
    with tempfile.TemporaryDirectory() as folder:
        checklists, rules = Path(folder, "checklists.csv"), Path(folder, "rules.json")
        for size in SIZES:
            write_checklists(checklists, size)
            for name, option in (("fit_rules", "--out"), ("score", "--rules")):
                seconds = command_seconds(PROGRAM, name, checklists, option, rules)
                print(f"  {name:16}{size:>10,} rows     {seconds:6.2f} s")
            seconds = command_seconds(PROGRAM, "compare_methods", checklists)
            print(f"  {'compare_methods':16}{size:>10,} rows     {seconds:6.2f} s")


if __name__ == "__main__":
    main()
