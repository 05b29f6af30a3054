"""Runs forecheck and its peers in turn, checks that they agree, and prints their ratios.

Usage: race.py BUILD_FOLDER SCRATCH_FOLDER
"""

import json
import math
import statistics
import sys
from pathlib import Path

from processes import Run, in_turn, median, script, simulated_record

ROUNDS = 5
EXAMPLE = Path(__file__).parents[2] / "examples" / "rain.csv"


def require_same_scores(ours: Run, peer: Run, job: str) -> None:
    our_scores, peer_scores = (
        json.loads(each.output)["forecasters"][0]["scores"] for each in (ours, peer)
    )
    for score, value in peer_scores.items():
        if not math.isclose(our_scores[score], value, abs_tol=1e-9):
            sys.exit(f"{job} and its peer disagree on {score}")


def race_on_file(build: str, record: str) -> None:
    forecheck = f"{build}/forecheck"
    peers = {
        "tuned by hand": script("peer_tuned.py", record),
        "libraries": script("peer_libraries.py", record),
        "wc -l": ["wc", "-l", record],
    }
    jobs = {
        "score": ("tuned by hand", [forecheck, "score", record, "--json"]),
        "audit": ("libraries", [forecheck, "audit", record, "--json"]),
        "audit --file-order": ("libraries", [forecheck, "audit", record, "--json", "--file-order"]),
        "audit --unordered": ("libraries", [forecheck, "audit", record, "--json", "--unordered"]),
        "reading alone": ("wc -l", [f"{build}/bench/audit/audit_read", record]),
    }
    commands = peers | {job: command for job, (_, command) in jobs.items()}
    medians = {name: median(runs) for name, runs in in_turn(commands, ROUNDS).items()}
    print(f"{'10^7 rows':20}seconds   MiB   {'peer':14}seconds   MiB   speed  memory (peer = 1)")
    for job, (name, _) in jobs.items():
        ours, peer = medians[job], medians[name]
        if ours.output:
            require_same_scores(ours, peer, job)
        print(
            f"{job:20}{ours.seconds:7.2f}{ours.mebibytes:6.0f}   {name:14}{peer.seconds:7.2f}"
            f"{peer.mebibytes:6.0f}{peer.seconds / ours.seconds:8.2f}"
            f"{ours.mebibytes / peer.mebibytes:8.2f}"
        )


def race_in_memory(case: str, noise: float) -> None:
    tools = {
        tool: script("compare_in_memory.py", tool, noise) for tool in ("forecheck", "comparecast")
    }
    ours, peer = (
        [json.loads(each.output) for each in runs] for runs in in_turn(tools, ROUNDS).values()
    )
    if not math.isclose(ours[0][1], peer[0][1], abs_tol=1e-12) or ours[0][2] != peer[0][2]:
        sys.exit(f"compare and comparecast disagree: {ours[0]} and {peer[0]}")
    our_time, peer_time = (statistics.median(each[0] for each in side) for side in (ours, peer))
    print(
        f"{'compare, ' + case:20}{our_time:7.2f}{'':9}{'comparecast':14}{peer_time:7.2f}"
        f"{peer_time / our_time:14.2f}"
    )


def main() -> None:
    build, scratch = sys.argv[1:]
    with simulated_record(scratch, 10_000_000) as record:
        race_on_file(build, record)
    race_in_memory("equals", 0.05)
    race_in_memory("one better", 0.1)
    runs = in_turn({"example": [f"{build}/forecheck", "audit", str(EXAMPLE)]}, ROUNDS)
    print(f"audit of the 92-row example: {1000 * median(runs['example']).seconds:.0f} ms")


if __name__ == "__main__":
    main()
