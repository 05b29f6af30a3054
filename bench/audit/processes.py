"""Times whole processes, taking them in turn so that a busy machine slows them all alike."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: bytes
    cpu_seconds: float


def script(name: str, *arguments: object) -> list[str]:
    return [sys.executable, str(Path(__file__).with_name(name)), *map(str, arguments)]


def run(command: Sequence[str]) -> Run:
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Run(time.perf_counter() - started, usage.ru_maxrss / 1024, output, cpu_seconds)


def in_turn(commands: Mapping[str, Sequence[str]], rounds: int) -> dict[str, list[Run]]:
    runs: dict[str, list[Run]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(run(command))
    return runs


def median(runs: Sequence[Run]) -> Run:
    return Run(
        statistics.median(each.seconds for each in runs),
        statistics.median(each.mebibytes for each in runs),
        runs[0].output,
        statistics.median(each.cpu_seconds for each in runs),
    )


@contextmanager
def simulated_record(folder: str, rows: int, sites: int = 0) -> Iterator[str]:
    with NamedTemporaryFile(dir=folder, suffix=".csv") as file:
        run(script("make_record.py", file.name, rows, sites))
        os.fsync(file.fileno())  # Or writing it back would compete with the first runs.
        yield file.name
