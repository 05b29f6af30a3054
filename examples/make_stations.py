"""Writes stations.csv, a simulated year of rain at three stations, to standard output."""

import datetime
import math
import random
import statistics

DAYS = 365
FIRST_DAY = datetime.date(2025, 1, 1)
WETNESS = {"coast": 0.2, "hills": -0.4, "plain": -1.2}
chance_below = statistics.NormalDist().cdf


def main() -> None:
    coins = random.Random(0)
    print("# SIMULATED by make_stations.py: this is not real weather.")
    print("# Each forecast is the chance of more than 0.2 mm. climate knows the place and season.")
    print("# raw sees the weather coming but is too sure of itself. tuned is raw made honest.")
    print("date,station,climate,raw,tuned,mm")
    for day in range(DAYS):
        date = FIRST_DAY + datetime.timedelta(days=day)
        season = 0.8 * math.cos(2 * math.pi * day / DAYS)
        # The stations share most of what can be foreseen, and of what cannot.
        front, surprise = coins.gauss(0, 0.8), coins.gauss(0, 0.8)
        for station, wetness in WETNESS.items():
            foreseen = wetness + season + front + coins.gauss(0, 0.6)
            excess = foreseen + surprise + coins.gauss(0, 0.6)
            climate = chance_below((wetness + season) / math.sqrt(2))
            tuned = min(max(chance_below(foreseen), 0.03), 0.97)
            raw = tuned**2 / (tuned**2 + (1 - tuned) ** 2)  # The odds, squared.
            chances = f"{climate:.2f},{raw:.3f},{tuned:.2f}"
            print(f"{date},{station},{chances},{0.3 + 4 * excess if excess > 0 else 0:.1f}")


if __name__ == "__main__":
    main()
