"""Writes tournament.csv, a simulated forecasting tournament, to standard output."""

import math
import random

QUESTIONS = 300
# How far each entrant's log odds stray, and the share of the questions that it answers.
ENTRANTS = {
    "insider": (0.4, 0.7),
    "careful": (0.4, 0.4),
    "steady": (0.6, 0.9),
    "busy": (1.0, 1.0),
    "casual": (0.8, 0.3),
    "choosy": (0.8, 1.0),
    "wild": (1.8, 0.6),
    "visitor": (0.8, 0.02),
}


def chance(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def main() -> None:
    coins = random.Random(0)
    print("# SIMULATED by make_tournament.py: these are not real entrants.")
    print("# All read the same news, and only insider knows more. choosy skips hard questions.")
    print("question,user,prob,outcome")
    for question in range(1, QUESTIONS + 1):
        news, secret = coins.gauss(0, 2.2), coins.gauss(0, 1.6)
        outcome = int(coins.random() < chance(news + secret))
        for user, (noise, share) in ENTRANTS.items():
            belief = news + secret if user == "insider" else 0.7 * news
            forecast = min(max(chance(belief + coins.gauss(0, noise)), 0.01), 0.99)
            if coins.random() < share and (user != "choosy" or abs(news) > 2.5):
                print(f"{question},{user},{forecast:.2f},{outcome}")


if __name__ == "__main__":
    main()
