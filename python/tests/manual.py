"""Holds the manual to the program. Usage: FORECHECK_BINARY=... python3 manual.py [PAGE...]

A page's `sh` and `python` blocks run in order, in a scratch folder that holds `examples`. A `text`
block directly after one quotes what it prints: spacing is ignored, and `...` skips any text. A
block that cannot run has `<!-- not run: REASON -->` on the line above it.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCE = re.compile(
    r"^(?: *<!-- not run: (?P<excuse>.+) -->\n)?(?P<indent> *)```(?P<language>\w*)\n"
    r"(?P<body>(?s:.*?))^(?P=indent)```$",
    re.MULTILINE,
)
FIGURE = r"\d+(?:,\d{3})*(?:\.\d+)?"

# A whole attack takes many seconds. One whose output the page does not show is cut to a few games.
SHORT_ATTACKS = """forecheck() {
  if [[ $1 == attack && $* != *sequences* ]]; then
    [[ $* == *"--rounds "* ]] || set -- "$@" --rounds 3
    [[ $* == *"--trials "* ]] || set -- "$@" --trials 2
  fi
  command forecheck "$@"
}
"""
# Runs each line of its input as a block, and ends each block's output with a null.
INTERPRETER = """import json, sys
names = {"__name__": "__main__"}
for line in sys.stdin:
    exec(json.loads(line), names)
    print("\\n\\0", flush=True)
"""


@dataclass
class Block:
    line: int
    language: str
    body: str
    excused: bool
    shown: str | None = None


def blocks_of(text: str) -> list[Block]:
    """Each fenced block, but a block of output is folded into the command before it."""
    blocks: list[Block] = []
    end = 0
    for fence in FENCE.finditer(text):
        body = re.sub(f"(?m)^{fence['indent']}", "", fence["body"])
        follows_command = blocks and blocks[-1].language in ("sh", "python")
        if fence["language"] == "text" and follows_command and text[end : fence.start()].isspace():
            blocks[-1].shown = (blocks[-1].shown or "") + "..." + body
        else:
            line = text.count("\n", 0, fence.start()) + 1
            blocks.append(Block(line, fence["language"], body, bool(fence["excuse"])))
        end = fence.end()
    return blocks


def is_near(quoted: str, printed: str) -> bool:
    """Another processor may tune an attack another way, which acts much as another seed would."""
    expected, actual = (float(figure.replace(",", "")) for figure in (quoted, printed))
    return abs(expected - actual) <= (0.5 if expected < 1 else 3 + 0.03 * expected)


def misquoted(shown: str, printed: str, agree: Callable[[str, str], bool]) -> str | None:
    """The first part of a quotation that the output does not have in its turn."""
    printed = " ".join(printed.split())
    at = 0
    for part in (" ".join(part.split()) for part in shown.split("...")):
        pattern = f"(?<![0-9])({FIGURE})(?![0-9])".join(map(re.escape, re.split(FIGURE, part)))
        for match in re.compile(pattern).finditer(printed, at):
            if all(map(agree, re.findall(FIGURE, part), match.groups())):
                at = match.end()
                break
        else:
            return part
    return None


def run_shell(script: str, folder: Path) -> tuple[bool, str]:
    programs = Path(os.environ["FORECHECK_BINARY"]).resolve().parent
    done = subprocess.run(
        ["bash", "-ec", script],
        cwd=folder,
        env=os.environ | {"PATH": f"{programs}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return done.returncode == 0, done.stdout


@contextmanager
def python_session(folder: Path) -> Iterator[Callable[[str], tuple[bool, str]]]:
    """Blocks share their names, as in a notebook. None can run after one has failed."""
    paths = [str(Path(path).resolve()) for path in os.environ.get("PYTHONPATH", "").split(":")]
    with subprocess.Popen(
        [sys.executable, "-uc", INTERPRETER],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": ":".join(paths)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as python:

        def run(code: str) -> tuple[bool, str]:
            assert python.stdout
            if python.poll() is not None:
                return False, "An earlier block failed."
            print(json.dumps(code), file=python.stdin, flush=True)
            printed = ""
            for line in python.stdout:
                if line == "\0\n":
                    return True, printed
                printed += line
            python.wait()
            return False, printed

        yield run


def command_faults(page: Path) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch, python_session(Path(scratch)) as run_python:
        (Path(scratch) / "examples").symlink_to(ROOT / "examples")
        for block in blocks_of(page.read_text()):
            place = f"{page.name}, line {block.line}"
            if block.excused:
                continue
            if block.language == "python":
                succeeded, printed = run_python(block.body)
            elif block.language == "sh":
                prelude = "" if block.shown else SHORT_ATTACKS
                succeeded, printed = run_shell(prelude + block.body, Path(scratch))
            else:
                if re.search(r"(?m)^(\$ )?(scripts/)?forecheck [a-z]+ ", block.body):
                    yield f"{place}: a command outside an sh block is never run"
                continue
            agree = is_near if re.search(r"forecheck[ .]attack", block.body) else str.__eq__
            if not succeeded:
                yield f"{place}: failed\n{block.body}\n{printed}"
            elif part := misquoted(block.shown or "", printed, agree):
                yield f"{place}: shows\n{part}\nbut prints\n{printed}"


def prose_of(page: Path) -> str:
    return FENCE.sub("", page.read_text())


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page: Path) -> list[str]:
    without_code = re.sub(r"`[^`]*`", "", prose_of(page))
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", without_code) if "://" not in link]


def link_faults(page: Path) -> Iterator[str]:
    for link in links_of(page):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            yield f"{page.name}: the link to {link} leads nowhere"


@cache
def known_flags() -> set[str]:
    _, overview = run_shell("forecheck --help", ROOT)
    commands = re.findall(r"(?m)^  (?!forecheck)([a-z]+)  ", overview)
    succeeded, helps = run_shell("\n".join(f"forecheck {c} --help-all" for c in commands), ROOT)
    assert commands and succeeded, helps
    return {"--help-all", *re.findall(r"--[a-z][a-z-]*", overview + helps)}


def flag_faults(page: Path) -> Iterator[str]:
    """Of code within a sentence or a table, which is too fragmentary to run."""
    for code in re.findall(r"`([^`]*)`", prose_of(page)):
        if re.match(r"--|(forecheck|audit|score|compare|plan|attack|simulate) ", code):
            for flag in set(re.findall(r"(?<!\S)--[a-z][a-z-]*(?![\w=-])", code)) - known_flags():
                yield f"{page.name}: forecheck has no {flag}"


def faults(page: Path) -> list[str]:
    return [*link_faults(page), *flag_faults(page), *command_faults(page)]


if __name__ == "__main__":
    pages = [Path(name).resolve() for name in sys.argv[1:]] or PAGES
    sys.exit("\n".join(fault for page in pages for fault in faults(page)) or 0)
