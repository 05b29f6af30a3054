"""Fails unless two JSON reports agree: fractions to nine digits, and all else exactly.

Usage: agree.py FIRST SECOND LABEL
"""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path


def differences(first: object, second: object, place: str) -> Iterator[str]:
    if isinstance(first, dict) and isinstance(second, dict) and first.keys() == second.keys():
        for key in first:
            yield from differences(first[key], second[key], f"{place}.{key}")
    elif isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        for index, (one, other) in enumerate(zip(first, second, strict=True)):
            yield from differences(one, other, f"{place}[{index}]")
    elif first != second and not (
        isinstance(first, float)
        and isinstance(second, float)
        and math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-12)
    ):
        yield f"  {place}: {first!r:.80} and {second!r:.80}"


if __name__ == "__main__":
    first, second = (json.loads(Path(name).read_text()) for name in sys.argv[1:3])
    if found := list(differences(first, second, "")):
        sys.exit("\n".join([f"forecheck: results differ for {sys.argv[3]}", *found[:20]]))
