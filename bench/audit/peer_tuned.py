"""Brier, log, AUC and CORP of a one-forecaster record, tuned by hand in Polars, NumPy and SciPy.

Usage: peer_tuned.py FILE
"""

import json
import sys

import numpy as np
import polars as pl
from scipy.optimize import isotonic_regression

UNITS = 1e12


def main() -> None:
    table = pl.read_csv(
        sys.argv[1], columns=["prob", "outcome"], schema_overrides={"outcome": pl.Int8}
    )
    given = pl.when(pl.col("outcome") == 1).then("prob").otherwise(1 - pl.col("prob"))
    brier, log = table.select(brier=((1 - given) ** 2).mean(), log=-given.log().mean()).row(0)

    # One sort of keys that pack the forecast with the outcome serves both AUC and CORP.
    packed = (pl.col("prob") * UNITS).round().cast(pl.Int64) * 2 + pl.col("outcome")
    keys = table.select(packed).to_series().to_numpy(writable=True)
    del table
    keys.sort()
    starts = np.flatnonzero(np.r_[True, (keys[1:] ^ keys[:-1]) > 1])
    rows = np.diff(starts, append=len(keys))
    events = np.add.reduceat(keys & 1, starts)
    misses = rows - events
    auc = events @ (np.cumsum(misses) - misses / 2) / (events.sum() * misses.sum())
    fit = isotonic_regression(events / rows, weights=rows).x
    fitted = events @ (1 - fit) / len(keys)
    unc = events.sum() * misses.sum() / len(keys) ** 2
    scores = {"brier": brier, "log": log, "auc": auc, "mcb": brier - fitted, "dsc": unc - fitted}
    print(json.dumps({"forecasters": [{"scores": scores}]}))


if __name__ == "__main__":
    main()
