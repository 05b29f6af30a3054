"""Checks every file of a build, skipping those that passed with the same content.

Usage: each_file.py tidy|compile BUILD_FOLDER [PATH_PREFIX...]
`tidy` runs clang-tidy. `compile` runs the compiler, but generates no code.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-22"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "forecheck" / "passed"


@cache
def digest(path: Path) -> bytes:
    # The checkout's place is left out, so that a fresh clone finds the same results.
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


@cache
def settings(tool: str) -> bytes:
    rules = digest(ROOT / ".clang-tidy") if tool == TIDY else b""
    return subprocess.check_output([tool, "--version"]) + rules


def fingerprint(tool: str, words: list[str], entry: dict[str, str]) -> str:
    """Covers the tool, its settings, the flags and every file that the compiler reads."""
    rule = subprocess.run(
        [*words, "-M"], cwd=entry["directory"], capture_output=True, text=True, check=False
    ).stdout
    total = hashlib.sha256(settings(tool) + " ".join(words).replace(str(ROOT), "").encode())
    for name in shlex.split(rule.replace("\\\n", " "))[1:]:
        total.update(digest(Path(entry["directory"], name)))
    return total.hexdigest()


def passes(check: str, build: Path, entry: dict[str, str]) -> bool:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    command = {
        "tidy": [TIDY, "--quiet", "-p", str(build), entry["file"]],
        "compile": [*words, "-fsyntax-only"],
    }[check]
    stamp = CACHE / fingerprint(command[0], words, entry)
    if stamp.exists():
        return True
    run = subprocess.run(
        command, cwd=entry["directory"], capture_output=True, text=True, check=False
    )
    if run.returncode == 0:
        stamp.touch()
    else:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def main() -> int:
    check, build = sys.argv[1], Path(sys.argv[2]).resolve()
    prefixes = tuple(str(Path(prefix).resolve()) for prefix in sys.argv[3:] or [str(ROOT)])
    entries = json.loads((build / "compile_commands.json").read_text())
    entries = [entry for entry in entries if entry["file"].startswith(prefixes)]
    entries = [entry for entry in entries if "/site-packages/" not in entry["file"]]  # nanobind's.
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda entry: passes(check, build, entry), entries))
    print(f"{check}: {results.count(True)} of {len(results)} files are clean")
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
