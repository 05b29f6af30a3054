"""Runs each case on simulated records of two sizes. It fails if a job does, as at the memory cap.

Usage: growth.py PROGRAM [CASE...]
"""

import os
import random
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from tempfile import NamedTemporaryFile
from typing import NamedTuple

MIB = 2**20
SPARSE = ["--event", "question", "--time", "question"]
GROUPED = ["--by", "site", "--file-order"]
IN_PYTHON = (
    "import sys, forecheck; r = forecheck.compare(sys.argv[1], event='question', time='question');"
    "print(r, len(r.pairs) if sys.argv[2:] else '')"
)
COLUMNS = [f"c{i}" for i in range(20)]
# The peers do far less than we do: one rule with no interval, and sums in tenths with no test.
PEER_SCORES = """
import sys, pandas
table = pandas.read_csv(sys.argv[1])
loss = (table.prob - table.outcome) ** 2
peer = loss.groupby(table.question).transform("mean") - loss
print(peer.groupby(table.forecaster).sum().nlargest(30))
"""
PEER_SLICES = """
import sys, pandas
table = pandas.read_csv(sys.argv[1])
for name, column in table.filter(like="c").drop(columns="outcome").items():
    slices = pandas.qcut(column, 10) if column.dtype == float else column
    print(table[["prob", "outcome"]].groupby(slices).sum())
"""
SLOW_GAME = """
import sys, forecheck
slow = 'lua(source="function forecast() for _ = 1, 1e7 do end return 0.5 end")'
try:
    print(flush=True)
    forecheck.simulate("ks", nature="iid(p=0.3)", forecaster=slow, days=int(sys.argv[1]))
except KeyboardInterrupt:
    print("stopped", flush=True)
"""


def tournament(forecasters: int, events: int, longest_name: int = 0) -> Iterator[str]:
    """Each forecaster answers 30 of the events, and knows their chances roughly."""
    coins = random.Random(1)
    chances = [coins.uniform(0.1, 0.9) for _ in range(events)]
    outcomes = [int(coins.random() < chance) for chance in chances]
    yield "forecaster,question,prob,outcome\n"
    for who in range(forecasters):
        name = f"f{who}".ljust(0 if who else longest_name, "x")
        for event in coins.sample(range(events), 30):
            forecast = chances[event] + coins.uniform(-0.09, 0.09)
            yield f"{name},{event},{forecast:.2f},{outcomes[event]}\n"


def sites(groups: int) -> Iterator[str]:
    """Five rows at each."""
    coins = random.Random(1)
    yield "site,prob,outcome\n"
    for row in range(5 * groups):
        chance = coins.uniform(0.1, 0.9)
        yield f"s{row // 5},{chance:.2f},{int(coins.random() < chance)}\n"


def loans(rows: int) -> Iterator[str]:
    """Ten numbers and ten labels each, and 1,000 a day. One label's odds are doubled."""
    coins = random.Random(1)
    yield ",".join(["day", "prob", "outcome", *COLUMNS]) + "\n"
    for row in range(rows):
        chance = coins.uniform(0.01, 0.3)
        cells = [f"{coins.random():.4f}" for _ in range(10)] + coins.choices("ABCDEFGHIJ", k=10)
        truth = 2 * chance / (1 + chance) if cells[-1] == "A" else chance
        yield f"{row // 1000},{chance:.4f},{int(coins.random() < truth)},{','.join(cells)}\n"


class Case(NamedTuple):
    usual: int
    unit: str
    cap: int  # MiB of address space.
    rows: Callable[[int], Iterator[str]]
    jobs: dict[str, list[str]]  # The file goes in place of FILE.


def cases(program: str) -> dict[str, Case]:
    audit, score, compare = ([program, job, "FILE"] for job in ("audit", "score", "compare"))
    python = [sys.executable, "-c", IN_PYTHON, "FILE"]
    comparisons = {
        "compare": [*compare, *SPARSE],
        "compare --json": [*compare, *SPARSE, "--json"],
        "compare in Python": python,
        "and its .pairs": [*python, "pairs"],
    }
    crowds = {
        "audit --crowd": [*audit, *SPARSE, "--crowd"],
        "compare": [*compare, *SPARSE],
        "--rank crowd": [*compare, *SPARSE, "--rank", "crowd"],
        "pandas, peer score": [sys.executable, "-c", PEER_SCORES, "FILE"],
    }
    scans = {
        "audit --scan": [*audit, "--scan", ",".join(COLUMNS)],
        "and --unordered": [*audit, "--scan", ",".join(COLUMNS), "--unordered"],
        "pandas, sums": [sys.executable, "-c", PEER_SLICES, "FILE"],
    }
    return {
        "crowd": Case(5000, "forecasters", 4096, lambda n: tournament(n, 2000), crowds),
        "scan": Case(100_000, "rows", 4096, loans, scans),
        "sparse": Case(
            5000, "forecasters", 1024, lambda n: tournament(n, 4 * n), {"audit": [*audit, *SPARSE]}
        ),
        "pairs": Case(100, "forecasters", 1024, lambda n: tournament(n, 20_000), comparisons),
        "scored-groups": Case(100_000, "groups", 4096, sites, {"score --by": [*score, *GROUPED]}),
        "groups": Case(100_000, "groups", 6144, sites, {"audit --by": [*audit, *GROUPED]}),
        "name": Case(
            20_000,
            "characters",
            1024,
            lambda n: tournament(5000, 20_000, n),
            {"score": [*score, *SPARSE]},
        ),
    }


def measure(command: Sequence[str], cap: int) -> str:
    def set_cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (cap * MIB, cap * MIB))

    started = time.perf_counter()
    # Warnings count as output.
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, preexec_fn=set_cap
    ) as child:
        output = child.stdout
        assert output is not None
        printed = sum(map(len, iter(lambda: output.read(MIB), b"")))
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed under a cap of {cap} MiB")
    cpu, wall = usage.ru_utime + usage.ru_stime, time.perf_counter() - started
    return f"{cpu:8.2f}{wall:8.2f}{usage.ru_maxrss / 1024:8.0f}{cap:8}{printed / 1e6:12.2f}"


def seconds_to_stop(days: int) -> float:
    with subprocess.Popen(
        [sys.executable, "-c", SLOW_GAME, str(days)],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        assert child.stdout is not None
        child.stdout.readline()
        time.sleep(0.5)
        started = time.perf_counter()
        child.send_signal(signal.SIGINT)
        if child.stdout.readline() != b"stopped\n":
            sys.exit("the game was not interrupted")
        return time.perf_counter() - started


def main() -> None:
    program, *chosen = sys.argv[1:]
    known = cases(program)
    if not {*known, "ctrl-c"}.issuperset(chosen):
        sys.exit(f"The cases are {', '.join(known)} and ctrl-c.")
    print(f"{'':42}   CPU s  wall s     MiB     cap  MB printed")
    for name, case in known.items():
        for size in (case.usual, 10 * case.usual) if name in chosen or not chosen else ():
            with NamedTemporaryFile("w", suffix=".csv") as file:
                file.writelines(case.rows(size))
                file.flush()
                for job, words in case.jobs.items():
                    figures = measure([file.name if w == "FILE" else w for w in words], case.cap)
                    print(f"{job:20}{size:10,} {case.unit:11}{figures}", flush=True)
    for days in (365, 3650) if "ctrl-c" in chosen or not chosen else ():
        print(f"{'Ctrl-C in Python':20}{days:10,} {'days':19}{seconds_to_stop(days):8.2f}")


if __name__ == "__main__":
    main()
