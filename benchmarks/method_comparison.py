"""The papers' comparison of methods on the public data, and the admin page's on 1,000,000 checklists."""

import time
from collections import Counter

from benchmarks.hcad_purity import PAPER
from benchmarks.samples import sample_file
from benchmarks.simulated_schools import simulate, two_traits
from clustering.methods.evaluation import MEASURES
from rules.comparison.files import read_study
from rules.comparison.tallies import compare_on_tally
from rules.starter import STARTER
from rules.training import DEFAULT_MIN_SPECIFICITY, Tally

FILES = ["silk2019", *(f"uci/{name}" for name in (*PAPER, "new_thyroid"))]


def print_comparison(name: str) -> None:
    study = read_study(sample_file(f"data/{name}.csv"))
    print(f"\n### {name}\n")
    if name == "silk2019":
        print(
            "Parents rated, in a case-control sample whose outcome counts 18 answers that include these 13.\n"
        )
    print("| method | seconds | clusters |", " | ".join(MEASURES).replace("_", " "), "|")
    print("|---" * (3 + len(MEASURES)) + "|")
    for result in study.results():
        figures = ("" if value is None else f"{value:z.3f}" for value in result.measures.values())
        print(f"| {result.method} | {result.seconds:.3f} | {result.clusters} |", " | ".join(figures), "|")


def time_a_million() -> None:
    patterns, outcomes = simulate(two_traits, 0, 1_000_000)
    rows = Counter(zip(patterns.tolist(), outcomes.tolist(), strict=True))
    tally = Tally.from_rows((p, STARTER.score(p).level, outcome, n) for (p, outcome), n in rows.items())
    started = time.perf_counter()
    methods = compare_on_tally(tally, DEFAULT_MIN_SPECIFICITY)["methods"]
    print(
        f"\n{len(methods)} methods on the tally of 1,000,000 simulated checklists, all with outcomes: "
        f"{time.perf_counter() - started:.1f} s (target: under 60 s)"
    )


if __name__ == "__main__":
    for file in FILES:
        print_comparison(file)
    time_a_million()
