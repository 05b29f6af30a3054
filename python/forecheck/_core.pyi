from forecheck._host import Host, Spread

version: str

def describe(command: str, /) -> list[tuple[str, str, str, str, str, str, bool]]:
    """Each option's name, type, default, placeholder, help and group, and if it is positional."""

def run(host: Host, spread: Spread | None) -> list[bytes]:
    """The text, page and charts; the host takes the JSON. `spread` has the job's parts run."""

def run_part(host: Host, first: int, end: int, task: bytes, /) -> bytes:
    """A range of a simulation's games or of a certificate's trials, or one group of an audit."""

def stop_other_threads() -> None:
    """From now on, a job that another thread calls raises SystemExit."""

def write_html(html: bytes, path: bytes, /) -> None:
    """Writes the file whole or not at all, and over nothing but an earlier report."""
