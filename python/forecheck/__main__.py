"""The forecheck command: the C++ program, given a way to open Parquet, Arrow and xlsx files."""

import os
import signal
import sys
from contextlib import ExitStack

from forecheck import _program
from forecheck._files import OpenTable, open_file


class _Files(ExitStack):
    def open_table(self, name: bytes) -> OpenTable | None:
        return open_file(os.fsdecode(name), self)

    @staticmethod
    def message_of(error: BaseException) -> bytes:
        return os.fsencode(str(error))


def main() -> int:
    # Python takes both over as it starts. A program should die of them.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    with _Files() as files:
        return _program.run([b"forecheck", *map(os.fsencode, sys.argv[1:])], files)


if __name__ == "__main__":
    sys.exit(main())
