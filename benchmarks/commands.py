"""Start-up, and the commands and admins' jobs that have no benchmark of their own.

`python -m benchmarks.commands [STUDENTS]` times each once, as real processes, on a simulated installation.
`python -m benchmarks.commands score` sets `score` beside a pandas script; `rater` and `full` do so with
`--rater` and `--form full`.
"""

import os
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.district import PASSWORD, open_district
from benchmarks.full_form_files import PANDAS_FULL, write_full_forms
from benchmarks.rules_speed import (
    PANDAS_RATER,
    PANDAS_SCORE,
    PROGRAM,
    SIZES,
    command_seconds,
    write_checklists,
)
from tests.support.installation import Installation, Person

_SCORING: dict[str, tuple[list[str], str, Callable[[Path, int], None]]] = {
    "score": ([], PANDAS_SCORE, write_checklists),
    "rater": (["--rater=teacher"], PANDAS_RATER, partial(write_checklists, raters=True)),
    "full": (["--form=full"], PANDAS_FULL, write_full_forms),
}


@contextmanager
def timing(name: str) -> Iterator[None]:
    """Processor time is that of commands which have ended, so a running server shows none."""
    started, before = time.perf_counter(), processor_seconds()
    yield
    spent = processor_seconds() - before
    processor = f"{spent:8.2f} s processor" if spent else ""
    print(f"{name:<52}{time.perf_counter() - started:6.2f} s{processor}", flush=True)


def time_first_starts(folder: Path) -> None:
    for command in ("serve", "demo"):
        with Installation(folder / command) as site:
            for start in ("first", "later"):
                with timing(f"`{command}` answers, {start} start"):
                    web = site.serve(command)
                web.stop()


def time_installation(site: Installation) -> None:
    (site.folder / "roster.csv").write_text(site.run("export_roster").stdout, encoding="utf-8")
    for command in (
        ["help"],
        ["migrate"],
        ["export_roster"],
        ["import_roster", "roster.csv", "--apply"],
        ["reset_sign_in", "teacher1@district.example"],
        ["server_files", "checklist.example.org"],
        ["nightly_backup"],
    ):
        with timing(f"`{command[0]}`"):
            site.run(*command)
    site.run("retrain")
    with timing("`serve` answers"):
        web = site.serve()
    with timing("its first sign-in and home page"):
        admin = Person(web, "admin@district.example", PASSWORD)
    with timing("activating a new rule set"):
        assert admin.post("/model/versions/2/activate/", replacing=1).status_code == 302
    with timing("the page that confirms going back"):
        assert admin.get("/model/versions/1/activate/").ok
    with timing("comparing methods on its records (target 60 s)"):
        admin.post("/model/comparison/start/")
        web.until(lambda: "Every measure" in admin.get("/model/comparison/").text)


def processor_seconds() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def compare_score(kind: str, runs: int = 5) -> None:
    """The two take turns, so that a busy machine slows both."""
    flags, script, write = _SCORING[kind]
    programs = {"score": [PROGRAM, "score", *flags], "pandas": [sys.executable, "-c", script]}
    with tempfile.TemporaryDirectory() as folder:
        for size in SIZES:
            write(path := Path(folder, "checklists.csv"), size)
            times: dict[str, list[tuple[float, float]]] = {name: [] for name in programs}
            for name in [*programs] * runs:
                before = processor_seconds()
                times[name].append((command_seconds(*programs[name], path), processor_seconds() - before))
            for name, pairs in times.items():
                wall, processor = map(statistics.median, zip(*pairs, strict=True))
                print(f"{name:8}{size:>10,} simulated rows {wall:6.2f} s wall {processor:6.2f} s processor")


def main(students: int) -> None:
    open_district(students)
    print(f"{students:,} simulated students")
    settings = {name: os.environ[name] for name in ("HCAD_DATA_DIR", "HCAD_SECRET_KEY")}
    with tempfile.TemporaryDirectory() as folder:
        with Installation(Path(folder, "district"), **settings) as site:
            time_installation(site)
        time_first_starts(Path(folder))


if __name__ == "__main__":
    if sys.argv[1:] in ([kind] for kind in _SCORING):
        compare_score(sys.argv[1])
    else:
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
