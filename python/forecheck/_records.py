"""The commands that read a record."""

from __future__ import annotations

import difflib
import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, Unpack

from forecheck._cluster import Client, by_group
from forecheck._errors import InputError
from forecheck._files import ParquetFolder
from forecheck._host import Host, Reports, result_of
from forecheck._options import RECORD_HELP, Data, FilePath, RecordOptions
from forecheck._tables import COLUMN_OPTIONS, ArrowTable, Columns, table_of_arrays
from forecheck.results import AuditResult, CompareResult, ReplayResult, ScoreResult

Command = TypeVar("Command", bound=Callable[..., object])


def _reads_a_record(command: Command) -> Command:
    """Shows the record's options to help() and to a notebook's completion."""
    signature = inspect.signature(command)
    shared = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=False if kind is bool else None
        )
        for name, kind in RecordOptions.__annotations__.items()
    ]
    own = [p.replace(annotation=p.empty) for p in signature.parameters.values()][:-1]
    command.__dict__["__signature__"] = signature.replace(parameters=own + shared)
    command.__doc__ = f"{inspect.getdoc(command)}\n\n{inspect.cleandoc(RECORD_HELP)}"
    return command


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _expanded(path: Any) -> Any:
    """A shell would have done this for the command line."""
    return Path(path).expanduser() if os.fspath(path).startswith("~/") else path


def _add_table(host: Host, table: Any, name: str) -> Any:
    """Returns what the options should call it."""
    if _is_path(table):
        return _expanded(table)
    if hasattr(table, "__arrow_c_stream__"):
        host.tables[name] = ArrowTable(table, name)
    elif isinstance(table, Mapping):
        host.tables[name] = Columns(table)
    elif hasattr(table, "compute"):
        raise TypeError(f"the {name} is a Dask one. Pass its compute(), or its Parquet folder")
    else:
        raise TypeError(
            f"the {name} is of type {type(table).__name__}. Pass a path, a pandas, Polars or Arrow "
            "table or a dict of arrays; or pass arrays by keyword: forecast=p, outcome=y"
        )
    return name


def _refuse_unknown(command: str, record: Mapping[str, Any], own: Iterable[str]) -> None:
    known = RecordOptions.__annotations__
    for keyword in record.keys() - known.keys():
        close = difflib.get_close_matches(keyword, [*known, *own], 1)
        raise TypeError(
            f"{command}() got an unexpected keyword argument '{keyword}'"
            + (f". Did you mean '{close[0]}'?" if close else "")
        )


def _refuse_arrays(record: Mapping[str, Any]) -> None:
    for keyword, value in record.items():
        dtype = str(getattr(value, "dtype", ""))
        holds_values = dtype.lower().startswith(("float", "bool")) or hasattr(value, "iloc")
        if keyword in ("forecast", *COLUMN_OPTIONS) and holds_values:
            raise InputError(
                f"{keyword} is an array, but there is a table too\n"
                "  Name one of the table's columns, or leave the table out."
            )


def _host_for(command: str, data: Data | None, record: Mapping[str, Any], **own: Any) -> Host:
    _refuse_unknown(command, record, own)
    host = Host(command)
    options = dict(record)
    files: Any
    if data is None:
        host.tables["arrays"], options = table_of_arrays(record)
        files = "arrays"
    else:
        _refuse_arrays(record)
        paths = data if isinstance(data, list | tuple) else []
        files = (
            list(map(_expanded, paths))
            if paths and all(map(_is_path, paths))
            else _add_table(host, data, "table")
        )
    if options.get("truth") is not None:
        options["truth"] = _add_table(host, options["truth"], "truth table")
    return host.set_options({"files": files, **options, **own})


def _is_read_once(data: object) -> bool:
    if isinstance(data, list | tuple):
        return any(map(_is_read_once, data))
    if isinstance(data, str | os.PathLike):
        return not Path(data).is_file() and not Path(data).is_dir()
    return hasattr(data, "read_next_batch")


def _charts_later(
    host: Host, run: Callable[[], Reports], first: Reports
) -> Callable[[], tuple[str, str]]:
    """The charts cost more than the verdicts, so they are worked out when first asked for."""

    def make_html() -> tuple[str, str]:
        host.wants_html = True
        again = run()
        if again.json != first.json:
            raise InputError(
                "the record has changed since this result was made, and charts need it\n"
                f"  Run {host.command.decode()}() again."
            )
        return again.html, again.charts

    return make_html


