"""Scores a simulated backtest beside utilsforecast on Polars, and then at ever more series."""

import time
from functools import partial
from typing import Any

import numpy as np
import polars as pl
from arrays import race
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

import forecheck

MODELS = ["a", "b", "c", "d"]


def backtest(series: int, days: int, horizon: int) -> pl.DataFrame:
    coins = np.random.default_rng(0)
    day = np.tile(np.arange(days), series)
    start = np.datetime64("2020-01-01")
    y = coins.normal(10, 1, len(day))
    return pl.DataFrame(
        {
            "unique_id": np.repeat(np.arange(series), days),
            "ds": start + day,
            "cutoff": start + day // horizon * horizon - 1,
            "y": y,
        }
        | {model: coins.normal(10, 1, len(day)) for model in MODELS}
    )


def ours(table: pl.DataFrame) -> Any:
    return forecheck.score(table).forecasters[0].scores.mase


def peers(tests: pl.DataFrame, outcomes: pl.DataFrame) -> Any:
    scaled = [partial(loss, seasonality=7) for loss in (losses.mase, losses.rmsse)]
    metrics: list[Any] = [losses.mae, losses.rmse, losses.bias, *scaled]
    scores = evaluate(tests, metrics, train_df=outcomes)
    return scores.filter(pl.col("metric") == "mase")["a"].mean()


def main() -> None:
    table = backtest(10**4, 1000, 200)
    outcomes = table.select("unique_id", "ds", "y")
    race(
        "MAE, RMSE, bias, MASE and RMSSE: 10^7 rows, 10^4 series, 5 cutoffs, 4 models",
        {"forecheck": lambda: ours(table), "utilsforecast": lambda: peers(table, outcomes)},
    )
    for series in (10**3, 10**4, 10**5):
        table = backtest(series, 100, 12)
        started = time.perf_counter()
        ours(table)
        print(f"  {series:7,} series of 100 days{time.perf_counter() - started:7.3f} s")


if __name__ == "__main__":
    main()
