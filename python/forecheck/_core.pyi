from collections.abc import Callable

from forecheck.__main__ import _Files
from forecheck._host import Host

version: str

def run(
    host: Host, spread: Callable[[int, bytes, bool], list[bytes]] | None
) -> tuple[bytes, bytes, bytes, bytes]:
    """Text, JSON, HTML and charts. `spread(count, cheater, also_on)` has its parts run."""

def run_part(host: Host, first: int, end: int, cheater: bytes, also_on: bool, /) -> bytes:
    """A range of a simulation's games or of a certificate's trials, or one group of an audit."""

def run_command_line(arguments: list[bytes], files: _Files, /) -> int:
    """The whole program. Returns its exit status."""

def write_html(html: bytes, path: bytes, /) -> None:
    """Writes the file whole or not at all, and over nothing but an earlier report."""
