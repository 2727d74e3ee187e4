"""HCAD().fit on 1,000,000 x 13 simulated yes/no rows beside scikit-learn, in processor time on one thread."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.tree import DecisionTreeClassifier
from threadpoolctl import threadpool_limits

from benchmarks.simulated_schools import two_traits
from clustering import HCAD

ROWS = 1_000_000


def best_time(run: Callable[[], Any], tries: int = 3) -> float:
    times = []
    for _ in range(tries):
        started = time.process_time()
        run()
        times.append(time.process_time() - started)
    return min(times)


def against_scikit_learn(title: str, yes: np.ndarray, outcomes: np.ndarray) -> None:
    # The peers get the form that suits them best, with no charge for converting to it.
    numbers = yes.astype(np.float32)
    k_means = best_time(lambda: KMeans(4, n_init=1, random_state=0).fit(numbers))
    tree = best_time(lambda: DecisionTreeClassifier(random_state=0).fit(numbers, outcomes), tries=1)
    print(
        f"\n{title}: KMeans {k_means:.3f} s, decision tree {tree:.3f} s. Target for booleans: 5x the faster."
    )
    shared_text = np.array(["no", "yes"], dtype=object)[yes.astype(int)]
    forms = {
        "bool": lambda: yes,
        "int8": lambda: yes.astype(np.int8),
        "int64": lambda: yes.astype(np.int64),
        "float64": lambda: yes.astype(float),
        "DataFrame of bool": lambda: pd.DataFrame(yes),
        "DataFrame of int64": lambda: pd.DataFrame(yes.astype(np.int64)),
        "float64 with a blank": lambda: np.vstack([yes[1:], np.full(13, np.nan)]),
        "text array": lambda: np.where(yes, "yes", "no"),
        "DataFrame of text, as read_csv gives": lambda: pd.DataFrame(shared_text),
    }
    for name, make in forms.items():
        seconds = best_time(partial(HCAD().fit, make()))
        print(f"  {name:40}{seconds:7.3f} s{min(k_means, tree) / seconds:6.1f}x")

    # Here any method must first read 13 million Python objects, so the peers are charged for that too.
    separate = pd.DataFrame(np.where(yes, "yes", "no"))
    peer = best_time(lambda: separate == "yes", tries=1) + min(k_means, tree)
    seconds = best_time(partial(HCAD().fit, separate), tries=2)
    print(f"  {'DataFrame, a new string in every cell':40}{seconds:7.3f} s{peer / seconds:6.1f}x", end=" ")
    print(f"with the peer's conversion, {min(k_means, tree) / seconds:.1f}x without")


def scaling(random: np.random.Generator) -> None:
    print("\nOther shapes, and then ten times the rows or columns.")
    shapes = {
        "yes/no, by rows": (lambda shape: random.random(shape) < 0.5, (10_000, 50), (100_000, 50), "auto"),
        "yes/no, by columns": (
            lambda shape: random.random(shape) < 0.5,
            (1_000, 200),
            (1_000, 2_000),
            "auto",
        ),
        "1,000 categories": (
            lambda shape: random.integers(1000, size=shape),
            (50_000, 6),
            (500_000, 6),
            "all",
        ),
        "numbers": (lambda shape: random.normal(size=shape), (20_000, 10), (200_000, 10), "auto"),
    }
    for name, (make, small, large, categorical) in shapes.items():
        first, second = (
            best_time(partial(HCAD(categorical=categorical).fit, make(s)), 2) for s in (small, large)
        )
        print(f"  {name:20}{small!s:>14}{first:7.3f} s{large!s:>14}{second:7.3f} s{second / first:6.1f}x")


@threadpool_limits.wrap(limits=1)
def main() -> None:
    random = np.random.default_rng(0)
    against_scikit_learn("A simulated school", *two_traits(random, ROWS))
    against_scikit_learn("Coin tosses", random.random((ROWS, 13)) < 0.5, random.random(ROWS) < 0.5)
    scaling(random)


if __name__ == "__main__":
    main()
