"""Writes rain.csv, a simulated record, to standard output."""

import datetime
import math
import random

DAYS = 92
FIRST_DAY = datetime.date(2025, 7, 1)


def main() -> None:
    coins = random.Random(0)
    print("# SIMULATED by make_rain.py: this is not real weather.")
    print("# expert sees each day's true chance of rain.")
    print("# almanac knows nothing: it says how often it has rained so far.")
    print("date,forecaster,prob,outcome")
    wet_days = 0
    for day in range(DAYS):
        # The sky is drawn afresh each day, so past outcomes say nothing of it.
        chance = round(1 / (1 + math.exp(3.5 - 6 * coins.random())), 2)
        rained = int(coins.random() < chance)
        date = FIRST_DAY + datetime.timedelta(days=day)
        print(f"{date},expert,{chance:.2f},{rained}")
        print(f"{date},almanac,{(wet_days + 0.5) / (day + 1):.2f},{rained}")
        wet_days += rained


if __name__ == "__main__":
    main()
