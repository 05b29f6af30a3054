"""Scores ensembles and quantiles in NumPy arrays beside the peers, and then audits ever more."""

import math
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import scores.continuous
import scores.probability
import scoringrules
import xarray as xr
from scipy.special import ndtri

import forecheck

ROWS = 10**6
LEVELS = np.array([0.01, 0.025, *(np.arange(1, 20) / 20), 0.975, 0.99])
ROUNDS = 15


def bare_pass(matrix: Any) -> None:
    """Reads each number once, on two threads."""
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(np.max, np.array_split(matrix, 2)))


def race(title: str, runners: Mapping[str, Callable[[], Any]], matrix: Any = None) -> None:
    """The first is ours. A first round, in which Numba compiles, checks the answers."""
    answers = {name: float(run()) for name, run in runners.items()}
    if not all(math.isclose(one, answers["forecheck"], rel_tol=1e-9) for one in answers.values()):
        sys.exit(f"{title}: the answers differ: {answers}")
    if matrix is not None:
        runners = {**runners, "a bare pass": lambda: bare_pass(matrix)}
    seconds: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(ROUNDS):
        for name, run in runners.items():
            if sum(seconds[name]) > 3:
                continue
            started = time.perf_counter()
            run()
            seconds[name].append(time.perf_counter() - started)
    print(title)
    ours = statistics.median(seconds["forecheck"])
    for name, times in seconds.items():
        print(
            f"  {name:34}{statistics.median(times):7.3f} s{statistics.median(times) / ours:7.1f}x"
        )


def peak_mebibytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def simulated(rows: int) -> tuple[Any, Any]:
    """The centre of each forecast, and an outcome that is a standard normal away."""
    coins = np.random.default_rng(0)
    centres = coins.normal(size=rows)
    return centres, centres + coins.normal(size=rows)


def race_ensembles() -> None:
    centres, y = simulated(ROWS)
    members = np.random.default_rng(1).normal(size=(ROWS, 50))
    members += centres[:, None]

    def ours() -> Any:
        return forecheck.score(members=members, outcome=y).forecasters[0].scores.crps

    before = peak_mebibytes()
    ours()
    print(f"Scoring {members.nbytes / 2**20:.0f} MiB adds {peak_mebibytes() - before:.0f} MiB.")
    labelled = xr.DataArray(members, dims=["row", "member"]), xr.DataArray(y, dims="row")
    race(
        "CRPS of 10^6 ensembles of 50",
        {
            "forecheck": ours,
            "scoringrules, Numba": lambda: scoringrules.crps_ensemble(
                y, members, backend="numba"
            ).mean(),
            "scoringrules, NumPy": lambda: scoringrules.crps_ensemble(
                y, members, backend="numpy"
            ).mean(),
            "scores": lambda: scores.probability.crps_for_ensemble(*labelled, "member"),
        },
        members,
    )


def race_quantiles() -> None:
    centres, y = simulated(ROWS)
    quantiles = centres[:, None] + ndtri(LEVELS)
    ends = quantiles[:, 11], quantiles[:, :11], quantiles[:, :11:-1], 2 * LEVELS[:11]

    def by_scores() -> Any:
        outcomes = xr.DataArray(y, dims="row")
        return 2 * np.mean(
            [
                scores.continuous.quantile_score(xr.DataArray(column, dims="row"), outcomes, level)
                for level, column in zip(LEVELS, quantiles.T, strict=True)
            ]
        )

    race(
        "WIS of 10^6 forecasts of 23 quantiles",
        {
            "forecheck": lambda: (
                forecheck.score(forecast=quantiles, levels=LEVELS, outcome=y)
                .forecasters[0]
                .scores.wis
            ),
            "scoringrules, Numba, intervals": lambda: scoringrules.weighted_interval_score(
                y, *ends, backend="numba"
            ).mean(),
            "scoringrules, Numba, quantiles": lambda: scoringrules.crps_quantile(
                y, quantiles, LEVELS, backend="numba"
            ).mean(),
            "scores": by_scores,
        },
        quantiles,
    )


def scale() -> None:
    print("Growth, with 23 quantiles")
    for rows in (10**4, 10**5, 10**6):
        centres, y = simulated(rows)
        quantiles = centres[:, None] + ndtri(LEVELS)
        times = []
        for job in (forecheck.score, forecheck.audit):
            started = time.perf_counter()
            job(forecast=quantiles, levels=LEVELS, outcome=y, file_order=True)
            times.append(time.perf_counter() - started)
        print(
            f"  {rows:9,} rows: score {times[0]:.3f} s, audit {times[1]:.2f} s, "
            f"{peak_mebibytes():.0f} MiB in all"
        )


if __name__ == "__main__":
    # Each in a process of its own, so that peak memory is its own.
    parts = {"ensembles": race_ensembles, "quantiles": race_quantiles, "growth": scale}
    if len(sys.argv) > 1:
        parts[sys.argv[1]]()
    else:
        for part in parts:
            subprocess.run([sys.executable, __file__, part], check=True)
