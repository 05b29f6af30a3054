"""Writes loans.csv, five simulated years of a bank's loans, to standard output."""

import math
import random

GRADES = {"A": 0.004, "B": 0.015, "C": 0.04, "D": 0.1, "E": 0.25}
LOANS_A_YEAR = 1200
ODDS_BY_YEAR = {2021: 1.0, 2022: 0.85, 2023: 1.6, 2024: 1.0, 2025: 0.9}


def main() -> None:
    coins = random.Random(0)
    print("# SIMULATED by make_loans.py: these are not real loans.")
    print("# 2023 was a bad year, and the model does not know that brokers bring worse loans.")
    print("year,grade,pd,channel,ltv,defaulted")
    for year, year_odds in ODDS_BY_YEAR.items():
        for _ in range(LOANS_A_YEAR):
            (grade,) = coins.choices(list(GRADES), weights=[3, 4, 4, 3, 1])
            (channel,) = coins.choices(["branch", "web", "broker"], weights=[5, 3, 2])
            pd = GRADES[grade]
            odds = pd / (1 - pd) * year_odds * (2.2 if channel == "broker" else 0.75)
            ltv = math.floor(coins.triangular(30, 100, 80))
            print(f"{year},{grade},{pd},{channel},{ltv},{int(coins.random() < odds / (1 + odds))}")


if __name__ == "__main__":
    main()
