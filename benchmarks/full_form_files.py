"""Simulated full forms and a plain pandas script, for `python -m benchmarks.commands full`."""

from pathlib import Path

import numpy as np

from rules.full_form import FULL_KEYS

PANDAS_FULL = f"""
import sys, pandas as pd
forms, keys = pd.read_csv(sys.argv[1]), {list(FULL_KEYS)}
forms["inattention"] = (forms[keys[:9]] >= 2).sum(axis=1)
forms["hyperactivity"] = (forms[keys[9:]] >= 2).sum(axis=1)
forms["total"] = forms[keys].sum(axis=1)
forms.to_csv(sys.stdout, index=False)
"""


def write_full_forms(path: Path, size: int) -> None:
    ratings = np.random.default_rng(0).integers(0, 4, (size, len(FULL_KEYS)))
    rows = np.column_stack([np.arange(size), ratings])
    np.savetxt(path, rows, "%d", ",", header=",".join(["student", *FULL_KEYS]), comments="")
