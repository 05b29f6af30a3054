"""Ends the jobs of daemon threads when Python exits, which would else abort the process."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from forecheck import _core

# A job that is stuck in a user's function must not keep Python from exiting.
_PATIENCE_SECONDS = 5


class _Jobs:
    def __init__(self) -> None:
        self.forget_all()

    def forget_all(self) -> None:
        self.changed = threading.Condition()
        self.running: set[object] = set()
        self.exiting_thread: int | None = None

    @contextmanager
    def one_more(self) -> Iterator[None]:
        job = object()
        try:
            with self.changed:
                if self.exiting_thread not in (None, threading.get_ident()):
                    raise SystemExit
                self.running.add(job)
            yield
        finally:
            with self.changed:
                self.running.discard(job)
                self.changed.notify_all()

    def stop_all(self) -> None:
        _core.stop_other_threads()
        with self.changed:
            self.exiting_thread = threading.get_ident()
            self.changed.wait_for(lambda: not self.running, _PATIENCE_SECONDS)


jobs = _Jobs()
atexit.register(jobs.stop_all)
os.register_at_fork(after_in_child=jobs.forget_all)
