"""Writes a simulated record of one forecaster, 1,000 rows a day.

Usage: make_record.py FILE ROWS
"""

import sys

import numpy as np
import polars as pl


def main() -> None:
    rows = int(sys.argv[2])
    coins = np.random.default_rng(1)
    prob = coins.beta(2, 2, rows).round(6)
    pl.DataFrame(
        {
            "date": np.datetime64("1990-01-01") + np.arange(rows) // 1000,
            "forecaster": "model_a",
            "prob": prob,
            "outcome": (coins.random(rows) < prob).astype(np.int8),
        }
    ).write_csv(sys.argv[1], float_precision=6)


if __name__ == "__main__":
    main()
