"""Compares two simulated forecasters on 10^7 events, and prints the time of that call alone.

Each is the truth plus noise. The first's has a standard deviation of 0.05.
Usage: compare_in_memory.py forecheck|comparecast NOISE_OF_SECOND
"""

import json
import sys
import time
import warnings
from typing import Any

import numpy as np

ROWS = 10_000_000
EVIDENCE_NEEDED = 40


def by_forecheck(first: Any, second: Any, outcome: Any) -> tuple[float, float, bool]:
    import forecheck

    started = time.perf_counter()
    (pair,) = forecheck.compare(forecast={"first": first, "second": second}, outcome=outcome).pairs
    return time.perf_counter() - started, pair.advantage or 0, pair.better == "first"


def by_comparecast(first: Any, second: Any, outcome: Any) -> tuple[float, float, bool]:
    import comparecast
    import pandas as pd

    table = pd.DataFrame({"p": first, "q": second, "y": outcome})
    with warnings.catch_warnings(action="ignore"):  # NumPy objects to how it calls log().
        started = time.perf_counter()
        result = comparecast.compare_forecasts(table, "p", "q", compute_cs=False, compute_e=True)
        seconds = time.perf_counter() - started
    score = comparecast.get_scoring_rule("brier")
    advantage = np.mean(score(first, outcome) - score(second, outcome))
    return seconds, float(advantage), bool(result["e_pq"].iloc[-1] >= EVIDENCE_NEEDED)


def main() -> None:
    coins = np.random.default_rng(1)
    truth = coins.beta(2, 2, ROWS)
    outcome = (coins.random(ROWS) < truth).astype(np.int64)
    first, second = (
        (truth + coins.normal(0, noise, ROWS)).clip(0.001, 0.999)
        for noise in (0.05, float(sys.argv[2]))
    )
    compare = by_forecheck if sys.argv[1] == "forecheck" else by_comparecast
    print(json.dumps(compare(first, second, outcome)))


if __name__ == "__main__":
    main()
