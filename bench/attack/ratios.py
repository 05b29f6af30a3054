"""Times training and a whole attack beside a plain loop, as processes, and then other attacks.

Usage: ratios.py BUILD_FOLDER [EARLIER_PROGRAM]
"""

import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

NATURES, DAYS, ROUNDS, THREADS = 256, 365, 2000, 2
POOL = f"random_markov(order=2, count={NATURES})"
REPEATS = 5


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(*words: object) -> Run:
    """GNU time measures the memory, since a child of Python starts with Python's."""
    started = time.perf_counter()
    command = ["time", "--format=%U %S %M", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    user, system, kibibytes = map(float, done.stderr.split()[-3:])
    return Run(time.perf_counter() - started, user + system, kibibytes * 1024e-6, done.stdout)


def median(runs: list[Run]) -> Run:
    return sorted(runs)[len(runs) // 2]


def processor() -> str:
    text = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", text)
    bits = 512 if "avx512vl" in text else 256 if "avx2" in text else 128
    return f"{name[1] if name else 'An unnamed processor'}, with vectors of {bits} bits"


def race(build: Path) -> None:
    programs = build / "bench" / "attack"
    job = (POOL, DAYS, ROUNDS)
    flags = ("--check", "spiegelhalter", "--pool", POOL, "--days", DAYS, "--rounds", ROUNDS)
    peer, ours, whole = "plain loop, -ffast-math", "training, 2 threads", "whole attack, 2 threads"
    commands = {
        peer: (programs / "attack_plain_fast_math", *job),
        "training, 1 thread": (programs / "attack_training", *job, 1, 1),
        ours: (programs / "attack_training", *job, 1, THREADS),
        whole: (build / "forecheck", "attack", *flags, "--threads", THREADS),
    }
    repeats = [{name: run(*words) for name, words in commands.items()} for _ in range(REPEATS)]
    runs = {name: median([each[name] for each in repeats]) for name in commands}
    worst, updates = map(float, runs[ours].output.split())
    if abs(float(runs[peer].output) - worst) > 0.01:
        sys.exit("the plain loop trained a different cheater")

    print(processor())
    print(f"M = {NATURES}, n = {DAYS}, L = {ROUNDS}; median of {REPEATS}")
    print(f"{'':26}{'seconds':>8}{'CPU':>7}{'MB':>6}{'times as fast':>15}")
    for name, (seconds, cpu, megabytes, _) in runs.items():
        print(
            f"{name:26}{seconds:8.2f}{cpu:7.2f}{megabytes:6.0f}{runs[peer].seconds / seconds:15.1f}"
        )

    # The cores may share units, so the peak is taken with all of them busy.
    with ThreadPoolExecutor(THREADS) as pool:
        peaks = [
            sum(float(each.output) for each in pool.map(run, [programs / "attack_peak"] * THREADS))
            for _ in range(REPEATS)
        ]
    # An update is one multiplication and one addition.
    rate, peak = updates / runs[ours].seconds, statistics.median(peaks)
    share = updates / (NATURES * NATURES * DAYS * ROUNDS)
    print(f"Training makes {share:.0%} of the plain loop's updates, and skips the rest.")
    print(f"Multiply-adds really done: {rate:.3g} a second, {rate / peak:.0%} of a peak {peak:.3g}")


def race_samples(forecheck: Path) -> None:
    job = ("attack", "--check", "spiegelhalter", "--pool", "random_markov(count=64)", "--days", 100)
    print("\nWhole attacks on 64 Markov natures, n = 100")
    runs = {samples: run(forecheck, *job, "--samples", samples) for samples in ("1", "paper")}
    for samples, (seconds, _, _, output) in runs.items():
        cheat = next(line for line in output.splitlines() if line.startswith("  the best cheat"))
        ratio = seconds / runs["1"].seconds
        print(f"--samples {samples:16}{seconds:8.2f}{ratio:8.0f}x   worst {cheat.split()[4]}")


def time_attacks(forecheck: Path) -> None:
    print(f"\n{'Whole attacks':72}{'seconds':>8}{'CPU':>7}{'MB':>6}")
    checks = ("spiegelhalter", "ece", "kuiper", "hosmer_lemeshow", "calibration", "knowledge")
    jobs = [("--check", check) for check in checks]
    sequences = ("--pool", "sequences", "--days", "16")
    for flags in (
        *jobs,
        ("--rule", "ece < 0.1 and spiegelhalter_p > 0.05"),
        ("--rule", "auc > 0.6", "--days", "100"),
        ("--levels", "0.05,0.5,0.95", "--rule", "math.abs(coverage_90 - 0.9) < 0.05"),
        ("--levels", "0.01", "--rule", "kupiec_p > 0.05 and christoffersen_p > 0.05"),
        ("--levels", "0.01", "--check", "traffic_light"),
        ("--levels", "0.01", "--check", "knowledge"),
        ("--check", "calibration", *sequences),
        ("--rule", "ece < 0.25", *sequences),
    ):
        seconds, cpu, megabytes, _ = run(forecheck, "attack", *flags, "--threads", THREADS)
        print(f"{' '.join(flags):72}{seconds:8.1f}{cpu:7.1f}{megabytes:6.0f}", flush=True)


def race_earlier(forecheck: Path, earlier: str) -> None:
    job = ("attack", "--check", "calibration", "--threads", THREADS)
    runs = [[run(program, *job) for program in (forecheck, earlier)] for _ in range(3)]
    now, before = (median(list(own)) for own in zip(*runs, strict=True))
    if now.output.splitlines()[2] != before.output.splitlines()[2]:
        sys.exit("the earlier program gave another verdict")
    ratio = before.seconds / now.seconds
    print(f"\n--check calibration: {now.seconds:.1f} s, {ratio:.1f} times as fast as {earlier}")


if __name__ == "__main__":
    build = Path(sys.argv[1])
    race(build)
    race_samples(build / "forecheck")
    time_attacks(build / "forecheck")
    if sys.argv[2:]:
        race_earlier(build / "forecheck", sys.argv[2])
