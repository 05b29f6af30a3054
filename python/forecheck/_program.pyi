from forecheck.__main__ import _Files

def run(arguments: list[bytes], files: _Files, /) -> int:
    """The whole command line. Returns its exit status."""
