"""Writes demand.csv, a simulated record of an amount, to standard output."""

import datetime
import random
import statistics

DAYS = 150
FIRST_DAY = datetime.date(2025, 1, 1)
MEMBERS = 8
Z_95 = statistics.NormalDist().inv_cdf(0.95)


def main() -> None:
    coins = random.Random(0)
    print("# SIMULATED by make_demand.py: this is not real demand.")
    print("# The runs see each day's weather, but are too sure of themselves.")
    print(
        "# low, middle and high are the 5%, 50% and 95% quantiles of one who knows only the past."
    )
    print("date,demand,low,middle,high," + ",".join(f"run{i + 1}" for i in range(MEMBERS)))
    demand = 100.0
    for day in range(DAYS):
        usual = 100 + 0.7 * (demand - 100)
        weather = coins.gauss(0, 8)
        runs = [usual + weather + coins.gauss(0, 3) for _ in range(MEMBERS)]
        quantiles = [usual + z * 10 for z in (-Z_95, 0, Z_95)]
        demand = usual + weather + coins.gauss(0, 6)
        numbers = ",".join(f"{number:.1f}" for number in (demand, *quantiles, *runs))
        print(f"{FIRST_DAY + datetime.timedelta(days=day)},{numbers}")


if __name__ == "__main__":
    main()
