"""Runs forecheck and its peer in turn, as whole processes, and prints their ratios.

Usage: race.py FORECHECK FILE
"""

import json
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROUNDS = 7


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    scores: dict[str, float]


def run(command: list[str]) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - started
    if status != 0:
        sys.exit(f"{command} failed")
    return Run(seconds, usage.ru_maxrss / 1024, json.loads(output)["forecasters"][0]["scores"])


def main() -> None:
    forecheck, record = sys.argv[1:]
    commands = {
        "peer": [sys.executable, str(Path(__file__).with_name("peer.py")), record],
        "score": [forecheck, "score", record, "--json"],
        "audit": [forecheck, "audit", record, "--json"],
        "audit --file-order": [forecheck, "audit", record, "--json", "--file-order"],
        "audit --unordered": [forecheck, "audit", record, "--json", "--unordered"],
    }
    rounds = [{name: run(command) for name, command in commands.items()} for _ in range(ROUNDS)]

    def median(name: str, figure: str) -> float:
        return float(statistics.median(getattr(each[name], figure) for each in rounds))

    print(f"{'median of ' + str(ROUNDS):20}{'seconds':>9}{'MiB':>6}   speed and memory, peer = 1")
    for name in commands:
        for score, value in rounds[0]["peer"].scores.items():
            if not math.isclose(rounds[0][name].scores[score], value, abs_tol=1e-9):
                sys.exit(f"{name} and the peer disagree on {score}")
        seconds, mebibytes = median(name, "seconds"), median(name, "mebibytes")
        speed, memory = median("peer", "seconds") / seconds, mebibytes / median("peer", "mebibytes")
        print(f"{name:20}{seconds:9.2f}{mebibytes:6.0f}{speed:8.2f}{memory:11.2f}")


if __name__ == "__main__":
    main()
