"""Shows time and memory for each million rows, as rows and groups grow. Flat columns are linear.

Usage: scaling.py BUILD_FOLDER SCRATCH_FOLDER
"""

import sys

from processes import in_turn, median, simulated_record

ROUNDS = 3
JOBS = ("score", "audit")
ROWS_AND_GROUPS = [
    *((10**power, 0) for power in (6, 7, 8)),
    *((1000 * 10**power, 10**power) for power in (1, 2, 3, 4)),
]


def main() -> None:
    build, scratch = sys.argv[1:]
    print(f"{'rows':>12}{'groups':>8}", *(f"{job:>10}: s    MiB   s/10^6 MiB/10^6" for job in JOBS))
    for rows, groups in ROWS_AND_GROUPS:
        with simulated_record(scratch, rows, groups) as record:
            flags = [record, "--json", *(["--by", "site"] if groups else [])]
            runs = in_turn({job: [f"{build}/forecheck", job, *flags] for job in JOBS}, ROUNDS)
        millions = rows / 1e6
        cells = (
            f"{seconds:13.3f}{memory:7.0f}{seconds / millions:9.3f}{memory / millions:9.1f}"
            for seconds, memory, *_ in map(median, runs.values())
        )
        print(f"{rows:12,}{groups or 1:8,}", *cells, flush=True)


if __name__ == "__main__":
    main()
