"""Cuts jobs into parts, and hands them to Dask. Its scheduler reruns what a lost worker held."""

from itertools import pairwise
from typing import Any, Protocol

from forecheck._files import ParquetFolder
from forecheck._host import Host, Spread

# Enough that a slow or lost worker holds little of the job.
_PARTS_PER_THREAD = 4
_FEWEST_PARTS = 16


class Client(Protocol):
    """What is used of a ``dask.distributed.Client``."""

    def submit(self, func: Any, /, *args: Any, **kwargs: Any) -> Any: ...
    def gather(self, futures: Any, /) -> Any: ...
    def cancel(self, futures: Any, /) -> Any: ...
    def nthreads(self) -> Any: ...


class _Sealed:
    """Dask looks inside lists and the like, and would take a user's text for its own keys."""

    def __init__(self, host: Host, task: bytes = b"") -> None:
        self.host = host
        self.task = task


def forecheck_part(job: _Sealed, first: int = 0, end: int = 0) -> bytes:
    host = job.host.copy()  # Tasks on one worker share the job.
    host.is_worker = True
    host.options.setdefault("threads", [b"1"])  # Dask gives each task one.
    return host.run_part(first, end, job.task)


def forecheck_job(job: _Sealed) -> _Sealed:
    """A task, so that the job is sent once and can be made again, unlike scattered data."""
    return job


def _gather(client: Client, futures: list[Any]) -> list[bytes]:
    try:
        return list(client.gather(futures))
    except BaseException:
        client.cancel(futures)
        raise


def by_trial(host: Host, client: Client | None) -> Spread | None:
    if client is None:
        return None
    threads = sum(client.nthreads().values())

    def spread(count: int, task: bytes) -> list[bytes]:
        parts = min(count, max(_FEWEST_PARTS, _PARTS_PER_THREAD * threads))
        job = client.submit(forecheck_job, _Sealed(host.copy(), task), pure=False)
        futures = [
            client.submit(forecheck_part, job, first, end, pure=False)
            for first, end in pairwise(count * part // parts for part in range(parts + 1))
        ]
        return _gather(client, futures)

    return spread


def by_group(host: Host, groups: dict[str, ParquetFolder], client: Client | None) -> Spread:
    """Without a client the same parts run here in turn, so the results cannot differ."""

    def part(name: str) -> Host:
        one = host.copy().set_options({}, files=name)
        one.tables = {name: groups[name]}
        return one

    def spread(_count: int, _task: bytes) -> list[bytes]:
        if client is None:
            return [part(name).run_part() for name in groups]
        jobs = [_Sealed(part(name)) for name in groups]
        return _gather(client, [client.submit(forecheck_part, job, pure=False) for job in jobs])

    return spread
