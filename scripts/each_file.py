"""Checks every file of a build, skipping those that passed with the same content.

Usage: each_file.py tidy|compile BUILD_FOLDER [PATH_PREFIX...]
`tidy` runs clang-tidy. `compile` has Clang read each file, and generates no code.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

TIDY = "clang-tidy-22"
CLANG = "clang++-22"
ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "forecheck" / "passed"

# Reading these is most of the work of compiling a file, so they are precompiled. A file gets a
# library's header only if it includes that anyway, so only a missing standard one can be hidden.
STANDARD = ("algorithm", "chrono", "cmath", "filesystem", "functional", "map", "ranges", "sstream")
LIBRARIES = ("fmt/format.h", "nlohmann/json.hpp", "gtest/gtest.h", "gmock/gmock.h")
SCRATCH = tempfile.TemporaryDirectory()
PRECOMPILING = threading.Lock()


@cache
def digest(path: Path) -> bytes:
    # The checkout's place is left out, so that a fresh clone finds the same results.
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


@cache
def settings(tool: str) -> bytes:
    rules = digest(ROOT / ".clang-tidy") if tool == TIDY else b""
    return subprocess.check_output([tool, "--version"]) + rules


def files_read(words: list[str], folder: str) -> list[Path]:
    rule = subprocess.run([*words, "-M"], cwd=folder, capture_output=True, text=True, check=False)
    return [Path(folder, name) for name in shlex.split(rule.stdout.replace("\\\n", " "))[1:]]


def fingerprint(tool: str, words: list[str], files: list[Path]) -> str:
    """Covers the tool, its settings, the flags and every file that the compiler reads."""
    total = hashlib.sha256(settings(tool) + " ".join(words).replace(str(ROOT), "").encode())
    for file in files:
        total.update(digest(file))
    return total.hexdigest()


@cache
def precompiled(libraries: tuple[str, ...]) -> str:
    source = "".join(f"#include <{name}>\n" for name in (*STANDARD, *libraries))
    output = f"{SCRATCH.name}/{hash(libraries)}.pch"
    command = [
        CLANG,
        "-std=c++20",
        "-fpch-instantiate-templates",
        "-xc++-header",
        "-",
        "-o",
        output,
    ]
    subprocess.run(command, input=source, text=True, check=True)
    return output


def compile_command(words: list[str], files: list[Path]) -> list[str]:
    names = {"/".join(file.parts[-2:]) for file in files}
    with PRECOMPILING:
        header = precompiled(tuple(name for name in LIBRARIES if name in names))
    # Other flags would not match the header's. Warnings are left to the real build.
    kept = [word for word in words[1:] if word.startswith(("-I", "-isystem", "-DFORECHECK", "/"))]
    return [CLANG, "-std=c++20", "-fsyntax-only", "-w", "-include-pch", header, *kept]


def passes(check: str, build: Path, entry: dict[str, str]) -> bool:
    words = shlex.split(entry["command"])
    output = words.index("-o")
    del words[output : output + 2]
    files = files_read(words, entry["directory"])
    stamp = CACHE / fingerprint({"tidy": TIDY, "compile": CLANG}[check], words, files)
    if stamp.exists():
        return True
    tidy = [TIDY, "--quiet", "-p", str(build), entry["file"]]
    command = tidy if check == "tidy" else compile_command(words, files)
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
