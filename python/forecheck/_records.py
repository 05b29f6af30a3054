"""The commands that read a record."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from forecheck._amounts import with_column_lists
from forecheck._cluster import Client, by_group
from forecheck._errors import InputError
from forecheck._files import ParquetFolder
from forecheck._host import Host, Reports, result_of
from forecheck._keywords import described, refuse_unknown
from forecheck._labelled import has_labelled, is_labelled, table_of_labelled
from forecheck._options import (
    AuditOptions,
    BacktestOptions,
    CompareOptions,
    Data,
    FilePath,
    ReplayOptions,
    ScoreOptions,
)
from forecheck._tables import COLUMN_OPTIONS, ArrowTable, Columns, table_of_arrays
from forecheck.results import AuditResult, BacktestResult, CompareResult, ReplayResult, ScoreResult


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _expanded(path: Any) -> Any:
    """A shell would have done this for the command line."""
    return Path(path).expanduser() if os.fspath(path).startswith("~/") else path


def add_table(host: Host, table: Any, name: str) -> Any:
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


def _refuse_arrays(record: Mapping[str, Any]) -> None:
    for keyword, value in record.items():
        dtype = str(getattr(value, "dtype", ""))
        holds_values = dtype.lower().startswith(("float", "bool")) or hasattr(value, "iloc")
        if keyword in ("forecast", "members", "point", *COLUMN_OPTIONS) and holds_values:
            raise InputError(
                f"{keyword} is an array, but there is a table too\n"
                "  Name one of the table's columns, or leave the table out."
            )


def _host_for(command: str, data: Data | None, record: Mapping[str, Any], **own: Any) -> Host:
    refuse_unknown(command, record)
    host = Host(command)
    options = dict(record)
    files: Any
    if options.get("hub") is not None:
        options["hub"] = _expanded(options["hub"])
        data = options["hub"] if data is None else data
    if is_labelled(data) or (data is None and has_labelled(record)):
        host.tables["arrays"], options = table_of_labelled(data, record)
        files = "arrays"
    elif data is None:
        host.tables["arrays"], options = table_of_arrays(record)
        files = "arrays"
    else:
        _refuse_arrays(record)
        options = with_column_lists(options)
        paths = data if isinstance(data, list | tuple) else []
        files = (
            list(map(_expanded, paths))
            if paths and all(map(_is_path, paths))
            else add_table(host, data, "table")
        )
    if options.get("truth") is not None:
        options["truth"] = add_table(host, options["truth"], "truth table")
    return host.set_options(options, files=files, **own)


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
                f"  Run {host.command}() again."
            )
        return again.html, again.charts

    return make_html


def _groups_of(data: object, record: Mapping[str, Any]) -> dict[str, ParquetFolder] | None:
    by = record.get("by")
    if isinstance(by, list | tuple) and len(by) == 1:
        by = by[0]
    if not isinstance(data, str | os.PathLike) or not Path(data := _expanded(data)).is_dir():
        return None
    if not isinstance(by, str) or any(record.get(key) for key in ("target", "hub")):
        return None
    if record.get("truth") is not None:
        return None
    return ParquetFolder.find(os.fspath(data)).split(by)


@described
def audit(
    data: Data | None = None, *, client: Client | None = None, **options: Unpack[AuditOptions]
) -> AuditResult:
    """Does this forecaster know anything, and who else passes the same checks?

    ``audit("rain.csv")``, ``audit(table, forecast=["new", "old"], outcome="won", time="date")``
    or ``audit(forecast=p, outcome=y, unordered=True)``.

    ``data`` is a CSV, JSON Lines, Parquet, Arrow or xlsx file, or a list of them; a folder of
    Parquet files; a pandas, Polars or Arrow table; or a dict of arrays. If it is left out, options
    that would name a column are arrays. ``forecast`` may then also be a dict of arrays by
    forecaster, or a matrix with a column for each of the outcomes 0, 1, 2, ..., or a dict of those.
    For a forecast hub, pass its folder as ``hub``.

    For an amount, pass ``members=`` a matrix, ``forecast=`` a matrix with ``levels=``, or
    ``interval=(lower, upper)`` with ``coverage=``. Each may be a dict of those by forecaster,
    and so may ``point=``. xarray arrays are aligned by their coordinates.

    ``rule`` may be a ``function(forecast, outcome) -> bool``, which the decoys are put to as well.
    Requirements that were not met are in the result's ``unmet``. A Dask ``client`` audits each
    group on a worker, if ``data`` is a folder of Parquet files partitioned on the column ``by``.
    """
    host = _host_for("audit", data, options)
    host.wants_html = "curves" in host.options or _is_read_once([data, options.get("truth")])
    groups = _groups_of(data, options)
    if client is not None and groups is None:
        raise InputError(
            "client splits an audit by group, and these groups are not stored apart\n"
            "  Pass a folder of Parquet files, with subfolders COLUMN=VALUE for the column that "
            "by names, and no truth."
        )
    spread = None if groups is None else by_group(host, groups, client)
    reports = host.run(spread)
    return result_of(AuditResult, reports, _charts_later(host, lambda: host.run(spread), reports))


@described
def score(data: Data | None = None, **options: Unpack[ScoreOptions]) -> ScoreResult:
    """The audit's scores alone. It takes a record as ``audit`` does.

    ``score(forecast=p, outcome=y).forecasters[0].scores.brier``
    """
    return result_of(ScoreResult, _host_for("score", data, options).run())


@described
def compare(data: Data | None = None, **options: Unpack[CompareOptions]) -> CompareResult:
    """Which forecaster is shown to be better, and which cannot be told apart?

    It takes a record as ``audit`` does: ``compare(forecast={"new": p, "old": q}, outcome=y)``
    """
    host = _host_for("compare", data, options)
    host.wants_html = _is_read_once([data, options.get("truth")])
    reports = host.run()
    return result_of(CompareResult, reports, _charts_later(host, host.run, reports))


@described
def backtest(data: Data | None = None, **options: Unpack[BacktestOptions]) -> BacktestResult:
    """Is any credit grade's probability of default too low?

    ``backtest(loans, forecast="pd", outcome="defaulted", grade="rating", cohort="year")``

    It takes a record as ``audit`` does. Requirements that were not met are in ``unmet``.
    """
    host = _host_for("backtest", data, options)
    host.wants_html = _is_read_once([data, options.get("truth")])
    reports = host.run()
    return result_of(BacktestResult, reports, _charts_later(host, host.run, reports))


@described
def replay(
    cheater: FilePath,
    data: Data | None = None,
    *,
    functions: Callable[..., object] | Sequence[Callable[..., object]] = (),
    **options: Unpack[ReplayOptions],
) -> ReplayResult:
    """Runs a saved cheater on real outcomes. Nothing else in the record is used.

    ``replay("cheater.json", outcome=y)``

    ``cheater`` is the file that ``attack(out=...)`` wrote. It holds only the names of any Python
    check and natures, so pass those again as ``functions``.
    """
    host = _host_for("replay", data, options, cheater=cheater)
    for function in [functions] if callable(functions) else functions:
        host.add_function(function)
    return result_of(ReplayResult, host.run())
