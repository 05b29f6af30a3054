"""Times jobs that have no peer beside their own simpler forms. Usage: season.py BUILD SCRATCH"""

import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
from scipy.special import ndtri

from processes import in_turn, median

LEVELS = np.array([0.01, 0.025, *(np.arange(1, 20) / 20), 0.975, 0.99])
MODELS, WEEKS, PLACES, HORIZONS = 40, 30, 53, 4
TARGET = "wk inc flu hosp"


def write_season(folder: Path) -> None:
    """A hub's folder, and the same rows in one file."""
    coins = np.random.default_rng(0)
    dates = np.datetime64("2023-10-14") + 7 * np.arange(WEEKS + HORIZONS)
    places = np.array([f"{place:02}" for place in range(PLACES)])
    logs = coins.normal(5, 1, PLACES) + coins.normal(0, 0.2, (len(dates), PLACES)).cumsum(0)
    week, place = (index.ravel() for index in np.indices(logs.shape))
    seen = {"target": TARGET, "target_end_date": dates[week], "location": places[place]}
    (folder / "hub" / "target-data").mkdir(parents=True)
    pl.DataFrame(seen | {"observation": np.exp(logs).round().ravel()}).write_csv(
        folder / "hub" / "target-data" / "time-series.csv"
    )
    place, horizon, level = (index.ravel() for index in np.indices((PLACES, HORIZONS, len(LEVELS))))
    tables = []
    for model in range(MODELS):
        own = folder / "hub" / "model-output" / f"team-{model}"
        own.mkdir(parents=True)
        spread = 0.2 + 0.005 * model
        for first in range(WEEKS):
            errors = np.repeat(coins.normal(0, spread, PLACES * HORIZONS), len(LEVELS))
            said = logs[first + horizon, place] + errors + spread * ndtri(LEVELS)[level]
            task = {"reference_date": dates[first + 0 * horizon], "target": TARGET}
            task |= {"horizon": horizon, "target_end_date": dates[first + horizon]}
            task |= {"location": places[place], "output_type": "quantile"}
            table = pl.DataFrame(
                task | {"output_type_id": LEVELS[level], "value": np.exp(said).round(2)}
            )
            table.write_csv(own / f"{dates[first]}-team-{model}.csv")
            tables.append(table.with_columns(model_id=pl.lit(f"team-{model}")))
    pl.concat(tables).write_csv(folder / "season.csv")


def write_others(folder: Path) -> None:
    coins = np.random.default_rng(1)
    model, event = (index.ravel() for index in np.indices((300, 100)))
    outcomes = coins.normal(size=100)[event]
    mean, sd = outcomes + coins.normal(size=len(event)), coins.uniform(0.5, 2, len(event))
    quantiles = {f"q{j}": mean + sd * z for j, z in enumerate(ndtri(LEVELS))}
    laws = {"model": model, "event": event, "y": outcomes, "mean": mean, "sd": sd}
    pl.DataFrame(laws | quantiles).write_csv(folder / "laws.csv")
    for power in (2, 9):
        mean = 10.0**power * coins.uniform(0.5, 1, 2000)
        sizes = {"size": 10 ** coins.uniform(0, 9, len(mean))}
        pl.DataFrame({"y": coins.poisson(mean), "mean": mean} | sizes).write_csv(
            folder / f"counts{power}.csv"
        )


def race(jobs: Mapping[str, list[str]]) -> None:
    """Each against the first."""
    runs = {name: median(own) for name, own in in_turn(jobs, 3).items()}
    first = next(iter(runs.values()))
    for name, run in runs.items():
        ratio = run.cpu_seconds / first.cpu_seconds
        print(f"{name:44}{run.seconds:8.2f}{run.cpu_seconds:7.2f}{ratio:7.1f}")
    print()


def main(program: str, folder: Path) -> None:
    write_season(folder)
    write_others(folder)
    print(f"{'':44} seconds    CPU  CPU over the first's")
    hub = ["--hub", f"{folder}/hub", "--target", TARGET]
    flat = [program, "score", f"{folder}/season.csv", "--forecaster", "model_id"]
    flat += ["--quantile-level", "output_type_id", "--forecast", "value", "--outcome"]
    flat += ["observation", "--event", "target_end_date,location,horizon"]
    flat += ["--truth", f"{folder}/hub/target-data/time-series.csv"]
    race({"score, a season in one file": flat, "score, its hub": [program, "score", *hub]})
    race({f"{job}, the hub": [program, job, *hub] for job in ("score", "compare", "audit")})
    compare = [program, "compare", f"{folder}/laws.csv", "--forecaster", "model", "--event"]
    compare += ["event", "--outcome", "y", "--unordered"]
    columns = ",".join(f"{level:g}=q{j}" for j, level in enumerate(LEVELS))
    race(
        {
            "compare, 300 sets of 23 quantiles": [*compare, "--quantiles", columns],
            "compare, 300 normals": [*compare, "--distribution", "normal(mean=mean, sd=sd)"],
        }
    )
    for law in ("poisson(mean=mean)", "negbin(mean=mean, size=size)"):
        score = [program, "score", "--outcome", "y", "--distribution", law]
        race({f"{law} at 10^{p}": [*score, f"{folder}/counts{p}.csv"] for p in (2, 9)})


if __name__ == "__main__":
    with TemporaryDirectory(dir=sys.argv[2]) as scratch:
        main(f"{sys.argv[1]}/forecheck", Path(scratch))
