"""Writes a simulated record: 1,000 rows a day of one forecaster, or a row a day for each site.

Usage: make_record.py FILE ROWS [SITES]
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl

PIECE = 10_000_000


def main() -> None:
    rows, sites = int(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else 0
    coins = np.random.default_rng(1)
    with Path(sys.argv[1]).open("wb") as file:
        for first in range(0, rows, PIECE):
            row = np.arange(first, min(rows, first + PIECE))
            prob = coins.beta(2, 2, len(row)).round(6)
            pl.DataFrame(
                {
                    "date": np.datetime64("1990-01-01") + row // (sites or 1000),
                    **({"site": row % sites} if sites else {"forecaster": "model_a"}),
                    "prob": prob,
                    "outcome": (coins.random(len(row)) < prob).astype(np.int8),
                }
            ).write_csv(file, float_precision=6, include_header=first == 0)


if __name__ == "__main__":
    main()
