"""Writes a small, simulated forecast hub in the hubverse's layout. Usage: make_hub.py FOLDER"""

import datetime
import math
import random
import statistics
import sys
from pathlib import Path

TARGET = "wk inc flu hosp"
WEEKS = [datetime.date(2024, 10, 5) + datetime.timedelta(weeks=week) for week in range(32)]
SIZES = {"01": 300, "02": 40, "06": 2000}
LEVELS = [0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975]
# How far each model's logarithm strays, and how far it claims to. The baseline repeats last week.
MODELS = {"lab-seir": (0.15, 0.15), "uni-trend": (0.17, 0.17), "firm-bold": (0.4, 0.1)}
HEADER = "reference_date,target,horizon,target_end_date,location,output_type,output_type_id,value"


def write(path: Path, lines: list[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(["# SIMULATED by make_hub.py.", *lines, ""]))


def main() -> None:
    hub = Path(sys.argv[1])
    coins = random.Random(0)
    logs = {
        (week, place): math.log(size) - ((week - 15) / 9) ** 2 + coins.gauss(0, 0.2)
        for week in range(len(WEEKS))
        for place, size in SIZES.items()
    }
    seen = [f"{TARGET},{WEEKS[w]},{place},{math.exp(log):.0f}" for (w, place), log in logs.items()]
    write(
        hub / "target-data" / "time-series.csv",
        ["target,target_end_date,location,observation", *seen],
    )
    for model, (miss, spread) in (MODELS | {"hub-baseline": (0, 0.4)}).items():
        for week in range(1, len(WEEKS) - 1):
            lines = [HEADER]
            for horizon, place in ((horizon, place) for horizon in (0, 1) for place in SIZES):
                centre = coins.gauss(logs[week + horizon if miss else week - 1, place], miss)
                task = f"{WEEKS[week]},{TARGET},{horizon},{WEEKS[week + horizon]},{place},quantile"
                quantile = statistics.NormalDist(centre, spread).inv_cdf
                lines += [f"{task},{level},{math.exp(quantile(level)):.1f}" for level in LEVELS]
            write(hub / "model-output" / model / f"{WEEKS[week]}-{model}.csv", lines)


if __name__ == "__main__":
    main()
