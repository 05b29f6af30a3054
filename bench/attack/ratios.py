"""Times the cheater's training beside a plain loop, as whole processes, and then whole attacks.

Usage: ratios.py BUILD_FOLDER
"""

import statistics
import subprocess
import sys
import time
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


def race_training(programs: Path) -> None:
    job = (POOL, DAYS, ROUNDS)
    ours, peer = "forecheck, 2 threads", "plain loop, -ffast-math"
    commands = {
        peer: (programs / "attack_plain_fast_math", *job),
        "forecheck, 1 thread": (programs / "attack_training", *job, 1, 1),
        ours: (programs / "attack_training", *job, 1, THREADS),
    }
    repeats = [{name: run(*words) for name, words in commands.items()} for _ in range(REPEATS)]
    runs = {"plain loop (one run)": run(programs / "attack_plain", *job)}
    runs |= {name: median([each[name] for each in repeats]) for name in commands}

    print(f"Training, M = {NATURES}, n = {DAYS}, L = {ROUNDS}; median of {REPEATS}")
    print(f"{'':26}{'seconds':>8}{'CPU':>7}{'MB':>6}{'time, ours = 1':>16}{'worst nature':>14}")
    for name, (seconds, cpu, megabytes, worst) in runs.items():
        ratio = seconds / runs[ours].seconds
        print(f"{name:26}{seconds:8.2f}{cpu:7.2f}{megabytes:6.0f}{ratio:16.1f}{float(worst):14.4f}")
        if abs(float(worst) - float(runs[ours].output)) > 0.01:
            sys.exit(f"{name} trained a different cheater")

    peak = THREADS * statistics.median(
        float(run(programs / "attack_peak").output) for _ in range(REPEATS)
    )
    # An update is a multiply-add for the forecast and a multiplication for the weight.
    rate = 2 * NATURES * NATURES * DAYS * ROUNDS / runs[ours].seconds
    print(f"Multiply-adds a second: {rate:.3g} of a peak {peak:.3g}, or {rate / peak:.0%},")
    print("  counting the updates of dropped natures as done.")


def race_samples(forecheck: Path) -> None:
    job = ("attack", "--check", "spiegelhalter", "--pool", "random_markov(count=64)", "--days", 100)
    print("\nWhole attacks on 64 Markov natures, n = 100")
    runs = {samples: run(forecheck, *job, "--samples", samples) for samples in ("1", "paper")}
    for samples, (seconds, _, _, output) in runs.items():
        cheater = next(line for line in output.splitlines() if line.startswith("  the cheater"))
        ratio = seconds / runs["1"].seconds
        print(f"--samples {samples:16}{seconds:8.2f}{ratio:8.0f}x   worst {cheater.split()[2]}")


def time_attacks(forecheck: Path) -> None:
    print(f"\n{'Whole attacks':72}{'seconds':>8}{'CPU':>7}{'MB':>6}")
    checks = ("spiegelhalter", "ece", "kuiper", "hosmer_lemeshow", "calibration")
    jobs = [("--check", check) for check in checks]
    sequences = ("--pool", "sequences", "--days", "16")
    for flags in (
        *jobs,
        ("--rule", "ece < 0.1 and spiegelhalter_p > 0.05"),
        ("--check", "calibration", *sequences),
        ("--rule", "ece < 0.25", *sequences),
    ):
        seconds, cpu, megabytes, _ = run(forecheck, "attack", *flags, "--threads", THREADS)
        print(f"{' '.join(flags):72}{seconds:8.1f}{cpu:7.1f}{megabytes:6.0f}", flush=True)


if __name__ == "__main__":
    build = Path(sys.argv[1])
    race_training(build / "bench" / "attack")
    race_samples(build / "forecheck")
    time_attacks(build / "forecheck")
