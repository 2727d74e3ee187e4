"""Times requests through all the middleware, and prints a line for each."""

import gc
import re
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

TARGET_MS = 100
# A request that takes under half the target is tried only a few times, and one of over a second just once.
FEW, MANY, SLOW_MS = 5, 20, 1000


@dataclass
class Timings:
    only: str = ""
    # A request counts only if the yardstick took under this many ms, both just before and just after it.
    calm: float = inf
    yardsticks: list[float] = field(default_factory=list)
    # Of each request that is held to the target, by its name and who made it.
    processor_p95: dict[str, float] = field(default_factory=dict)
    clock_p95: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        print(f"{'ms':<68}processor: median, p95  clock: p95  queries")

    def wanted(self, name: str) -> bool:
        return bool(re.search(self.only, name))

    def add(self, name: str, who: str, request: Callable, is_bulk: bool = False) -> None:
        """The first request in a process also compiles templates, so the caller has made one already."""
        from django.db import connection

        gc.freeze()  # As the server does once it has started.
        walls, processors, queries = [], [], []
        while not walls or (
            max(walls) < SLOW_MS and len(walls) < (MANY if max(processors) > TARGET_MS / 2 else FEW)
        ):
            queries.clear()
            while not self._is_calm():
                time.sleep(0.05)
            with connection.execute_wrapper(lambda run, *query: (queries.append(1), run(*query))[1]):
                processor, wall = _processor_seconds(), time.perf_counter()
                response = request()
                response.getvalue()
                wall, processor = time.perf_counter() - wall, _processor_seconds() - processor
            if self._is_calm():
                walls.append(wall * 1000)
                processors.append(processor * 1000)
            # A filter that names a record which is out of reach is a 404.
            assert response.status_code < 400 or (response.status_code == 404 and "=" in name), (
                name,
                who,
                response.status_code,
                response.getvalue()[:300],
            )
        note = "download" if "attachment" in response.get("Content-Disposition", "") else "bulk" * is_bulk
        if not note:
            self.processor_p95[f"{name} ({who})"] = _p95(processors)
            self.clock_p95[f"{name} ({who})"] = _p95(walls)
        figures = f"{statistics.median(processors):17.1f}{_p95(processors):6.0f}{_p95(walls):12.0f}"
        print(f"{name:<56}{who:<12}{figures}{len(queries):9}  {note}", flush=True)

    def _is_calm(self) -> bool:
        """A shared machine's speed changes from one second to the next, and a fixed loop shows it."""
        start = time.perf_counter()
        sum(len(str(each)) for each in range(20_000))
        self.yardsticks.append((time.perf_counter() - start) * 1000)
        return self.yardsticks[-1] < self.calm

    def summary(self) -> str:
        kinds = {"Processor": self.processor_p95, "Clock": self.clock_p95}
        lines = [f"{kind}: {_summary(p95)}" for kind, p95 in kinds.items() if p95]
        if loops := self.yardsticks:
            fastest, usual, slow = min(loops), statistics.median(loops), _p95(loops)
            lines.append(f"Yardstick: {fastest:.2f} ms at best, median {usual:.2f}, p95 {slow:.2f}")
        return "\n".join(lines)


def _p95(times: list[float]) -> float:
    return sorted(times)[round(len(times) * 0.95) - 1]


def _summary(p95: dict[str, float]) -> str:
    slowest = "; ".join(f"{name} {p95[name]:.0f}" for name in sorted(p95, key=p95.__getitem__)[:-11:-1])
    over = sum(each >= TARGET_MS for each in p95.values())
    return (
        f"{len(p95)} timed. Median p95 {statistics.median(p95.values()):.0f} ms, "
        f"and {over} over {TARGET_MS} ms. Slowest: {slowest}"
    )


@contextmanager
def undone() -> Iterator[None]:
    """So that a change can be timed again. Its commit is left out."""
    from django.db import transaction

    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _processor_seconds() -> float:
    """With that of a PostgreSQL server, which must be on this Linux machine."""
    from django.db import connection

    if connection.vendor != "postgresql":
        return time.process_time()
    server = Path(f"/proc/{connection.connection.info.backend_pid}/schedstat")
    return time.process_time() + int(server.read_text().split()[0]) / 1e9