def _groups_of(data: object, record: Mapping[str, Any]) -> dict[str, ParquetFolder] | None:
    by = record.get("by")
    if isinstance(by, list | tuple) and len(by) == 1:
        by = by[0]
    if not isinstance(data, str | os.PathLike) or not Path(data := _expanded(data)).is_dir():
        return None
    if not isinstance(by, str) or record.get("truth") is not None:
        return None
    return ParquetFolder.find(os.fspath(data)).split(by)


@_reads_a_record
def audit(
    data: Data | None = None,
    *,
    require: str | Sequence[str] | None = None,
    rule: str | None = None,
    level: float = 0.05,
    seed: int = 0,
    curves: bool = False,
    threads: int | None = None,
    client: Client | None = None,
    **record: Unpack[RecordOptions],
) -> AuditResult:
    """Does this forecaster know anything, and who else passes the same checks?

    ``audit("rain.csv")``, ``audit(table, forecast=["new", "old"], outcome="won", time="date")``
    or ``audit(forecast=p, outcome=y, unordered=True)``.

    Parameters
    ----------
    require : str or list of str
        Checks that every forecaster has to pass. Those not met are in the result's ``unmet``.
    rule : str
        A condition on the record's figures, as one more check: ``"ece < 0.05"``.
    level : float
        The chance of a false alarm that you accept.
    seed : int
        For the decoys' coins, and for shuffling unordered rows.
    curves : bool
        Add the reliability curve and the evidence over time to the result.
    threads : int
        At most this many; all cores if left out. The result is the same.
    client : dask.distributed.Client
        Audit each group on a worker. ``data`` has to be a folder of Parquet files that is
        partitioned on the column ``by``.
    """
    host = _host_for(
        "audit",
        data,
        record,
        require=require,
        rule=rule,
        level=level,
        seed=seed,
        curves=curves,
        threads=threads,
    )
    host.wants_html = curves or _is_read_once([data, record.get("truth")])
    groups = _groups_of(data, record)
    if client is not None and groups is None:
        raise InputError(
            "client splits an audit by group, and these groups are not stored apart\n"
            "  Pass a folder of Parquet files, with subfolders COLUMN=VALUE for the column that "
            "by names, and no truth."
        )
    spread = None if groups is None else by_group(host, groups, client)
    reports = host.run(spread)
    return result_of(AuditResult, reports, _charts_later(host, lambda: host.run(spread), reports))


@_reads_a_record
def score(
    data: Data | None = None, *, threads: int | None = None, **record: Unpack[RecordOptions]
) -> ScoreResult:
    """The audit's scores alone: Brier, log, spherical, RPS, skill, AUC and CORP.

    ``score(forecast=p, outcome=y).forecasters[0].scores.brier``
    """
    return result_of(ScoreResult, _host_for("score", data, record, threads=threads).run())


@_reads_a_record
def compare(
    data: Data | None = None,
    *,
    level: float = 0.05,
    threads: int | None = None,
    **record: Unpack[RecordOptions],
) -> CompareResult:
    """Which forecaster is shown to be better, and which cannot be told apart?

    ``compare(forecast={"new": p, "old": q}, outcome=y)``

    Parameters
    ----------
    level : float
        The chance of a false alarm that you accept.
    """
    host = _host_for("compare", data, record, level=level, threads=threads)
    host.wants_html = _is_read_once([data, record.get("truth")])
    reports = host.run()
    return result_of(CompareResult, reports, _charts_later(host, host.run, reports))


@_reads_a_record
def replay(
    cheater: FilePath,
    data: Data | None = None,
    *,
    functions: Callable[..., object] | Sequence[Callable[..., object]] = (),
    seed: int = 0,
    threads: int | None = None,
    **record: Unpack[RecordOptions],
) -> ReplayResult:
    """Runs a saved cheater on real outcomes. Nothing else in the record is used.

    ``replay("cheater.json", outcome=y)``

    Parameters
    ----------
    cheater : path
        The file that ``attack(out=...)`` wrote.
    functions : list of functions
        The Python check and natures of that attack, if any: the file holds only their names.
    seed : int
        For the cheater's coins.
    """
    host = _host_for("replay", data, record, cheater=cheater, seed=seed, threads=threads)
    for function in [functions] if callable(functions) else functions:
        host.add_function(function)
    return result_of(ReplayResult, host.run())
