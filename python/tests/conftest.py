"""Every record in these tests is simulated. scripts/test -R Python runs them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
RAIN = ROOT / "examples" / "rain.csv"
BINARY = [os.environ["FORECHECK_BINARY"]]
INSTALLED = [sys.executable, "-m", "forecheck"]


def run(program, *arguments, **options):
    words = [*program, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=False, **options)


def json_of(*arguments, program=BINARY):
    done = run(program, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def frame():
    rng = np.random.default_rng(7)
    rows = 600
    truth = rng.beta(2, 2, rows)
    return pd.DataFrame(
        {
            "date": pd.date_range("2020-01-01", periods=rows),
            "region": rng.choice(["north", "south", "süd, ost"], rows),
            "good": truth,
            "noisy": rng.uniform(size=rows).round(1).clip(0.1, 0.9),
            "outcome": (rng.uniform(size=rows) < truth).astype(int),
        }
    ).sample(frac=1, random_state=1, ignore_index=True)
