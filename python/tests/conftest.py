"""Records are simulated, unless they are from REAL. scripts/test -R Python runs them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from forecheck import _host

ROOT = Path(__file__).resolve().parents[2]
RAIN = ROOT / "examples" / "rain.csv"
BINARY = [os.environ["FORECHECK_BINARY"]]
INSTALLED = [sys.executable, "-m", "forecheck"]


REAL = ROOT.parent / "shared" / "data" / "more"
needs_real_records = pytest.mark.skipif(not REAL.exists(), reason=f"no records in {REAL}")
# Correct code fails a statistical assertion on at most this share of seeds.
FAILURE_PROBABILITY = 1e-6


def reference(record):
    return json.loads((REAL / "reference.json").read_text())["records"][record]


def most_hits(rate, trials):
    """Exactly, from the binomial distribution."""
    return binom.isf(FAILURE_PROBABILITY, trials, rate)


def fewest_hits(rate, trials):
    return binom.ppf(FAILURE_PROBABILITY, trials, rate)


def run(program, *arguments, **options):
    words = [*program, *map(str, arguments)]
    return subprocess.run(words, capture_output=True, text=True, check=False, **options)


def json_of(*arguments, program=BINARY):
    done = run(program, *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def flags_in(said):
    """Those that Python's user would be told to pass. A whole command to paste may have some."""
    return re.findall(r"⟦|(?<![\w-])--[a-z][a-z-]*", re.sub(r"forecheck [a-z]+ .*", "", str(said)))


@pytest.fixture(autouse=True)
def no_job_names_a_flag(monkeypatch):
    """Holds of every text, warning and error of every job in these tests."""
    run_job = _host.Host.run

    def checked(host, *arguments):
        try:
            reports = run_job(host, *arguments)
        except _host.InputError as error:
            assert flags_in(error) == [], error
            raise
        assert flags_in(reports.text) == [], reports.text
        for diagnostic in json.loads(reports.json.whole())["diagnostics"]:
            assert flags_in(diagnostic["message"]) == [], diagnostic
        return reports

    monkeypatch.setattr(_host.Host, "run", checked)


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
