"""Lists what a build of forecheck promises, a fact a line. Every record here is simulated.

At each release, save its output as tests/fixtures/release_VERSION.txt:
    FORECHECK_BINARY=build/release/forecheck python python/tests/surface.py
"""

import hashlib
import inspect
import json
import os
import re
import shlex
import subprocess
import typing
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import forecheck

ROOT = Path(__file__).resolve().parents[2]
RAIN = "examples/rain.csv"
CHEATER = "tests/fixtures/cheater_v1.json"
POOL = "[iid(p=0.2), iid(p=0.7)]"
THREE_WAY = "day,a,b,c,outcome\n" + "".join(
    f"{day // 2},0.{2 + day % 3},0.3,0.{5 - day % 3},{'abc'[day * day % 7 % 3]}\n"
    for day in range(60)
)

# Standard input holds THREE_WAY.
COMMANDS = [
    f"score {RAIN}",
    f"score {RAIN} --baseline almanac",
    "score - --categories a,b,c",
    f"audit {RAIN} --curves --rule 'ece < 0.1'",
    f"audit {RAIN} --where forecaster=expert --require knowledge --segment-size 5",
    f"audit {RAIN} --require knowledge",
    "audit - --categories a,b,c --time day",
    f"compare {RAIN}",
    "plan --base-rate 0.3 --gain 0.05",
    "plan --advantage 0.005 --sd 0.07",
    "plan --check 'segment(k=10)' --distance 0.1",
    f"simulate --check ks --pool '{POOL}' --days 40 --trials 20 --distance 0.1",
    f"attack --check spiegelhalter --pool '{POOL}' --days 30 --also-on 'iid(p=0.5)'",
    f"attack --check knowledge --pool '{POOL}' --days 30 --rounds 5 --trials 20",
    f"replay {CHEATER} {RAIN}",
    "challenge factoring --number 8051",
    "challenge pspace examples/game.qdimacs",
    "challenge diagonal --tapes 8",
    "challenge permutation --bits 8",
    "challenge impostor --trials 10",
    "reproduce fv-lemma-1",
    "list",
    "audit no_such_file.csv",
    f"audit {RAIN} --level 2",
    f"audit {RAIN} --no-such-flag",
    "no_such_command",
]


def run(*words: str) -> subprocess.CompletedProcess[str]:
    program = Path(os.environ["FORECHECK_BINARY"]).resolve()
    return subprocess.run(
        [program, *words], input=THREE_WAY, capture_output=True, text=True, check=False, cwd=ROOT
    )


def flags() -> Iterator[str]:
    for command in re.findall(r"^  ([a-z]+)  ", run("--help").stdout, re.MULTILINE):
        text = run(command, "--help-all").stdout or run(command, "--help").stdout
        for flag, value in re.findall(r"^  (--[a-z-]+)( \S)?", text, re.MULTILINE):
            yield f"flag: {command} {flag}{' VALUE' if value else ''}"


def keys(value: Any, path: str) -> Iterator[str]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield f"key: {path}.{key}"
            yield from keys(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from keys(item, f"{path}[]")


def outputs() -> Iterator[str]:
    for command in COMMANDS:
        words = shlex.split(command)
        done = run(*words, "--json")
        yield f"status {done.returncode}: {command}"
        result = json.loads(done.stdout or "{}")
        yield from keys(result, words[0])
        for one in result["forecasters"] if words[0] == "score" else []:
            for name, value in one["scores"].items():
                if isinstance(value, float):
                    yield f"score: {command}: {one['name']} {name} {round(value, 9) + 0.0}"
        if words[0] == "replay":
            yield f"saved cheater: {command}: sum {sum(result['forecasts']):.6f}"


def python_names() -> Iterator[str]:
    for name in forecheck.__all__:
        thing = getattr(forecheck, name)
        yield f"python: {name}"
        parameters = inspect.signature(thing).parameters if inspect.isfunction(thing) else {}
        for place, parameter in enumerate(parameters.values()):
            yield f"python: {name}({parameter.name}=...)"
            if parameter.kind is not parameter.KEYWORD_ONLY:
                yield f"python: {name}({parameter.name}) in place {place}"
    for name, kind in vars(forecheck.results).items():
        if getattr(kind, "__module__", "").startswith(("forecheck.results", "forecheck._results_")):
            members = [*typing.get_type_hints(kind), *dir(kind)]
            yield from (f"python: results.{name}.{m}" for m in members if not m.startswith("_"))


def python_tables() -> Iterator[str]:
    with warnings.catch_warnings(action="ignore"):
        results: list[Any] = [
            forecheck.score(forecast=[0.9, 0.2, 0.7], outcome=[1, 0, 1]),
            forecheck.audit(ROOT / RAIN),
            forecheck.compare(ROOT / RAIN),
            forecheck.plan(base_rate=0.3, gain=0.05),
            forecheck.simulate(lambda p, y: True, nature=lambda history: 0.3, days=9, trials=9),
            forecheck.attack("ks", pool=POOL, days=20, rounds=3, trials=9),
            forecheck.replay(ROOT / CHEATER, ROOT / RAIN),
            forecheck.challenge("factoring", number=8051),
        ]
    for result in results:
        yield from (f"column: {type(result).__name__} {name}" for name in result.to_rows()[0])


def surface() -> set[str]:
    # The tests build and run this example, so it stands for a program written against the release.
    example = "examples/cpp/audit_example.cpp"
    unchanged = f"unchanged: {example} {hashlib.sha256((ROOT / example).read_bytes()).hexdigest()}"
    return {unchanged, *flags(), *outputs(), *python_names(), *python_tables()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
