"""A whole retrain with its evaluation, for one simulated school and for a district."""

import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.district import open_district

# Students, each with ten checklists or more, and the most seconds that a retrain may take.
TARGETS = {600: 2, 100_000: 5}
MOST_MEGABYTES = 500
# A small parent for the command, whose peak memory would otherwise start from this process's.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def measure(students: int) -> None:
    open_district(students)
    from screening.models.checklists import Checklist
    from screening.training.runs import retrain_here
    from screening.training.tally import tally_rows

    print(f"{students:,} simulated students, {Checklist.objects.count():,} checklists")
    wall, cpu = timed(retrain_here)
    print(f"  a worker's first retrain  {wall:6.2f} s ({cpu:.2f} s CPU; target {TARGETS[students]} s)")
    print(f"  the tally alone           {timed(tally_rows)[0]:6.2f} s")
    command = [sys.executable, "-c", _PEAK, Path(sys.executable).with_name("hcad-screen"), "retrain"]
    start = time.perf_counter()
    megabytes = int(subprocess.check_output(command)) / 1024
    print(f"  `retrain`, with start-up  {time.perf_counter() - start:6.2f} s")
    print(f"  its peak memory           {megabytes:6.0f} MB (target {MOST_MEGABYTES} MB)")


def main() -> None:
    if len(sys.argv) > 1:
        measure(int(sys.argv[1]))
        return
    # Each size needs a database, and so a process, of its own.
    for students in [max(TARGETS)] if os.environ.get("DATABASE_URL") else TARGETS:
        subprocess.run([sys.executable, "-m", "benchmarks.retrain", str(students)], check=True)


if __name__ == "__main__":
    main()
