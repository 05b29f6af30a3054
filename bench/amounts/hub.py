"""Scores a simulated hub's long CSV file beside Polars. Usage: hub.py BUILD SCRATCH"""

import json
import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from processes import in_turn, median, run

LEVELS = [0.01, 0.025, *(i / 20 for i in range(1, 20)), 0.975, 0.99]
WEEKS, PLACES, HORIZONS = 50, 53, 4
MODELS_FOR_TEN_MILLION = 41


def write_hub(folder: Path, models: int) -> int:
    # Here, so that the peer is not timed importing them.
    import numpy as np
    from scipy.special import ndtri

    coins = np.random.default_rng(0)
    dates = np.datetime64("2023-10-14") + 7 * np.arange(WEEKS + HORIZONS - 1)
    levels = coins.normal(4, 1, size=(len(dates), PLACES))
    week, place = (index.ravel() for index in np.indices(levels.shape))
    counts = np.round(np.exp(levels + 0.3 * coins.normal(size=levels.shape))).astype(int)
    pl.DataFrame({"date": dates[week], "location": place, "value": counts.ravel()}).write_csv(
        folder / "truth.csv"
    )
    shape = (models, WEEKS, PLACES, HORIZONS, len(LEVELS))
    model, week, place, horizon, level = (index.ravel() for index in np.indices(shape, np.int16))
    errors = np.repeat(0.1 * coins.normal(size=math.prod(shape[:-1])), len(LEVELS))
    values = np.exp(levels[week + horizon, place] + errors + 0.3 * ndtri(LEVELS)[level])
    pl.DataFrame(
        {
            "model_id": "team-" + pl.Series(model).cast(pl.String),
            "reference_date": dates[week],
            "horizon": horizon,
            "target_end_date": dates[week + horizon],
            "location": place,
            "output_type_id": np.array(LEVELS)[level],
            "value": values.round(2),
        }
    ).write_csv(folder / "forecasts.csv")
    return len(values)


def score_by_polars(folder: Path) -> None:
    """The WIS alone, in one streaming pass. It checks nothing, not even that no row is missing."""
    types = {
        "model_id": pl.Categorical,
        "target_end_date": pl.Date,
        "date": pl.Date,
        "location": pl.Int16,
    }
    forecasts = pl.scan_csv(
        folder / "forecasts.csv", schema_overrides={k: v for k, v in types.items() if k != "date"}
    )
    truth = pl.scan_csv(
        folder / "truth.csv", schema_overrides={k: types[k] for k in ("date", "location")}
    )
    excess = pl.col("value") - pl.col("value_right")
    loss = 2 * ((excess > 0).cast(pl.Float64) - pl.col("output_type_id")) * excess
    joined = forecasts.join(
        truth, left_on=["target_end_date", "location"], right_on=["date", "location"]
    )
    means = joined.group_by("model_id").agg(loss.mean().alias("wis")).collect(engine="streaming")
    print(json.dumps(dict(means.iter_rows())))


def main(build: str, scratch: str) -> None:
    for models in (4, MODELS_FOR_TEN_MILLION, 10 * MODELS_FOR_TEN_MILLION):
        with TemporaryDirectory(dir=scratch) as name:
            folder = Path(name)
            # In a child, since a process starts with its parent's peak memory.
            rows = int(run([sys.executable, __file__, "write", name, str(models)]).output)
            ours = [f"{build}/forecheck", "score", f"{folder}/forecasts.csv", "--json"]
            ours += [
                "--forecaster",
                "model_id",
                "--quantile-level",
                "output_type_id",
                "--forecast",
                "value",
            ]
            ours += ["--event", "target_end_date,location,horizon", "--outcome", "value"]
            ours += ["--truth", f"{folder}/truth.csv", "--truth-key", "target_end_date=date"]
            runs = in_turn(
                {"forecheck": ours, "Polars": [sys.executable, __file__, "polars", name]}, 5
            )
        own, peer = median(runs["forecheck"]), median(runs["Polars"])
        expected = json.loads(peer.output)
        for one in json.loads(own.output)["forecasters"]:
            if not math.isclose(one["scores"]["wis"], expected[one["name"]], rel_tol=1e-9):
                sys.exit(f"the WIS of {one['name']} differs")
        print(
            f"{rows:10,} rows: forecheck {own.seconds:.2f} s, {own.mebibytes:.0f} MiB; "
            f"Polars {peer.seconds:.2f} s, {peer.mebibytes:.0f} MiB; "
            f"{peer.seconds / own.seconds:.1f}x"
        )


if __name__ == "__main__":
    if sys.argv[1] == "write":
        print(write_hub(Path(sys.argv[2]), int(sys.argv[3])))
    elif sys.argv[1] == "polars":
        score_by_polars(Path(sys.argv[2]))
    else:
        main(*sys.argv[1:])
