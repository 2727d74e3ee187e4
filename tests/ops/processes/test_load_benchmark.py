import subprocess
import sys

from tests.support.installation import ROOT, plain_environment

BRIEFLY = """
from benchmarks import load
load.STUDENTS, load.SECONDS, load.TEACHERS = 1200, 2, {"embedded": 4}
load.main("embedded")
"""


def test_the_load_benchmark_runs_with_no_district_cached(tmp_path):
    environment = plain_environment() | {"TMPDIR": str(tmp_path)}
    ran = subprocess.run(
        [sys.executable, "-c", BRIEFLY], env=environment, cwd=ROOT, capture_output=True, text=True
    )
    assert "errors 0 (target 0), acknowledged rows missing 0" in ran.stdout, ran.stdout + ran.stderr
