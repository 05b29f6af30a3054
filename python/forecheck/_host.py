"""One call of a command: its options as flags, and all that the C++ job asks of Python."""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from forecheck import _core
from forecheck._errors import ResultWarning
from forecheck._files import OpenTable, open_file
from forecheck._result import Result

if TYPE_CHECKING:
    from forecheck._functions import Check, Function, Player

Spread = Callable[[int, bytes, bool], list[bytes]]
ResultType = TypeVar("ResultType", bound=Result)

_TAKE_FUNCTIONS = ("check", "nature", "forecaster", "pool", "also_on")
_POOLS = ("pool", "also_on")


class Table(Protocol):
    def open(self) -> OpenTable: ...


class Reports(NamedTuple):
    text: str
    json: str
    html: str
    charts: str


def _is_one_value(value: object) -> bool:
    is_sequence = isinstance(value, Iterable) and getattr(value, "ndim", 1) > 0
    return isinstance(value, str | bytes) or not is_sequence


def _word(value: object) -> bytes:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)  # As in days=1e3.
    return os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))


class Host:
    """It can be pickled, and so sent to a worker, unless it holds a table in memory."""

    def __init__(self, command: str) -> None:
        self.command = command.encode()
        self.options: dict[bytes, list[bytes]] = {}
        self.tables: dict[str, Table] = {}
        self.functions: dict[str, Function] = {}
        self.wants_html = False
        self.is_worker = False
        self._cleanup = ExitStack()
        self._started = 0.0
        self._has_drawn = False

    def add_function(self, function: "Function") -> str:
        """Returns the catalog string that names it."""
        from forecheck._functions import name_of

        name, count = name_of(function), 1
        while self.functions.setdefault(name, function) is not function:
            count += 1
            name = f"{name_of(function)}_{count}"
        return f"python(name={name})"

    def set_options(self, options: Mapping[str, Any]) -> "Host":
        for keyword, value in options.items():
            if value is None:
                continue
            if isinstance(value, Mapping) and keyword == "categories":
                value = ",".join(f"{label}={column}" for label, column in value.items())
            elif isinstance(value, Mapping):
                raise TypeError(f"{keyword} cannot be a dict")
            items = [value] if _is_one_value(value) else list(value)
            if keyword in _TAKE_FUNCTIONS:
                items = [self.add_function(item) if callable(item) else item for item in items]
            words = [_word(item) for item in items]
            if keyword in _POOLS and not _is_one_value(value):
                words = [b"[" + b", ".join(words) + b"]"]
            if words:
                self.options[b"--" + keyword.replace("_", "-").encode()] = words
        if self.functions:
            # They may hold state, and threads would only queue for the GIL.
            self.options.setdefault(b"--threads", [b"1"])
        return self

    @property
    def as_typed(self) -> bytes:
        """The call, for a report to record."""
        arguments = []
        for flag, words in self.options.items():
            if flag == b"--threads":
                continue
            keyword = "data" if flag == b"--files" else flag[2:].decode().replace("-", "_")
            values = [_literal(word.decode(errors="replace")) for word in words]
            listed = values[0] if len(values) == 1 else f"[{', '.join(values)}]"
            if listed != "False" or keyword == "happened":
                arguments.append(f"{keyword}={listed}")
        return f"forecheck.{self.command.decode()}({', '.join(arguments)})".encode()

    @contextmanager
    def _running(self) -> Iterator[None]:
        self._started = time.monotonic()
        try:
            with self._cleanup:
                yield
        finally:
            if self._has_drawn:
                self._draw("")
                self._has_drawn = False

    def run(self, spread: Spread | None = None) -> Reports:
        with self._running():
            return Reports(*(text.decode(errors="replace") for text in _core.run(self, spread)))

    def run_part(
        self, first: int = 0, end: int = 0, cheater: bytes = b"", also_on: bool = False
    ) -> bytes:
        with self._running():
            return _core.run_part(self, first, end, cheater, also_on)

    def copy(self) -> "Host":
        twin = Host(self.command.decode())
        twin.options, twin.tables = dict(self.options), dict(self.tables)
        twin.functions, twin.wants_html = self.functions, self.wants_html
        return twin

    # The C++ job calls the methods below.

    def open_table(self, name: bytes) -> OpenTable | None:
        text = os.fsdecode(name)
        return self.tables[text].open() if text in self.tables else open_file(text, self._cleanup)

    def check(self, name: bytes) -> "Check | None":
        from forecheck._functions import Check

        text = name.decode(errors="replace")
        return Check(self.functions[text], text) if text in self.functions else None

    def player(self, name: bytes) -> "Player | None":
        from forecheck._functions import Player

        text = name.decode(errors="replace")
        return Player(self.functions[text], text) if text in self.functions else None

    def nature_days(self) -> int:
        """A horizon at which to ask a nature how many outcomes it has."""
        days = self.options.get(b"--days", [b""])[0]
        return max(1, int(days)) if days.isdigit() and len(days) < 8 else 1

    def show_progress(self, stage: bytes, done: int, total: int) -> None:
        if self.is_worker or time.monotonic() - self._started < 0.5:
            return
        # A notebook's stream is no terminal, but it too goes back to a line's start.
        in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        if in_notebook or (sys.stderr is not None and sys.stderr.isatty()):
            self._has_drawn = True
            self._draw(f"{stage.decode()}..." + (f" {100 * done // total}%" if total else ""))

    @staticmethod
    def _draw(line: str) -> None:
        print(f"\r{line:<40}\r", end="", file=sys.stderr, flush=True)


def _literal(text: str) -> str:
    is_plain = text in ("True", "False") or text.replace(".", "", 1).isdigit()
    return text if is_plain else repr(text)


def result_of(
    kind: type[ResultType],
    reports: Reports,
    make_html: Callable[[], tuple[str, str]] | None = None,
) -> ResultType:
    """Call it from the public function itself, so that warnings point at the user's line."""
    result = kind(reports.text, reports.json, reports.html, reports.charts, make_html)
    for warning in result.warnings:
        warnings.warn(warning, ResultWarning, stacklevel=3)
    return result
