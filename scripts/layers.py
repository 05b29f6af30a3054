"""Fails if a file under src/forecheck includes one that is not on a row above its own folder.

The rows are those of the first table in docs/architecture.md, so that the page cannot go stale.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "src" / "forecheck"


def rows_by_folder() -> dict[str, int]:
    page = (ROOT / "docs" / "architecture.md").read_text()
    table = page[page.index("| Folder |") :].split("\n\n")[0]
    return {
        folder: row
        for row, line in enumerate(table.splitlines())
        for folder in re.findall(r"`(\w+)`", line.split("|")[1])
    }


def faults(rows: dict[str, int]) -> list[str]:
    found = []
    for file in sorted(SOURCES.glob("*/**/*.[ch]pp")):
        own = file.relative_to(SOURCES).parts[0]
        if own not in rows:
            found.append(f"{file}: its folder is not in docs/architecture.md")
            continue
        for path in re.findall(r'#\s*include "(.*)"', file.read_text()):
            other = re.fullmatch(r"forecheck/(\w+)/[\w/]+\.\w+", path)
            if ".." in path or (other and other[1] != own and rows[other[1]] >= rows[own]):
                found.append(f"{file}: {own} may not include {path}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults(rows_by_folder())) or 0)
