"""One call of a command: its options, and all that the C++ job asks of Python."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from forecheck import _core
from forecheck._errors import InputError, ResultWarning
from forecheck._exit import jobs
from forecheck._files import OpenTable, open_file
from forecheck._keywords import Option, options_of, refuse_unknown
from forecheck._pieces import JsonPieces
from forecheck._result import Result

if TYPE_CHECKING:
    from forecheck._functions import Check, Function, Player

Spread = Callable[[int, bytes], list[bytes]]
ResultType = TypeVar("ResultType", bound=Result)


class Table(Protocol):
    def open(self) -> OpenTable: ...


class Reports(NamedTuple):
    text: str
    json: JsonPieces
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

    def __init__(self, command: str, *, wants_html: bool = False) -> None:
        self.command = command
        self.options: dict[str, list[bytes]] = {}
        self.tables: dict[str, Table] = {}
        self.functions: dict[str, Function] = {}
        self.wants_html = wants_html
        self.is_worker = False
        self._cleanup = ExitStack()
        self._json = JsonPieces()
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

    def _words(self, keyword: str, option: Option, value: Any) -> list[bytes]:
        if isinstance(value, Mapping) and "=COL" in option.placeholder:
            value = ",".join(f"{label}={column}" for label, column in value.items())
        elif isinstance(value, Mapping):
            raise TypeError(f"{keyword} cannot be a dict")
        items = [value] if _is_one_value(value) else list(value)
        words = [_word(self.add_function(item) if callable(item) else item) for item in items]
        if option.placeholder == "POOL" and not _is_one_value(value):
            return [b"[" + b", ".join(words) + b"]"]
        if option.type == "list" or not words:
            return words
        if option.type != "bool":
            return [b",".join(words)]
        if words not in ([b"True"], [b"False"]):
            raise InputError(f"{keyword} was given {value!r:.60}\n  Give it True or False.")
        return [b""] if words == [b"True"] else []

    def set_options(self, keywords: Mapping[str, Any], **positional: Any) -> "Host":
        refuse_unknown(self.command, keywords)
        for keyword, value in {**positional, **keywords}.items():
            option = options_of(self.command)[keyword]
            if value is not None and (words := self._words(keyword, option, value)):
                self.options[option.name] = words
        if self.functions and "threads" in options_of(self.command):
            # They may hold state, and threads would only queue for the GIL.
            self.options.setdefault("threads", [b"1"])
        return self

    @property
    def as_typed(self) -> bytes:
        """The call, for a report to record."""
        arguments = []
        for keyword, option in options_of(self.command).items():
            words = self.options.get(option.name, [])
            values = [_literal(word.decode(errors="replace")) for word in words]
            if values and keyword != "threads":
                listed = values[0] if len(values) == 1 else f"[{', '.join(values)}]"
                given = "True" if option.type == "bool" else listed
                arguments.append(f"{'data' if keyword == 'files' else keyword}={given}")
        return f"forecheck.{self.command}({', '.join(arguments)})".encode()

    @contextmanager
    def _running(self) -> Iterator[None]:
        self._started = time.monotonic()
        try:
            with jobs.one_more(), self._cleanup:
                yield
        finally:
            if self._has_drawn:
                self._draw("")
                self._has_drawn = False

    def run(self, spread: Spread | None = None) -> Reports:
        with self._running():
            self._json = JsonPieces()
            text, page, charts = (form.decode(errors="replace") for form in _core.run(self, spread))
            return Reports(text, self._json, page, charts)

    def run_part(self, first: int = 0, end: int = 0, task: bytes = b"") -> bytes:
        with self._running():
            return _core.run_part(self, first, end, task)

    def copy(self) -> "Host":
        twin = Host(self.command, wants_html=self.wants_html)
        twin.options, twin.tables = dict(self.options), dict(self.tables)
        twin.functions = self.functions
        return twin

    # The C++ job calls the methods below.

    @staticmethod
    def is_stopped_by_ctrl_c() -> bool:
        is_main = threading.current_thread() is threading.main_thread()
        return is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler

    def take_json(self, piece: bytes) -> None:
        self._json.add(piece)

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
        days = self.options.get("days", [b"365"])[0]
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
