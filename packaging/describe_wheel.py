"""Makes an unpacked, repaired wheel's metadata say what the wheel now holds and needs.

Usage: describe_wheel.py FOLDER
It names each library's licence, and copies in its text from Debian's package.
It fails on a library under the GPL, which may not be passed on together with Clp, under the EPL.
"""

import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

LICENCES = tomllib.loads(Path(__file__).with_name("licences.toml").read_text())
BACKEND = "nanobind-backend>=1"  # The part of nanobind that differs between Python versions.
README = """forecheck is under the MIT licence. This wheel also holds the libraries below.
All but nanobind are Debian's builds, and `apt-get source NAME=VERSION` fetches their source.

"""


def package_of(pattern: str) -> str:
    return subprocess.check_output(["dpkg-query", "--search", pattern], text=True).split(":")[0]


def is_gpl(licence: str) -> bool:
    """Whether an SPDX expression leaves no choice but the GPL, without GCC's runtime exception."""
    gpl = re.compile(r"\bA?GPL(?!\S* WITH GCC-exception)")
    return any(all(map(gpl.search, part.split(" OR "))) for part in licence.split(" AND "))


def libraries(wheel: Path) -> Iterator[tuple[str, str]]:
    """A pattern for each one's file on this system, and its licence."""
    for file in sorted((wheel / "forecheck.libs").iterdir()):
        name = re.sub(r"-[0-9a-f]{8}\b", "", file.name)  # auditwheel adds a hash.
        licence = LICENCES["bundled"].get(name.split(".")[0])
        if licence is None:
            sys.exit(f"forecheck: the wheel holds {name}; name its licence in licences.toml")
        yield f"*/{name}", licence
    for header, licence in LICENCES["headers"].items():
        yield f"/usr/include/{header}", licence


def debian_libraries(wheel: Path) -> Iterator[tuple[str, str]]:
    """Each one's package and licence."""
    for pattern, licence in libraries(wheel):
        if is_gpl(licence):
            sys.exit(f"forecheck: the wheel may not hold {Path(pattern).name}, under {licence}")
        yield package_of(pattern), licence


def describe(wheel: Path) -> None:
    nanobind = metadata.distribution("nanobind")
    texts = {"nanobind": nanobind.read_text("licenses/LICENSE") or sys.exit("nanobind: no licence")}
    rows = [f"nanobind {nanobind.version}: BSD-3-Clause"]
    licences = {"MIT", "BSD-3-Clause"}
    for package, licence in dict(debian_libraries(wheel)).items():
        texts[package] = Path("/usr/share/doc", package, "copyright").read_text()
        for name in re.findall(r"/usr/share/common-licenses/([\w.-]*\w)", texts[package]):
            texts[name] = Path("/usr/share/common-licenses", name).read_text()
        show = ["dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}", package]
        rows.append(f"{package}, from {subprocess.check_output(show, text=True)}: {licence}")
        licences.add(licence)
    texts["README"] = README + "".join(f"{row}\n" for row in rows)

    (info,) = wheel.glob("*.dist-info")
    (info / "licenses" / "libraries").mkdir()
    fields = [f"License-Expression: {' AND '.join(sorted(licences))}", f"Requires-Dist: {BACKEND}"]
    for name, text in texts.items():
        (info / "licenses" / "libraries" / name).write_text(text)
        fields.append(f"License-File: libraries/{name}")
    before, after = (info / "METADATA").read_text().split("License-Expression: MIT\n")
    (info / "METADATA").write_text(before + "\n".join(fields) + "\n" + after)


if __name__ == "__main__":
    describe(Path(sys.argv[1]))
